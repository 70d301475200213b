package pattern

import (
	"errors"
	"fmt"
	"strings"
)

const maxAlternatives = 256

// expand spells out brace groups, ignoring spaces around a choice. A group of one
// choice, such as "*.{ts}" or "{{name}}", stands for that choice and for itself.
func expand(text string) ([]string, error) {
	open := strings.IndexAny(text, "{}")
	if open < 0 {
		return []string{text}, nil
	}
	choices, end := group(text[open:])
	if choices == nil {
		return nil, errors.New(`has a brace without its partner; pair it, as in "*.{js,ts}"`)
	}
	var heads []string
	for _, choice := range choices {
		expanded, err := expand(strings.TrimSpace(choice))
		if err != nil {
			return nil, err
		}
		if heads = append(heads, expanded...); len(heads) > maxAlternatives {
			break
		}
	}
	if len(choices) == 1 {
		heads = append(heads, text[open:open+end])
	}
	tails, err := expand(text[open+end:])
	if err != nil {
		return nil, err
	}
	if len(heads)*len(tails) > maxAlternatives {
		return nil, fmt.Errorf(`has braces that give more than %d alternatives; use "*" or several patterns`, maxAlternatives)
	}
	var all []string
	for _, head := range heads {
		for _, tail := range tails {
			all = append(all, text[:open]+head+tail)
		}
	}
	return all, nil
}

// group returns the choices and length of the group that text opens with, or nil.
func group(text string) (choices []string, end int) {
	depth, start := 0, 1
	for i := range len(text) {
		switch c := text[i]; {
		case c == '{':
			depth++
		case depth == 0:
			return nil, 0
		case c == ',' && depth == 1:
			choices, start = append(choices, text[start:i]), i+1
		case c == '}':
			if depth--; depth == 0 {
				return append(choices, text[start:i]), i + 1
			}
		}
	}
	return nil, 0
}
