package toolcall

import (
	"slices"
	"strings"
)

// An editor puts a change's text into a file's content, or reports that it has no place there.
type editor interface {
	apply(content, text string) (after string, ok bool)
}

// Apply returns the file's content after the change, given its content before (for
// a move, that of From); a Delete gives nil. It is a prediction: where the host
// would not find the old text, Text is appended, so that a scan still sees it.
func (c Change) Apply(before []byte) []byte {
	switch c.Op {
	case Delete:
		return nil
	case Write:
		return []byte(c.Text)
	}
	content := string(before)
	if c.edit != nil {
		if after, ok := c.edit.apply(content, c.Text); ok {
			return []byte(after)
		}
	}
	if content != "" && c.Text != "" && !strings.HasSuffix(content, "\n") {
		content += "\n"
	}
	return []byte(content + c.Text)
}

// maxGrowth bounds what replacing every occurrence may add, since that is a product of two sizes.
const maxGrowth = 64 << 20

type replacement struct {
	old      string
	all      bool
	verbatim bool // an exact match leaves line endings alone
}

func (r replacement) apply(content, text string) (string, bool) {
	if r.old == "" {
		return "", false
	}
	if r.verbatim && strings.Contains(content, r.old) {
		return strings.Replace(content, r.old, text, 1), true
	}
	plain, old := toLF(content), toLF(r.old)
	count := strings.Count(plain, old)
	if count == 0 {
		return "", false
	}
	if !r.all || len(text)-len(old) > maxGrowth/count {
		count = 1
	}
	return withEndingsOf(content, strings.Replace(plain, old, toLF(text), count)), true
}

type insertion struct{ after int }

func (i insertion) apply(content, text string) (string, bool) {
	lines := strings.Split(content, "\n")
	if i.after > len(lines) {
		return "", false
	}
	return strings.Join(slices.Insert(lines, i.after, text), "\n"), true
}

func toLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// withEndingsOf gives text the line ending that prevails at the start of original.
func withEndingsOf(original, text string) string {
	start := original[:min(len(original), 4096)]
	if 2*strings.Count(start, "\r\n") > strings.Count(start, "\n") {
		return strings.ReplaceAll(toLF(text), "\n", "\r\n")
	}
	return text
}
