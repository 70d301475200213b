package toolcall

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// A section is the part of a patch that concerns one file.
type section struct {
	op           Op
	path, moveTo string
	added        strings.Builder
	hunks        hunks
}

// parsePatch accepts every patch that DSH's apply_patch does, and reads the same
// paths from it. A line outside that grammar is an error, not skipped: a later host
// might take it for a path.
func parsePatch(input string) ([]Change, error) {
	lines := strings.Split(input, "\n")
	begin, end, err := envelope(lines)
	if err != nil {
		return nil, err
	}
	var sections []*section
	current := &section{}
	for i := begin + 1; i < end; i++ {
		line := strings.TrimSuffix(strings.TrimSuffix(lines[i], "\r"), "\r")
		marker := trimRight(line)
		if current.op != Edit { // in an update, an indented marker is a line of context
			marker = strings.TrimSpace(marker)
		}
		if next := header(marker); next != nil {
			sections, current = append(sections, next), next
		} else if marker == "*** End Patch" {
			current = &section{}
		} else if !current.take(line, marker) {
			return nil, fmt.Errorf(`line %d of the patch is not a file header, a "@@" line, or a line that starts with "+", "-" or a space in its proper place`, i+1)
		}
	}
	var changes []Change
	for _, s := range sections {
		change := Change{Path: s.path, Op: s.op, Text: s.added.String(), edit: s.hunks}
		if s.moveTo != "" {
			changes = append(changes, Change{Path: s.path, Op: Delete})
			change.Path, change.From = s.moveTo, s.path
		}
		changes = append(changes, change)
	}
	return changes, nil
}

// envelope finds the opening and closing markers, inside a here-document if there is one.
func envelope(lines []string) (begin, end int, err error) {
	at := func(i int) string { return strings.TrimSpace(lines[i]) }
	end = len(lines) - 1
	for begin < end && at(begin) == "" {
		begin++
	}
	for begin < end && at(end) == "" {
		end--
	}
	if end-begin >= 3 && strings.HasPrefix(at(begin), "<<") && strings.HasSuffix(at(end), "EOF") {
		begin, end = begin+1, end-1
	}
	if at(begin) != "*** Begin Patch" || at(end) != "*** End Patch" {
		return 0, 0, errors.New(`the patch must start with "*** Begin Patch" and end with "*** End Patch"`)
	}
	return begin, end, nil
}

func header(marker string) *section {
	if path, ok := strings.CutPrefix(marker, "*** Add File: "); ok {
		return &section{op: Write, path: path}
	}
	if path, ok := strings.CutPrefix(marker, "*** Update File: "); ok {
		return &section{op: Edit, path: path}
	}
	if path, ok := strings.CutPrefix(marker, "*** Delete File: "); ok {
		return &section{op: Delete, path: path}
	}
	return nil
}

// take adds a line to the section, and reports whether it belongs there.
func (s *section) take(line, marker string) bool {
	text, isAdded := strings.CutPrefix(line, "+")
	if isAdded && (s.op == Write || s.op == Edit) {
		s.added.WriteString(text)
		s.added.WriteByte('\n')
	}
	if s.op != Edit {
		return marker == "" || isAdded && s.op == Write
	}
	if target, ok := strings.CutPrefix(marker, "*** Move to: "); ok && s.moveTo == "" && len(s.hunks) == 0 {
		s.moveTo = target
		return true
	}
	if marker == "@@" || strings.HasPrefix(marker, "@@ ") {
		s.hunks = append(s.hunks, hunk{anchor: strings.TrimPrefix(marker[2:], " ")})
		return true
	}
	if marker == "*** End of File" {
		if len(s.hunks) > 0 {
			s.hunks[len(s.hunks)-1].atEnd = true
		}
		return true
	}
	if len(s.hunks) == 0 {
		s.hunks = hunks{{}}
	}
	switch h := &s.hunks[len(s.hunks)-1]; {
	case h.atEnd:
		return marker == ""
	case isAdded:
		h.after = append(h.after, text)
	case strings.HasPrefix(line, "-"):
		h.before = append(h.before, line[1:])
	case line == "" || line[0] == ' ':
		text = strings.TrimPrefix(line, " ")
		h.before, h.after = append(h.before, text), append(h.after, text)
	default:
		return false
	}
	return true
}

func trimRight(line string) string { return strings.TrimRightFunc(line, unicode.IsSpace) }
