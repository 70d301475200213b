package hook_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/shared/internal/core"
	"github.com/dshplugins/dsh-plugins/shared/internal/hook"
	"github.com/dshplugins/dsh-plugins/shared/internal/host/claude"
	"github.com/dshplugins/dsh-plugins/shared/plugin/exchange"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

// recorder is a plugin that does what a command's text says, and logs what it is told.
type recorder struct {
	core.Plugin
	log []string
}

func (p *recorder) note(format string, args ...any) {
	p.log = append(p.log, fmt.Sprintf(format, args...))
}

func (*recorder) Describe() core.Description {
	return core.Description{
		Guard: core.NewCoverage([]string{"deploy"}, toolcall.RunningScript|toolcall.Changing, nil), Redact: true,
		Watch: core.NewCoverage(nil, toolcall.Reading, nil), Events: []string{"step", "turnEnd", "end"},
	}
}

func (p *recorder) Before(_ context.Context, call exchange.Call) (exchange.Verdict, error) {
	p.note("before %s %s", call.Tool, call.Args)
	for _, decision := range []exchange.Decision{exchange.Ask, exchange.Deny, "panic"} {
		if !bytes.Contains(call.Args, []byte(decision)) {
			continue
		}
		if decision == "panic" {
			panic("private detail")
		}
		return exchange.Verdict{Decision: decision, Reason: "Why.", Memo: json.RawMessage(`"` + call.CallID + `"`)}, nil
	}
	return exchange.Verdict{Decision: exchange.Allow, Memo: json.RawMessage(`"` + call.CallID + `"`)}, nil
}

func (p *recorder) After(_ context.Context, o exchange.Outcome) (string, error) {
	p.note("after %s %s", o.Memo, o.Status)
	return "Notice.", nil
}

func (p *recorder) Step(_ context.Context, s exchange.Step) (string, error) {
	p.note("step %s turn=%d first=%t compacted=%t calls=%d in %s", s.Session, s.Turn, s.First, s.Compacted, len(s.Calls), s.Workspace)
	return "", nil
}

func (*recorder) TurnEnd(context.Context, exchange.Caller) (string, error) { return "Go on.", nil }
func (p *recorder) End(_ context.Context, c exchange.Caller)               { p.note("end %s", c.Session) }

func (*recorder) Redact(_ context.Context, _ exchange.Caller, text string) (spans []exchange.Span, _ error) {
	for _, at := range regexp.MustCompile(`hunter\n?2`).FindAllStringIndex(text, -1) {
		spans = append(spans, exchange.Span{Start: at[0], End: at[1], Text: "[key]"})
	}
	return spans, nil
}

type rig struct {
	*recorder
	t       testing.TB
	program core.Program
	dialect hook.Dialect
	fault   error
}

func newRig(t testing.TB) *rig {
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	t.Setenv("CLAUDE_PROJECT_DIR", "")
	r := &rig{recorder: new(recorder), t: t}
	r.program = core.Program{Name: "guard", Bundle: "dsh-guard", FailClosed: *core.NewCoverage(nil, toolcall.RunningScript, nil)}
	r.program.Configure = func(json.RawMessage) (core.Plugin, error) { return r.recorder, nil }
	r.dialect = claude.Dialect(r.program)
	return r
}

func (r *rig) run(event string) (string, error) {
	var out strings.Builder
	err := hook.Run(r.t.Context(), r.program, r.dialect, func() (core.Plugin, error) { return r.recorder, r.fault }, strings.NewReader(event), &out)
	return strings.TrimSpace(out.String()), err
}

// send gives an event the fields that Claude Code always sends. Later fields replace those.
func (r *rig) send(name, fields string) string {
	r.t.Helper()
	out, err := r.run(`{"session_id":"s","transcript_path":"/t.jsonl","cwd":"/p","prompt_id":"p1","permission_mode":"default","hook_event_name":"` + name + `"` + fields + `}`)
	if err != nil {
		r.t.Fatal(err)
	}
	return out
}

func bash(id, command string) string {
	return fmt.Sprintf(`,"tool_name":"Bash","tool_use_id":%q,"tool_input":{"command":%q,"description":"d"}`, id, command)
}

