// Package agentext_test runs agentext in the real DSH.
package agentext_test

import (
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func newDSH(t *testing.T, profile string, env ...string) *harness.DSH {
	return harness.New(t, harness.Options{Profile: profile, Plugins: []string{"agentext"}, Env: env})
}

func skill(name, more string) string {
	return "---\nname: " + name + "\ndescription: About " + name + ".\n" + more + "---\nBody of " + name + ".\n"
}

func rule(pattern, text string) string { return "---\nglobs: " + pattern + "\n---\n" + text + "\n" }

// sent checks how often a text is in the model's newest request.
func sent(t *testing.T, chat *harness.Conversation, text string, want int) {
	t.Helper()
	if got := strings.Count(chat.Last().Body, text); got != want {
		t.Errorf("request %d holds %q %d times; want %d", len(chat.Requests), text, got, want)
	}
}
