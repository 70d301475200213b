package codex

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/shared/internal/core"
	"github.com/dshplugins/dsh-plugins/shared/internal/hook"
	"github.com/dshplugins/dsh-plugins/shared/internal/host/market"
	"github.com/dshplugins/dsh-plugins/shared/plugin/exchange"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

// event returns a payload in the form that Codex 0.177.4 sends.
func event(t *testing.T, name, fields string) hook.Event {
	t.Helper()
	e, err := hook.ReadEvent(strings.NewReader(`{"session_id":"019b","turn_id":"019c","transcript_path":"/h/.codex/sessions/r.jsonl","cwd":"/p/sub",` +
		`"hook_event_name":"` + name + `","model":"gpt-5.5","permission_mode":"default","tool_use_id":"call_1",` + fields + "}"))
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestTranslate(t *testing.T) {
	describe := func(fields string) (toolcall.Action, error) {
		e := event(t, hook.PreToolUse, fields)
		call := translate(e)
		return toolcall.Describe(call.Tool, call.Args, e.Dir)
	}
	if a, err := describe(`"tool_name":"Bash","tool_input":{"command":"ls","workdir":"/elsewhere"}`); err != nil || a.Script.Text != "ls" || a.Script.Dir != "/p/sub" {
		t.Errorf("a command: %+v, %v", a.Script, err)
	}
	if a, err := describe(`"tool_name":"apply_patch","tool_input":{"command":"*** Begin Patch\n*** Add File: a.txt\n+x\n*** End Patch\n"}`); err != nil || a.Changes[0].Path != "a.txt" {
		t.Errorf("a patch: %+v, %v", a, err)
	}
	if _, err := describe(`"tool_name":"Bash","tool_input":{"command":["ls"]}`); err == nil {
		t.Error("a command that is no string was understood")
	}
}

func TestRedactedResultReplacesTheWhole(t *testing.T) {
	for response, want := range map[string]string{
		`"a [X]\n"`: "a [X]\n",
		`{"content":[{"type":"text","text":"a"},{"type":"text","text":"[X]"}],"isError":false}`: "a\n[X]",
		`{"content":[],"structuredContent":{"key":"[X]"}}`:                                      `{"content":[],"structuredContent":{"key":"[X]"}}`,
	} {
		var out hook.Output
		encode(core.Program{}, event(t, hook.PostToolUse, `"tool_name":"Bash"`), hook.Answer{Response: json.RawMessage(response)}, &out)
		if out.Decision != "block" || out.Reason != want {
			t.Errorf("%s: got %+v", response, out)
		}
	}
}

func TestRewrite(t *testing.T) {
	data := t.TempDir()
	t.Setenv("XDG_DATA_HOME", data)
	dir := filepath.Join(data, "dsh-plugins", "codex", "dsh-p")
	script := filepath.Join(dir, "plugin", preludeFile)
	if err := errors.Join(os.MkdirAll(filepath.Dir(script), 0o700), os.WriteFile(script, nil, 0o600),
		os.WriteFile(filepath.Join(dir, "installed.json"), market.JSON(market.Peer{Bundle: "dsh-p", Binary: "plugin/bin/p"}), 0o600)); err != nil {
		t.Fatal(err)
	}
	rewrite := func(command string, answer hook.Answer) string {
		var out hook.Output
		e := event(t, hook.PreToolUse, `"tool_name":"Bash","tool_input":`+string(market.JSON(market.Object{"command": command})))
		encode(core.Program{Bundle: "dsh-p", Redacts: true}, e, answer, &out)
		if (out.Specific.Permission == "allow") != (out.Specific.UpdatedInput != nil) {
			t.Errorf("%q: allow must go with a rewrite, and with nothing else: %+v", command, out)
		}
		return commandOf(hook.Event{Input: out.Specific.UpdatedInput})
	}
	line, patch := ". '"+script+"'\n", "apply_patch <<'EOF'\n*** Begin Patch\nEOF"
	for command, want := range map[string]string{
		"ls": line + "ls", line + "ls": line + "ls", patch: "", "cd 'a b' && " + patch: "",
		patch + "\ncat .env": line + patch + "\ncat .env", "make && " + patch: line + "make && " + patch, "echo apply_patch": line + "echo apply_patch",
	} {
		if got := rewrite(command, hook.Answer{}); got != want {
			t.Errorf("%q: got %q, want %q", command, got, want)
		}
	}
	if got := rewrite("ls", hook.Answer{Decision: exchange.Deny}); got != "" {
		t.Errorf("a denied command became %q", got)
	}
}

func TestJudgeTrust(t *testing.T) {
	other := listedHook{"other@m", "trusted", true}
	for want, own := range map[string][]listedHook{
		"missing": nil, "skipped": {{"p@m", "trusted", true}, {"p@m", "untrusted", true}},
		"has changed": {{"p@m", "modified", true}}, "turned off": {{"p@m", "trusted", false}},
	} {
		if err := judgeTrust(append(own, other), "p@m"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	if err := judgeTrust([]listedHook{{"p@m", "managed", true}, {"other@m", "untrusted", true}}, "p@m"); err != nil {
		t.Error(err)
	}
}
