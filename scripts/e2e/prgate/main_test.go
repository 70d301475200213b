// Package prgate_test tests the built prgate in the real DSH.
package prgate_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

const (
	ledgerPath  = ".dsh-pr-gate/session.jsonl"
	skippedTest = "import test from 'node:test'\ntest.skip('adds', () => {})\n"
)

type config = map[string]any

func TestMain(m *testing.M) { harness.Main(m) }

// newDSH returns a DSH whose prgate denies **/*.pem, unless c says otherwise.
func newDSH(t *testing.T, options harness.Options, c config) *harness.DSH {
	t.Helper()
	if c == nil {
		c = config{"deny": []string{"**/*.pem"}}
	}
	options.Plugins, options.Config = []string{"prgate"}, map[string]any{"dsh-pr-gate": c}
	return harness.New(t, options)
}

type entry struct {
	Time                                   time.Time
	Tool, Action, Path, MatchedBy, Session string
	ContentSha256, FileSha256              string
	ResidueKinds                           []string
}

// expectLedger checks every line of the ledger, each as "tool action path [matchedBy]", and returns them.
func expectLedger(t *testing.T, project *harness.Project, want ...string) []entry {
	t.Helper()
	text, _ := project.Read(ledgerPath)
	var entries []entry
	var got []string
	for line := range strings.Lines(text) {
		var e entry
		if err := json.Unmarshal([]byte(line), &e); err != nil || e.Time.IsZero() {
			t.Fatalf("bad ledger line %q: %v", line, err)
		}
		entries = append(entries, e)
		got = append(got, strings.TrimSpace(strings.Join([]string{e.Tool, e.Action, e.Path, e.MatchedBy}, " ")))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the ledger has:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	return entries
}

func sum(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
