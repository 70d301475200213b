package vault

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/secrets/internal/discover"
	"github.com/dshplugins/dsh-plugins/secrets/internal/redact"
)

const maxOverwritten = 256 << 20

// Overwrites returns the name of a secret whose real value the file at path holds,
// and which text, if written there, would replace with its placeholder; or "". The
// text may be the whole new content or the new part of an edit.
func (w *View) Overwrites(path, text string) (name string, err error) {
	if !strings.Contains(text, redact.PlaceholderPrefix) {
		return "", nil
	}
	switch info, err := os.Stat(path); {
	case discover.Absent(err), err == nil && !info.Mode().IsRegular():
		return "", nil
	case err != nil:
		return "", err
	case info.Size() > maxOverwritten:
		return "", fmt.Errorf("%s is over %d MiB, too large to check for secrets that a placeholder would replace", path, maxOverwritten>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	lost := map[string]int{}
	for _, s := range w.Spans(string(data)) {
		lost[s.Name]++
	}
	for _, s := range w.Spans(text) {
		lost[s.Name]--
	}
	for _, name := range slices.Sorted(maps.Keys(lost)) {
		if lost[name] > 0 && strings.Contains(text, redact.Placeholder(name)) {
			return name, nil
		}
	}
	return "", nil
}
