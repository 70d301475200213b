package host_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/dshplugins/dsh-plugins/secrets/internal/host"
	"github.com/dshplugins/dsh-plugins/secrets/internal/scratch"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/plugintest"
)

const (
	value = "sample-7Qm2xVb9Lk4TzR8w"
	ask   = `{"names": ["API_KEY", "OLD"], "purpose": "Pay\u202e\nnow", "env_file": ".env"}`
)

func start(t *testing.T) *plugintest.Host {
	scratch.Home(t)
	h := plugintest.Start(t, host.Plugin(""), "")
	h.Caller.Browser, h.Caller.CallID = true, "call-1"
	write(t, h, ".env", "OLD=sunshine\n")
	return h
}

func write(t *testing.T, h *plugintest.Host, name, text string) string {
	return scratch.Write(t, h.Caller.Dir, name, text)
}

// post returns the route's answer, or its error.
func post(h *plugintest.Host, session, route, body string) string {
	var answer json.RawMessage
	if err := h.Request(route, plugin.Request{Caller: plugin.Caller{Session: session}, FromPage: true}, body, &answer); err != nil {
		return err.Error()
	}
	return string(answer)
}

// open calls the tool, and returns once its form is open.
func open(t *testing.T, h *plugintest.Host) <-chan plugintest.Reply {
	reply := make(chan plugintest.Reply, 1)
	go func() { reply <- h.Call("request_secret", ask) }()
	for !strings.Contains(post(h, h.Caller.Session, "describe", "{}"), "callId") {
		select {
		case early := <-reply:
			t.Fatalf("no form opened: %+v", early)
		case <-time.After(time.Millisecond):
		}
	}
	return reply
}

func contains(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) || strings.Contains(got, value) {
			t.Errorf("got %q; want %q, and no value", got, want)
		}
	}
}

func provide(t *testing.T) *plugintest.Host {
	h := start(t)
	reply := open(t, h)
	contains(t, post(h, "", "submit", `{"callId": "call-1", "values": {"API_KEY": "`+value+`", "EXTRA": "unasked"}}`), `"ok":true`)
	contains(t, (<-reply).Text, `{"status":"provided","path":`, `"names":["API_KEY","OLD"],"added":1,"updated":0,"unchanged":0,"kept":["OLD"]}`)
	return h
}

func TestThePlansOfOtherPlugins(t *testing.T) {
	h := provide(t)
	filler := strings.Repeat("x", 256<<10-10)
	for want, plan := range map[string]plugin.Effects{
		"holds secrets":             {Reads: []string{filepath.Join(h.Caller.Dir, ".env")}},
		"change or delete":          {Writes: []string{filepath.Join(h.Caller.Dir, ".env")}},
		"text holds the value":      {Text: "see " + value},
		"asset.bin holds the value": {Reads: []string{write(t, h, "asset.bin", filler+value+filler)}},
		"allow":                     {Text: "Reset the password in .env", Reads: []string{write(t, h, "notes.md", filler+filler)}},
	} {
		verdict := h.BeforePlan("github_issue", plan)
		contains(t, string(verdict.Decision)+verdict.Reason, want)
	}
}

func TestGhPublishesNoFileThatHoldsAValue(t *testing.T) {
	h := provide(t)
	write(t, h, "notes.md", "It failed with "+value+"\n")
	write(t, h, "clean.md", "It failed.\n")
	for _, command := range []string{
		"gh pr comment 7 -F FILE", "gh pr create --body-file=FILE", "gh pr edit -FFILE", "gh api x -F body=@FILE", "gh api x --input FILE", "gh gist create FILE",
		"gh release upload v1 'FILE#Notes'", "gh issue create -F - < FILE", "cat FILE | gh issue create -F -", `gh pr create --body "$(cat FILE)"`,
	} {
		denied := h.Before("bash", map[string]string{"command": strings.ReplaceAll(command, "FILE", "notes.md")})
		contains(t, string(denied.Decision)+" "+denied.Reason, "deny notes.md holds the value of API_KEY")
		if got := h.Before("bash", map[string]string{"command": strings.ReplaceAll(command, "FILE", "clean.md")}); got.Decision != plugin.Allow {
			t.Errorf("%s with a clean file gave %+v", command, got)
		}
	}
	for _, command := range []string{"gh secret set A < notes.md", "gh pr create --title notes.md", "cat notes.md; gh pr list", "gh pr list > notes.md"} {
		if got := h.Before("bash", map[string]string{"command": command}); got.Decision != plugin.Allow {
			t.Errorf("%s gave %+v", command, got)
		}
	}
}

func TestAPlaceholderNeverReplacesAValue(t *testing.T) {
	h := provide(t)
	write(t, h, "app.json", `{"key": "`+value+`"}`)
	for _, c := range []struct {
		tool, args string
		want       plugin.Decision
	}{
		{"write", `{"file_path": "app.json", "content": "[REDACTED:API_KEY]"}`, plugin.Deny},
		{"bash", `{"command": "cat > app.json <<'E'\n[REDACTED:API_KEY]\nE"}`, plugin.Deny},
		{"bash", `{"command": "echo '[REDACTED:API_KEY]' | tee app.json"}`, plugin.Deny},
		{"bash", `{"command": "echo '[REDACTED:API_KEY]' >> app.json"}`, plugin.Allow},
		{"write", `{"file_path": "README.md", "content": "[REDACTED:API_KEY]"}`, plugin.Allow},
		{"write", `{"file_path": "app.json", "content": "{}"}`, plugin.Allow},
	} {
		if got := h.Before(c.tool, c.args); got.Decision != c.want {
			t.Errorf("%s %s gave %+v", c.tool, c.args, got)
		}
	}
}

func TestTheDotenvTool(t *testing.T) {
	h := provide(t)
	write(t, h, "other.env", "FOUND_TOKEN="+value)
	write(t, h, "plain.env", "PORT=1")
	for _, c := range [][2]string{
		{`{"action": "set", "name": "PORT", "value": "4000"}`, "Set PORT."},
		{`{"action": "list"}`, "OLD (secret)\nAPI_KEY (secret)\nPORT=4000"},
		{`{"action": "set", "name": "API_KEY", "value": "mine"}`, "only the person"},
		{`{"action": "set", "name": "COPY", "value": "${API_KEY}"}`, "literal"},
		{`{"action": "remove", "name": "API_KEY"}`, "only the person"},
		{`{"action": "remove", "name": "PORT"}`, "Removed PORT."},
		{`{"action": "list", "file": "other.env"}`, "FOUND_TOKEN (secret)"},
		{`{"action": "set", "file": "other.env", "name": "FOUND_TOKEN", "value": "1"}`, "only the person"},
		{`{"action": "set", "file": "plain.env", "name": "PORT", "value": "1"}`, "not guarded"},
	} {
		contains(t, h.Call("dotenv", c[0]).Text, c[1])
	}
	if data, _ := os.ReadFile(filepath.Join(h.Caller.Dir, ".env")); string(data) != "OLD=sunshine\nAPI_KEY='"+value+"'\n" {
		t.Errorf("the file holds %q", data)
	}
	contains(t, post(h, "", "list", "{}"), `"name":"API_KEY"`, `"weak":true`)
}
