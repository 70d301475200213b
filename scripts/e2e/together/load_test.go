package together_test

import (
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/scripts/internal/allplugins"
	"github.com/dshplugins/dsh-plugins/scripts/internal/expect"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

// scripts/bench runs the same for 10,000 calls, and watches the memory.
func TestTwentyConversationsAtOnce(t *testing.T) {
	t.Parallel()
	allplugins.New(t, harness.Options{Profile: harness.Web, Plugins: allplugins.Names()}).Load(2, func(int) {})
}

func TestAResultOf50MB(t *testing.T) {
	t.Parallel()
	w := allplugins.New(t, harness.Options{Plugins: allplugins.Names(), Env: []string{harness.RunCode}})
	project := w.Project(nil)
	chat := w.Start(project)
	before := w.Processes("secrets")
	expect.Success(t, chat.Call(harness.Code(`const key = (await import("node:fs")).readFileSync("`+project.Dir+`/copy.txt", "utf8")
		return (key + "filler ".repeat(150000)).repeat(48) + key`)), "key [REDACTED:API_KEY]")
	if after := w.Processes("secrets"); len(after) != 1 || after[0] != before[0] {
		t.Errorf("the process %v became %v", before, after)
	}
	chat.End()
	w.Stop()
	var kept int
	for name, text := range w.Traces() {
		kept = max(kept, len(text))
		if strings.Contains(text, allplugins.Secret) {
			t.Errorf("the secret is in %s", name)
		}
	}
	if kept < 50e6 {
		t.Errorf("DSH's largest file has %d bytes, so it is not the whole result", kept)
	}
}