func (r *rig) expect(got, want string) {
	r.t.Helper()
	if got != want {
		r.t.Errorf("got  %s\nwant %s", got, want)
	}
}

func (r *rig) expectLog(prefix string, want ...string) {
	r.t.Helper()
	got := slices.DeleteFunc(slices.Clone(r.log), func(line string) bool { return !strings.HasPrefix(line, prefix) })
	r.expect(strings.Join(got, "\n"), strings.Join(want, "\n"))
}

func decision(word, reason string) string {
	return fmt.Sprintf(`{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":%q,"permissionDecisionReason":%q}}`, word, reason)
}

func TestEveryJudgedCallEndsOnce(t *testing.T) {
	r := newRig(t)
	r.expect(r.send(hook.PreToolUse, bash("a", "ls")), "")
	r.expect(r.send(hook.PreToolUse, bash("b", "ls")), "")
	r.expect(r.send(hook.PreToolUse, bash("c", "deny")), decision("deny", "Why."))
	r.expect(r.send(hook.PreToolUse, bash("d", "ask")), decision("ask", "Why."))
	r.send(hook.PreToolUse, bash("e", "ls")+`,"agent_id":"child"`)
	r.send(hook.PostToolUseFailure, bash("b", "ls")+`,"error":"Exit code 3"`)
	r.expect(r.send(hook.PostToolUse, bash("a", "ls")), `{"hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":"Notice."}}`)
	r.expect(r.send(hook.PostToolUse, bash("a", "ls")), "")
	r.send(hook.Stop, "")
	r.send(hook.PostToolUse, bash("e", "ls")+`,"agent_id":"child"`)
	r.expectLog("after", `after "c" failed`, `after "b" failed`, `after "a" succeeded`, `after "d" refused`, `after "e" succeeded`)
}

func TestAQuestionThatCannotBeAskedIsADenial(t *testing.T) {
	r := newRig(t)
	r.dialect.CannotAsk = "Do it by hand."
	r.expect(r.send(hook.PreToolUse, bash("a", "ask")), decision("deny", "This needs the person's approval, but nobody could be asked. The question was: Why. Do it by hand."))
	r.expectLog("after", `after "a" refused`)
}

func TestFailure(t *testing.T) {
	r := newRig(t)
	if got := r.send(hook.PreToolUse, bash("a", "panic")); !strings.Contains(got, `"deny"`) || strings.Contains(got, "private") {
		t.Errorf("after a panic: %s", got)
	}
	r.fault = errors.New("bad config")
	r.expect(r.send(hook.PreToolUse, bash("a", "ls")), decision("deny", "guard could not check this call, so it is refused: bad config. Tell the person."))
	r.expect(r.send(hook.PreToolUse, `,"tool_name":"Read","tool_input":{"file_path":"a"}`), "")
	r.expect(r.send(hook.UserPromptSubmit, ""), `{"systemMessage":"guard is not working: bad config"}`)
	r.program.Redacts = true
	if got := r.send(hook.PostToolUse, bash("a", "ls")+`,"tool_response":{"stdout":"hunter2"}`); !strings.Contains(got, `{"stdout":"The output is withheld`) {
		t.Errorf("with a bad config: %s", got)
	}
	r.fault, r.program.Redacts, r.program.FailClosed = nil, false, core.Coverage{}
	r.expect(r.send(hook.PreToolUse, bash("a", "panic")), "")
}

func TestTheCourseOfAConversation(t *testing.T) {
	r := newRig(t)
	const read, goOn = `,"tool_name":"Read","tool_input":{"file_path":"a"},"cwd":"/p/sub"`, `{"decision":"block","reason":"Go on."}`
	r.send(hook.SessionStart, `,"source":"startup"`)
	r.send(hook.UserPromptSubmit, "")
	r.send(hook.PostToolUse, read)
	r.send(hook.PostToolUseFailure, read)
	r.expect(r.send(hook.Stop, ""), goOn)
	r.expect(r.send(hook.Stop, `,"stop_hook_active":true`), "")
	r.send(hook.PreCompact, "")
	r.send(hook.SubagentStart, `,"agent_id":"child"`)
	r.send(hook.SessionStart, `,"source":"compact"`)
	r.send(hook.UserPromptSubmit, `,"prompt_id":"p2"`)
	r.expect(r.send(hook.Stop, `,"prompt_id":"p2"`), goOn)
	r.send(hook.SubagentStop, `,"agent_id":"child"`)
	r.send(hook.SessionEnd, "")
	r.expectLog("",
		"step s turn=1 first=true compacted=false calls=0 in /p", "step s turn=1 first=false compacted=false calls=1 in /p",
		"step child turn=1 first=true compacted=false calls=0 in /p", "step s turn=1 first=false compacted=true calls=0 in /p",
		"step s turn=2 first=true compacted=false calls=0 in /p", "end child", "end s")
}

