package toolcall

import (
	"slices"
	"strings"
)

// A hunk replaces a run of lines.
type hunk struct {
	anchor        string // a line that comes earlier, if not empty
	before, after []string
	atEnd         bool
}

type hunks []hunk

func (hs hunks) apply(content, _ string) (string, bool) {
	lines := strings.Split(strings.TrimPrefix(toLF(content), "\ufeff"), "\n")
	if lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	var out, appended []string
	copied, cursor := 0, 0
	for _, h := range hs {
		if h.anchor != "" {
			if cursor = find(lines, []string{h.anchor}, cursor, false) + 1; cursor == 0 {
				return "", false
			}
		}
		if len(h.before) == 0 {
			appended = append(appended, h.after...)
			continue
		}
		at := find(lines, h.before, cursor, h.atEnd)
		if at < 0 && h.before[len(h.before)-1] == "" { // a blank line that only separates hunks
			h.before, h.after = dropBlankEnd(h.before), dropBlankEnd(h.after)
			at = find(lines, h.before, cursor, h.atEnd)
		}
		if at < copied {
			return "", false
		}
		out = append(append(out, lines[copied:at]...), h.after...)
		cursor = at + len(h.before)
		copied = cursor
	}
	rest := lines[copied:]
	if len(appended) > 0 {
		rest = dropBlankEnd(rest)
	}
	out = slices.Concat(out, rest, appended)
	return withEndingsOf(content, strings.Join(append(dropBlankEnd(out), ""), "\n")), true
}

func dropBlankEnd(lines []string) []string {
	if last := len(lines) - 1; last >= 0 && lines[last] == "" {
		return lines[:last]
	}
	return lines
}

// find returns where want first occurs in lines[from:], or -1. Like the host it
// prefers an exact match, then overlooks spaces at the ends, then typography.
func find(lines, want []string, from int, atEnd bool) int {
	last := len(lines) - len(want)
	if atEnd {
		from = max(last, 0)
	}
	exact := func(line string) string { return line }
	for _, form := range []func(string) string{exact, trimRight, strings.TrimSpace, plainTypography} {
		same := func(a, b string) bool { return form(a) == form(b) }
		for at := from; at <= last; at++ {
			if slices.EqualFunc(lines[at:at+len(want)], want, same) {
				return at
			}
		}
	}
	return -1
}

func plainTypography(line string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case '\u2010' <= r && r <= '\u2015', r == '\u2212':
			return '-'
		case '\u2018' <= r && r <= '\u201b':
			return '\''
		case '\u201c' <= r && r <= '\u201f':
			return '"'
		case '\u2002' <= r && r <= '\u200a', r == '\u00a0', r == '\u202f', r == '\u205f', r == '\u3000':
			return ' '
		}
		return r
	}, strings.TrimSpace(line))
}
