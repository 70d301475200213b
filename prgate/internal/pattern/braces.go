package pattern

import (
	"errors"
	"fmt"
	"strings"
)

const maxAlternatives = 256

// expand spells out brace groups. As in a shell, braces that hold no comma are
// literal, so a template folder such as "{{name}}" matches itself.
func expand(text string) ([]string, error) {
	var done []string
	for pending := []string{text}; len(pending) > 0; pending = pending[1:] {
		next := pending[0]
		marks, err := firstGroup(next)
		if err != nil {
			return nil, err
		}
		if marks == nil {
			done = append(done, next)
			continue
		}
		if len(done)+len(pending)-1+len(marks)-1 > maxAlternatives {
			return nil, fmt.Errorf(`has braces that give more than %d alternatives; use "*" or several patterns`, maxAlternatives)
		}
		before, after := next[:marks[0]], next[marks[len(marks)-1]+1:]
		for i := 1; i < len(marks); i++ {
			choice := next[marks[i-1]+1 : marks[i]]
			if strings.HasPrefix(choice, " ") {
				return nil, errors.New("has a space at the start of a choice in braces, which would be part of the name; remove it")
			}
			pending = append(pending, before+choice+after)
		}
	}
	return done, nil
}

// firstGroup returns the offsets of the braces and commas of the leftmost group
// that has a comma of its own, or nil.
func firstGroup(text string) ([]int, error) {
	const unpaired = `has a brace without its partner; pair it, as in "*.{js,ts}", or write "?" in its place`
	var open [][]int
	var first []int
	for i := range len(text) {
		top := len(open) - 1
		switch c := text[i]; {
		case c == '{':
			open = append(open, []int{i})
		case c == ',' && top >= 0:
			open[top] = append(open[top], i)
		case c == '}' && top < 0:
			return nil, errors.New(unpaired)
		case c == '}':
			if marks := open[top]; len(marks) > 1 && (first == nil || marks[0] < first[0]) {
				first = append(marks, i)
			}
			open = open[:top]
		}
	}
	if len(open) > 0 {
		return nil, errors.New(unpaired)
	}
	return first, nil
}