func TestRedactionChangesOnlyStrings(t *testing.T) {
	r := newRig(t)
	for given, want := range map[string]string{
		`{"hunter2":"a hunter2 \"b\"","n":12345678901234567890}`: `{"response":{"hunter2":"a [key] \"b\"","n":12345678901234567890}}`,
		`["x hunter","2 y","","hunter\u0032"]`:                   `{"response":["x [key]","[key] y","","[key]"]}`,
		`"clean"`:                                                `{}`,
	} {
		r.expect(r.send(hook.Redact, `,"tool_response":`+given), want)
	}
}

func TestClaudeCodesToolsAreTranslatedAndMatched(t *testing.T) {
	for _, c := range []struct{ tool, input, want string }{
		{"Bash", `{"command":"ls","workdir":"/elsewhere"}`, `bash {"command":"ls"}`},
		{"Monitor", `{"command":"ls","timeout_ms":1}`, `bash {"command":"ls"}`},
		{"PowerShell", `{"command":"ls"}`, `pwsh {"command":"ls"}`},
		{"Write", `{"file_path":"/p/a","content":"x"}`, `write {"file_path":"/p/a","content":"x"}`},
		{"NotebookEdit", `{"notebook_path":"/p/a.ipynb","new_source":"x"}`, `str_replace_editor {"command":"insert","insert_line":0,"new_str":"x","path":"/p/a.ipynb"}`},
		{"mcp__other__deploy", `{}`, `deploy {}`},
		{"mcp__other__write", `{}`, ""},
		{"WebFetch", `{"url":"u"}`, ""},
		{"BashOutput", `{}`, ""},
	} {
		r := newRig(t)
		r.send(hook.PreToolUse, fmt.Sprintf(`,"tool_name":%q,"tool_input":%s`, c.tool, c.input))
		r.expect(strings.TrimPrefix(strings.Join(r.log, ""), "before "), c.want)
		group := hook.Manifest(r.program, r.dialect, r.Describe(), true, "guard hook")[hook.PreToolUse][0]
		if regexp.MustCompile(group.Matcher).MatchString(c.tool) != (c.want != "") || group.Hooks[0].OnFailure != "block" {
			t.Errorf("%s: the manifest has %+v", c.tool, group)
		}
	}
}

func TestTheServerLearnsWhoCalls(t *testing.T) {
	r := newRig(t)
	r.send(hook.PreToolUse, `,"tool_name":"mcp__plugin_dsh-guard_guard__list","tool_use_id":"a","agent_id":"child"`)
	seen, _ := hook.TakeSighting(r.program, r.dialect, "a")
	if c := seen.Caller; c.Session != "child" || c.Root != "s" || !c.Subagent || c.Workspace != "/p" {
		t.Errorf("got %+v", seen)
	}
}

func FuzzRun(f *testing.F) {
	const start = `{"session_id":"s","cwd":"/p","hook_event_name":`
	f.Add(start + `"PreToolUse"` + bash("a", "ask") + "}")
	f.Add(start + `"PostToolUse","tool_name":"Read","tool_response":{"a\\":["hunter", "2\\\""]}}`)
	f.Add(start + `"PlanCheck","plan":{"writes":["/p/a"]}}`)
	f.Add("\uFEFF[]")
	r := newRig(f)
	f.Fuzz(func(t *testing.T, event string) {
		r.t, r.log = t, nil
		out, err := r.run(event)
		if out != "" && (err != nil || !json.Valid([]byte(out)) || strings.Contains(out, `"permissionDecision":"allow"`)) {
			t.Errorf("got %s, %v", out, err)
		}
	})
}
