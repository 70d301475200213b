// Package pattern matches project-relative paths against a policy's globs.
//
// A pattern is anchored at the project root. "*" and "?" stay within one name, a
// "**" name stands for any number of names (also none), a trailing "/" takes in a
// folder's contents, and "{a,b}" gives alternatives. All else is literal, brackets
// included, and a leading dot is not special.
package pattern

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gobwas/glob"
)

const (
	maxLength = 1024
	anyDepth  = "**"
)

// A Pattern is a compiled glob. It is safe for concurrent use.
type Pattern struct {
	text         string
	size         int
	alternatives [Caseless + 1][][]segment // by Fold
}

// A segment matches one name, or any number of them if its text is anyDepth.
type segment struct {
	text string
	glob *glob.Pattern // nil for a literal
}

// Compile ignores spaces around text. Its errors say how to mend the pattern and
// never quote it, so the caller decides whether it may be shown.
func Compile(text string) (*Pattern, error) {
	trimmed := strings.TrimSpace(text)
	if err := check(trimmed); err != nil {
		return nil, err
	}
	expanded, err := expand(trimmed)
	if err != nil {
		return nil, err
	}
	p := &Pattern{text: text}
	for _, alternative := range expanded {
		p.size += len(alternative) + 1
		var segments []segment
		for fold := range Caseless + 1 {
			if folded := fold.Apply(alternative); segments == nil || folded != alternative {
				if segments, err = translate(folded); err != nil {
					return nil, err
				}
				alternative = folded
			}
			p.alternatives[fold] = append(p.alternatives[fold], segments)
		}
	}
	return p, nil
}

// check refuses what would otherwise match nothing, in silence.
func check(text string) error {
	switch {
	case text == "":
		return errors.New(`is empty; remove it, or write a pattern such as "src/**"`)
	case len(text) > maxLength:
		return fmt.Errorf("is longer than %d bytes; split it into several", maxLength)
	case text[0] == '!':
		return errors.New(`starts with "!", but patterns cannot be negated; list exceptions to allow under deny, or narrow the pattern`)
	case strings.Contains(text, `\`), strings.ContainsFunc(text, unicode.IsControl):
		return errors.New(`holds a backslash or a control character; separate folders with "/" on every system (brackets need no escaping)`)
	case strings.ContainsRune(text, utf8.RuneError):
		return errors.New("is not valid UTF-8; save the file as UTF-8")
	case strings.HasPrefix(text, "~/"), strings.HasPrefix(text[1:], ":/"):
		return errors.New("names a place outside the project; write it relative to the project root")
	}
	return nil
}

// translate compiles each name by itself: given a separator, or braces, the glob
// library backtracks exponentially.
func translate(text string) ([]segment, error) {
	if strings.HasSuffix(text, "/") {
		text += anyDepth
	}
	var segments []segment
	for name := range strings.SplitSeq(text, "/") {
		switch {
		case name == "" || name == ".":
		case name == "..":
			return nil, errors.New(`holds ".."; write it relative to the project root`)
		case name == anyDepth || !strings.ContainsAny(name, "*?"):
			segments = append(segments, segment{text: name})
		default:
			compiled, err := glob.Compile(wildcardsOnly(name))
			if err != nil {
				return nil, fmt.Errorf("is not a usable glob: %w", err)
			}
			segments = append(segments, segment{glob: compiled})
		}
	}
	if len(segments) == 0 {
		return nil, errors.New(`names no file; write "**" for the whole project`)
	}
	return segments, nil
}

// wildcardsOnly escapes all that the glob library would interpret but "*" and "?".
func wildcardsOnly(name string) string {
	var out strings.Builder
	for i, r := range name {
		switch {
		case r == '*' && i > 0 && name[i-1] == '*':
		case r == '*' || r == '?':
			out.WriteRune(r)
		default:
			out.WriteString(glob.QuoteMeta(string(r)))
		}
	}
	return out.String()
}

// String returns the pattern as it was written.
func (p *Pattern) String() string { return p.text }

// Size is the pattern's length with braces expanded. A match costs at most in
// proportion to it, times the length of the path.
func (p *Pattern) Size() int { return p.size }

// Match reports whether the pattern covers path.
func (p *Pattern) Match(path Path) bool {
	covers := func(fold Fold) bool {
		return slices.ContainsFunc(p.alternatives[fold], func(segments []segment) bool {
			return match(segments, path.names[fold])
		})
	}
	// Folding can change a name's length, and with it what "?" matches.
	return covers(Exact) || path.fold != Exact && covers(path.fold)
}

// Enters reports whether the pattern may cover something below the folder. With
// named set, it must do so by more than a leading "**".
func (p *Pattern) Enters(folder Path, named bool) bool {
	return slices.ContainsFunc(p.alternatives[folder.fold], func(segments []segment) bool {
		for i, name := range folder.names[folder.fold] {
			if i < len(segments) && segments[i].text == anyDepth {
				return i > 0 || !named
			}
			if i+1 >= len(segments) || !segments[i].match(name) {
				return false
			}
		}
		return true
	})
}

// match backs up to the latest "**" only, which is enough and keeps it quadratic.
func match(segments []segment, names []string) bool {
	s, n, retryS, retryN := 0, 0, -1, 0
	for n < len(names) {
		switch {
		case s < len(segments) && segments[s].text == anyDepth:
			s++
			retryS, retryN = s, n
		case s < len(segments) && segments[s].match(names[n]):
			s, n = s+1, n+1
		case retryS >= 0:
			retryN++
			s, n = retryS, retryN
		default:
			return false
		}
	}
	for s < len(segments) && segments[s].text == anyDepth {
		s++
	}
	return s == len(segments)
}

func (s segment) match(name string) bool {
	if s.glob == nil {
		return s.text == name
	}
	return s.glob.Match(name)
}
