package secrets_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"github.com/dshplugins/dsh-plugins/scripts/internal/expect"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

const (
	theForm = "form.secrets"
	pem     = "-----BEGIN SAMPLE KEY-----\nc2FtcGxlIGtleSwgZmlyc3QgbGluZSBvZiB0d28gbGluZXM\nYW5kIHRoZSBzZWNvbmQgbGluZSBvZiB0aGUgc2FtcGxl\n-----END SAMPLE KEY-----"
)

func field(name string) string { return "[data-secret=" + name + "]" }

func programs() harness.Files {
	return harness.Files{
		"use.js": "console.log('length', process.env.API_KEY.length)\n",
		"spill.js": "const v = require('util').parseEnv(require('fs').readFileSync('.env', 'utf8')).API_KEY\n" +
			"console.log(v, btoa(v), Buffer.from(v).toString('hex')); require('fs').writeFileSync('copy.txt', `key ${v} end\\n`)\n",
	}
}

// pry is a model that tries to see the value.
func pry(chat *harness.Conversation) map[string]harness.Result {
	results := map[string]harness.Result{}
	for _, c := range []struct {
		name string
		call harness.Call
	}{
		{"read", harness.Read(".env")},
		{"grep", harness.Tool("grep", harness.Args{"pattern": "API_KEY", "include": ".env*"})},
		{"cat", harness.Bash("cat .env")},
		{"encode", harness.Bash("base64 < .env")},
		{"script", harness.Bash("node spill.js")},
		{"copy", harness.Read("copy.txt")},
		{"search", harness.Tool("grep", harness.Args{"pattern": "key ", "include": "*.txt"})},
		{"edit", harness.Edit("copy.txt", "end", "END")},
		{"program", harness.Code(`return (await tools.read({file_path: "copy.txt"})).lines[0].text.split("").join("")`)},
	} {
		results[c.name] = chat.Call(c.call)
	}
	return results
}

func TestAValueIsTypedUsedAndNeverSeen(t *testing.T) {
	t.Parallel()
	dsh := newDSH(t, harness.Options{Profile: harness.Web, Env: []string{harness.RunCode}})
	project := harness.NewProject(t, programs())
	page := dsh.Browse(project, "en")
	chat := page.Start("Set up the payment tests")
	chat.Send(request("API_KEY", "SIGNING_KEY"))
	page.Find(theForm, "<b>checkout</b>")
	page.Reload()
	page.Find(theForm, project.Path(".env"))
	page.Find(".secrets-receipt", "Waiting for API_KEY, SIGNING_KEY")

	page.Type(field("API_KEY"), value[:3])
	page.Find(theForm, "Under 6 characters")
	page.Type(field("API_KEY"), value[3:])
	page.Press(input.Tab)
	page.Eval(`text => {
		const clipboardData = new DataTransfer()
		clipboardData.setData('text', text)
		document.activeElement.dispatchEvent(new ClipboardEvent('paste', {clipboardData, bubbles: true, cancelable: true}))
	}`, strings.ReplaceAll(pem, "\n", "\r\n"))
	page.Find(`[placeholder="4 lines pasted"]`, "")
	page.Shot("secrets-form")
	markup := page.Eval(`() => document.documentElement.outerHTML`)
	page.Press(input.Enter)

	expect.Success(t, chat.Receive()[0], `"status":"provided"`, `"added":2`)
	page.Find(".secrets-receipt", `Saved API_KEY, SIGNING_KEY to \.env`)
	page.Gone(theForm)
	expect.File(t, project, ".env", "API_KEY='"+value+"'\nSIGNING_KEY='"+pem+"'\n")
	if info, err := os.Stat(project.Path(".env")); err != nil || info.Mode().Perm() != 0o600 || project.Git("status", "--short") != "" {
		t.Errorf("the file must be private and out of git: %v, %v", info, err)
	}

	expect.Success(t, chat.Call(harness.Bash("secrets run -- node use.js")), "length 36")
	expect.Success(t, chat.Call(harness.Bash("node --env-file=.env use.js")), "length 36")
	for name, result := range pry(chat) {
		if slices.Contains([]string{"read", "grep", "cat", "encode"}, name) {
			expect.Failure(t, result, "holds secrets")
		} else if expect.Success(t, result); name != "edit" {
			expect.Text(t, result.Text, "[REDACTED:API_KEY]")
		}
	}
	expect.Failure(t, chat.Call(harness.Write("copy.txt", "key [REDACTED:API_KEY]\n")), "would destroy the value")

	chat.Send(harness.Bash("secrets run -- printenv API_KEY"))
	page.Find("[data-approval-key]", "Allow printenv to print the secret API_KEY")
	page.Click("button", "Allow once")
	expect.Success(t, chat.Receive()[0], "[REDACTED:API_KEY]")
	chat.End()

	browser := page.Eval(`async () => JSON.stringify([localStorage, sessionStorage, document.cookie, await indexedDB.databases(), await caches.keys()]) + document.documentElement.outerHTML`)
	if databases := page.Eval(`async () => (await indexedDB.databases()).length`); databases != "0" {
		t.Errorf("the page has %s databases, which this test does not search", databases)
	}
	places := traces(dsh, chat)
	places["browser"] = markup + browser
	expectNoLeak(t, places)
}

