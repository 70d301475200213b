package hosts_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"github.com/dshplugins/dsh-plugins/scripts/internal/agents"
	"github.com/dshplugins/dsh-plugins/scripts/internal/allplugins"
	"github.com/dshplugins/dsh-plugins/scripts/internal/expect"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

const markup = `Test the <b>checkout</b> <img src=x onerror="document.title='run'"> against the payment sandbox`

func requestSecret(names ...string) harness.Call {
	return harness.Tool("request_secret", harness.Args{
		"names": names, "purpose": markup, "env_file": ".env", "descriptions": harness.Args{names[0]: "In the dashboard, under <i>Developers</i>"},
	})
}

func TestSecretsArriveThroughThePage(t *testing.T) {
	inEach(t, []string{agents.Claude, agents.Codex}, func(t *testing.T, name string) {
		const lines = "first-Zp8Wq3Nv5Xr1\r\nsecond-Kt7M4Jd6Fs1B\r\n"
		agent := agents.New(t, name, agents.Options{Plugins: []string{"secrets"}})
		project := harness.NewProject(t, harness.Files{".gitignore": ".env\n"})
		project.Write(".env", "OLD_KEY=kept-9Lk4TzR8wHn5Yc3J\n")
		chat := agent.Start(project)
		links := make(chan string, 1)
		chat.Respond(func(asked agents.Elicitation) (map[string]any, bool) {
			links <- asked.URL
			return nil, true
		})
		chat.Send(requestSecret("API_KEY", "SIGNING_KEY", "OLD_KEY", "WEBHOOK_SECRET"))
		harness.Eventually(t, "the link", func() bool { return len(links) > 0 })
		link := <-links

		page := harness.Visit(t, link, "en")
		page.Find("#purpose", "<b>checkout</b>")
		if got := page.Eval(`() => [document.querySelectorAll('b, i, img').length, location.hash, document.title].join()`); got != "0,,Secrets needed" {
			t.Errorf("the model's markup became elements, or the ticket stayed in the address: %s", got)
		}
		page.Reload()
		page.Find("#purpose", "checkout")
		page.Type("#value-API_KEY", "  ")
		page.Find("#value-SIGNING_KEY", "")
		page.Eval(`text => {
			const clipboardData = new DataTransfer()
			clipboardData.setData('text', text)
			document.querySelector('#value-SIGNING_KEY').dispatchEvent(new ClipboardEvent('paste', { clipboardData, cancelable: true }))
		}`, lines)
		page.Type("#value-WEBHOOK_SECRET", "half-typed")
		page.Click("#skip-WEBHOOK_SECRET", "")
		page.Click("#save", "")
		page.Find("#error", "API_KEY needs a value")
		page.Type("#value-API_KEY", "sample")
		page.Find(".weak", "plain word")
		page.Shot("page-" + name)
		if err := page.Rod.SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: 390, Height: 844, DeviceScaleFactor: 1}); err != nil {
			t.Fatal(err)
		}
		page.Shot("page-narrow-" + name)
		if page.Eval(`() => document.documentElement.scrollWidth > innerWidth`) != "false" {
			t.Error("the page is wider than a phone")
		}
		page.Type("#value-API_KEY", strings.TrimPrefix(allplugins.Secret, "sample")+" ")
		page.Click("#save", "")
		page.Find("#end", "Saved API_KEY, SIGNING_KEY, OLD_KEY to")
		page.Shot("page-saved-" + name)

		expect.Success(t, chat.Receive()[0], `"status":"provided"`, `"skipped":["WEBHOOK_SECRET"]`)
		stored := agent.Run(project, "", "secrets", "run", "--", "sh", "-c", `printf '%s|' "$API_KEY" "$SIGNING_KEY" "$OLD_KEY" "$WEBHOOK_SECRET" > got.txt`)
		expect.File(t, project, "got.txt", allplugins.Secret+"|"+strings.ReplaceAll(lines, "\r", "")+"|kept-9Lk4TzR8wHn5Yc3J||"+stored)

		chat.Respond(func(agents.Elicitation) (map[string]any, bool) { return nil, false })
		expect.Success(t, chat.Call(requestSecret("OTHER_KEY")), `{"status":"cancelled","reason":"user"}`)
		chat.End()
		chat.Close()

		_, ticket, _ := strings.Cut(link, "#")
		if sent := agent.Sent(); strings.Contains(sent, ticket) || strings.Contains(sent, allplugins.Secret) {
			t.Error("the model was sent the link or the value")
		}
		_ = filepath.WalkDir(filepath.Dir(agent.Home), func(path string, entry fs.DirEntry, _ error) error {
			if entry.Type().IsRegular() {
				if data, _ := os.ReadFile(path); strings.Contains(string(data), ticket) {
					t.Errorf("the link is in %s", path)
				}
			}
			return nil
		})
	})
}

// With full access Codex shows no link, so the browser is started. This one only notes its argument.
func TestSecretsUseTheBrowserOrTheTerminal(t *testing.T) {
	t.Parallel()
	dir := harness.Scratch(t)
	browser, noted := filepath.Join(dir, "browser"), filepath.Join(dir, "link")
	agent := agents.New(t, agents.Codex, agents.Options{Plugins: []string{"secrets"}, Access: agents.Full, Env: []string{"BROWSER=" + browser}})
	project := harness.NewProject(t, nil)
	chat := agent.Start(project)
	expect.Text(t, chat.Call(requestSecret("API_KEY")).Text, "no_agent", "set API_KEY --file")

	if err := os.WriteFile(browser, []byte("#!/bin/sh\nprintf %s \"$1\" > "+noted+"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	chat.Send(requestSecret("API_KEY"))
	var link []byte
	harness.Eventually(t, "the browser", func() bool { link, _ = os.ReadFile(noted); return len(link) > 0 })
	page := harness.Visit(t, string(link), "en")
	page.Find("#purpose", "checkout")
	harness.Visit(t, string(link), "en").Find("#end", "already opened")
	page.Click("#cancel", "")
	expect.Text(t, chat.Receive()[0].Text, `{"status":"cancelled","reason":"user"}`)
	chat.End()
	expect.NoFile(t, project, ".env")
}
