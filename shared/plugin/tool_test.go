package plugin_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/plugintest"
)

func TestSchemaStaysInsideWhatDSHUnderstands(t *testing.T) {
	tools := plugintest.Start(t, notes(), "").Tools()
	const want = `{"type":"object","properties":{"word":{"type":"string","description":"What to say."},` +
		`"times":{"type":"integer","default":1},"tags":{"type":"array","items":{"type":"string"}}},"required":["word"]}`
	if got := string(tools[0].Parameters); got != want {
		t.Errorf("schema:\n got %s\nwant %s", got, want)
	}
	if !tools[0].ReadOnly || tools[1].ReadOnly {
		t.Errorf("only echo is read-only: %+v", tools)
	}
}

func TestCall(t *testing.T) {
	h := plugintest.Start(t, notes(), "prefix: memo")
	for _, c := range []struct {
		args, want string
		failed     bool
	}{
		{`{}`, "word is missing", true},
		{`{"word": 1}`, "word is 1, but must be text", true},
		{`{"word": "a", "times": 4}`, "times is 4, but must be a whole number from 1 to 3", true},
		{`{"word": "a", "time": 2}`, `did you mean "times"?`, true},
		{`{"word": "fail"}`, "it failed; try another word", true},
		{`{"word": "panic"}`, "internal error", true},
		{`{"word": "hi", "times": 2}`, "memo hi hi", false},
	} {
		reply := h.Call("echo", c.args)
		if reply.IsError != c.failed || !strings.Contains(reply.Text, c.want) || strings.Contains(reply.Text, "private") {
			t.Errorf("echo %s = %+v; want %q", c.args, reply, c.want)
		}
	}
	if got := string(h.Call("echo", `{"word": "a"}`).Data); got != `{"session":"session-1"}` {
		t.Errorf("data = %s", got)
	}
}

func TestACallLargerThanTheSDKsLineLimit(t *testing.T) {
	word := strings.Repeat("a", 17<<20)
	if got := plugintest.Start(t, notes(), "").BeforePlan("post", plugin.Effects{Text: word}); got.Reason != word {
		t.Errorf("got %d bytes back, and the error %v", len(got.Reason), got.Err)
	}
}

func TestBadConfig(t *testing.T) {
	_, err := plugintest.TryStart(t, notes(), "mode: loud")
	if want := `bad config: mode is "loud", but must be one of calm, strict`; err == nil || err.Error() != want {
		t.Errorf("got %v; want %s", err, want)
	}
}

func TestConsent(t *testing.T) {
	guard := func(d plugin.Decision) func(plugin.Effects) plugin.Verdict {
		return func(e plugin.Effects) plugin.Verdict {
			return plugin.Verdict{Decision: d, Reason: "Guard saw " + filepath.Base(e.Writes[0]) + " and " + e.Text + "."}
		}
	}
	asked := []string{"Append to a.txt?"}
	for name, c := range map[string]struct {
		answer        plugintest.Answer
		guard         func(plugin.Effects) plugin.Verdict
		sandbox, path string
		want, file    string
		questions     []string
	}{
		"given":     {answer: plugintest.Yes, want: "saved", file: "x", questions: asked},
		"refused":   {answer: plugintest.No, want: "the person declined", questions: asked},
		"nobody":    {answer: plugintest.Nobody, want: "nobody could be asked (this test has no person). Nothing was changed. Save it by hand."},
		"denied":    {answer: plugintest.Yes, guard: guard(plugin.Deny), want: "Guard saw a.txt and x."},
		"two asks":  {answer: plugintest.Yes, guard: guard(plugin.Ask), want: "saved", file: "x", questions: []string{"Append to a.txt? Guard saw a.txt and x."}},
		"read-only": {answer: plugintest.Yes, sandbox: "read-only", want: "read-only mode"},
		"climbs":    {answer: plugintest.Yes, path: "../a.txt", want: "leads outside the project"},
		"linked":    {answer: plugintest.Yes, path: "out/a.txt", want: "leads outside the project"},
		"disguised": {answer: plugintest.No, path: "a\n\u202eb", want: "declined", questions: []string{`Append to a \u202eb?`}},
	} {
		t.Run(name, func(t *testing.T) {
			h := plugintest.Start(t, notes(), "")
			h.Answer, h.Guard, h.Caller.Sandbox = c.answer, c.guard, c.sandbox
			if err := os.Symlink(t.TempDir(), filepath.Join(h.Caller.Dir, "out")); err != nil {
				t.Fatal(err)
			}
			if c.path == "" {
				c.path = "a.txt"
			}
			reply := h.Call("save", saveInput{c.path})
			file, _ := os.ReadFile(filepath.Join(h.Caller.Dir, c.path))
			if !strings.Contains(reply.Text, c.want) || reply.IsError != (c.file == "") || string(file) != c.file {
				t.Errorf("got %+v and the file %q; want %q and %q", reply, file, c.want, c.file)
			}
			if got := h.Questions(); !slices.Equal(got, c.questions) {
				t.Errorf("asked %q; want %q", got, c.questions)
			}
		})
	}
}

func TestGuard(t *testing.T) {
	h := plugintest.Start(t, notes(), "")
	for _, undecided := range []string{`"panic"`, `""`} {
		if got := h.Before("write", undecided); got.Err == nil || got.Decision != "" {
			t.Errorf("%s gave %+v; want an error", undecided, got)
		}
	}
	if got := h.Before("read", `"deny"`); got.Decision != plugin.Allow {
		t.Errorf("an uncovered tool gave %+v", got)
	}
	if got := h.BeforePlan("save", plugin.Effects{Writes: []string{"/a"}}); got.Decision != plugin.Allow {
		t.Errorf("an uncovered plan gave %+v", got)
	}
	h.Caller.Turn = 7
	got := h.Before("write", `"ask"`)
	notice, err := got.After(plugin.Refused)
	if got.Decision != plugin.Ask || got.Reason != "two lines" || notice != "write refused in turn 7" || err != nil {
		t.Errorf("got %+v, then %q, %v", got, notice, err)
	}
	h.Caller.Dir = "relative"
	if got := h.Before("write", `"allow"`); got.Err == nil {
		t.Error("a relative directory was taken, which would mean the process's own")
	}
}