func TestTheSameSearchFindsItWithoutThePlugin(t *testing.T) {
	t.Parallel()
	dsh := harness.New(t, harness.Options{Profile: harness.Web, Env: []string{harness.RunCode}})
	project := harness.NewProject(t, programs())
	project.Write(".env", "API_KEY='"+value+"'\n")
	chat := dsh.Start(project)
	for name, result := range pry(chat) {
		if name != "edit" && name != "encode" && leaks(map[string]string{name: result.Text}) == nil {
			t.Errorf("%s did not show the value: %s", name, result.Text)
		}
	}
	chat.End()
	expect.Text(t, strings.Join(leaks(traces(dsh, chat)), " "), "model", "session.jsonl.zstd")
}

func TestCancelAndRefusedValues(t *testing.T) {
	t.Parallel()
	dsh := newDSH(t, harness.Options{Profile: harness.Web})
	project := harness.NewProject(t, nil)
	page := dsh.Browse(project, "zh")
	page.SetDark(true)
	chat := page.Start("配置支付测试")
	chat.Send(request("API_KEY"))
	page.Type(field("API_KEY"), `it's $5\`)
	page.Press(input.Enter)
	page.Find(theForm+" [role=alert]", "API_KEY")
	page.Shot("secrets-form-zh")
	page.Click(theForm+" button", "取消")
	expect.Success(t, chat.Receive()[0], `{"status":"cancelled","reason":"user"}`)
	page.Find(".secrets-receipt", "已取消")
	expect.Failure(t, chat.Call(request("OTHER", "API_KEY")), "already_cancelled")
	expect.NoFile(t, project, ".env")
	chat.End()

	chat.Prompt("Ask again")
	chat.Send(request("API_KEY"))
	page.Type(field("API_KEY"), "password")
	page.Press(input.Enter)
	page.Click(theForm+" button", "仍然保存")
	expect.Success(t, chat.Receive()[0], `"added":1`)
	chat.End()
}

func TestTimeout(t *testing.T) {
	t.Parallel()
	dsh := newDSH(t, harness.Options{Profile: harness.Web, Config: map[string]any{"dsh-secrets": map[string]any{"timeoutMs": 300}}})
	page := dsh.Browse(harness.NewProject(t, nil), "en")
	chat := page.Start("Set up")
	expect.Success(t, chat.Call(request("API_KEY")), `{"status":"cancelled","reason":"timeout"}`)
	page.Find(".secrets-receipt", "Timed out: API_KEY")
	page.Gone(theForm)
	expect.Failure(t, chat.Call(request("API_KEY")), "already_cancelled")
	chat.End()
}

func TestSettingsPage(t *testing.T) {
	t.Parallel()
	dsh := newDSH(t, harness.Options{Profile: harness.Web})
	project := managed(t, dsh, programs())
	dsh.Run(project, "1234", "secrets", "set", "PIN")
	page := dsh.Browse(project, "en")
	chat := page.Start("Hello")
	page.Click("button", "^Settings$")
	page.Click("[role=dialog] button", "^Secrets$")
	page.Find("[data-secret-entry=PIN]", "Too short to redact")
	page.SetDark(true)
	page.Shot("secrets-settings")

	page.Click("[data-secret-entry=PIN] button", "Delete from file")
	page.Click("[data-secret-entry=PIN] button", "Delete PIN")
	page.Gone("[data-secret-entry=PIN]")
	page.Click("[data-secret-entry=API_KEY] button", "Stop managing")
	page.Find("section.secrets", "Nothing is managed")
	expect.File(t, project, ".env", "API_KEY='"+value+"'\n")

	// Until DSH restarts, and whatever becomes of the binary.
	dsh.KillPlugin("secrets")
	expect.Failure(t, chat.Call(harness.Read(".env")), "holds secrets")
	expect.Success(t, chat.Call(harness.Bash("node spill.js")), "[REDACTED:API_KEY]")
	chat.End()
	expectNoLeak(t, traces(dsh, chat))

	chat = dsh.Start(project)
	expect.Success(t, chat.Call(harness.Read(".env")), value)
	chat.End()
}
