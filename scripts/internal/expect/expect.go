// Package expect holds the checks that the end-to-end tests share.
package expect

import (
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

// BothProfiles runs test in parallel for the headless and the web profile.
func BothProfiles(t *testing.T, test func(t *testing.T, profile string)) {
	t.Parallel()
	for _, profile := range []string{harness.Headless, harness.Web} {
		t.Run(profile, func(t *testing.T) {
			t.Parallel()
			test(t, profile)
		})
	}
}

// Text checks that got holds each of parts.
func Text(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("want %q in:\n%s", part, got)
		}
	}
}

// Success checks that a call succeeded, and that the model read each of parts.
func Success(t *testing.T, r harness.Result, parts ...string) {
	t.Helper()
	if r.Failed() {
		t.Errorf("%s %v failed: %s", r.Call.Tool, r.Call.Args, r.Text)
	}
	Text(t, r.All(), parts...)
}

// Failure checks that a call failed with each of parts in its error.
func Failure(t *testing.T, r harness.Result, parts ...string) {
	t.Helper()
	if !r.Failed() {
		t.Errorf("%s %v should have failed, but gave: %s", r.Call.Tool, r.Call.Args, r.Text)
	}
	Text(t, r.Text, parts...)
}

// Asked checks that the person got exactly one question, holding each of parts.
func Asked(t *testing.T, r harness.Result, parts ...string) {
	t.Helper()
	if len(r.Questions) != 1 {
		t.Errorf("%s %v: want one question, got %q", r.Call.Tool, r.Call.Args, r.Questions)
		return
	}
	Text(t, r.Questions[0], parts...)
}

// Unasked checks that the person got no question.
func Unasked(t *testing.T, r harness.Result) {
	t.Helper()
	if len(r.Questions) > 0 {
		t.Errorf("%s %v: the person was asked %q", r.Call.Tool, r.Call.Args, r.Questions)
	}
}

// Bytes checks the size of a text for the model against its budget. It logs both
// for scripts/bench, with what github-mcp-server v1.10.1 was measured to send.
func Bytes(t *testing.T, what string, size, budget, peer int) {
	t.Helper()
	if t.Logf("size of %s: %d of %d, against %d", what, size, budget, peer); size > budget {
		t.Error("that is over the budget")
	}
}

// File checks a file's content.
func File(t *testing.T, p *harness.Project, name, want string) {
	t.Helper()
	if got, ok := p.Read(name); !ok || got != want {
		t.Errorf("%s holds %q (exists: %t), want %q", name, got, ok, want)
	}
}

// NoFile checks that none of names exists.
func NoFile(t *testing.T, p *harness.Project, names ...string) {
	t.Helper()
	for _, name := range names {
		if got, ok := p.Read(name); ok {
			t.Errorf("%s should not exist, but holds %q", name, got)
		}
	}
}
