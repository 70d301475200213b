package agentext_test

import (
	"testing"

	"github.com/dshplugins/dsh-plugins/scripts/internal/expect"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

func TestTheFirstWriteWaitsForItsRule(t *testing.T) {
	t.Parallel()
	project := harness.NewProject(t, harness.Files{".dsh/rules/web.md": rule("*.css", "Use the theme."), ".dsh/rules/go.md": rule("*.go", "Run gofmt.")})
	chat := newDSH(t, harness.Headless, harness.RunCode).Start(project)
	writes := []harness.Call{harness.Write("a.css", "a {}\n"), harness.Write("b.css", "b {}\n"), harness.Write("c.txt", "c\n")}
	chat.Send(writes...)
	results := chat.Receive()
	expect.Failure(t, results[0], "Use the theme.", "send it again")
	expect.Failure(t, results[1], "earlier write of this step")
	expect.Success(t, results[2])
	expect.NoFile(t, project, "a.css", "b.css")

	chat.Send(writes[:2]...)
	for _, result := range chat.Receive() {
		expect.Success(t, result)
	}
	sent(t, chat, "Use the theme.", 1)
	sent(t, chat, "Check each such write", 0)

	expect.Success(t, chat.Call(harness.Code(`await tools.write({file_path: "main.go", content: "package main"})`)), "Run gofmt.", "Check each such write")
	chat.End()
}

func TestARuleIsNotLostToAnotherDenial(t *testing.T) {
	t.Parallel()
	dsh := harness.New(t, harness.Options{Plugins: []string{"agentext", "secrets"}})
	chat := dsh.Start(harness.NewProject(t, harness.Files{".dsh/rules/all.md": rule(".env", "Sort the names."), ".env": dotenv}))
	chat.Call(harness.Write(".env", "A=1\n"))
	sent(t, chat, "Sort the names.", 1)
	expect.Failure(t, chat.Call(harness.Write(".env", "A=1\n")))
	sent(t, chat, "Sort the names.", 1)
	chat.End()
}

func TestRulesFollowALastingShell(t *testing.T) {
	t.Parallel()
	project := harness.NewProject(t, harness.Files{
		"a.ts": "", "apps/a.ts": "", "apps/web/a.ts": "", "apps/web/.dsh/rules/web.md": rule("*.ts", "In the package."), ".dsh/rules/apps.md": rule("apps/*.ts", "In apps."),
	})
	chat := harness.New(t, harness.Options{Profile: harness.Web, Preset: harness.LastingShell, Plugins: []string{"agentext"}}).Start(project)
	for _, command := range []string{"(cd apps && ls)", "cat > notes.md <<'E'\ncd apps\nE", "cat a.ts", "cd apps"} {
		chat.Call(harness.Bash(command))
	}
	sent(t, chat, "In apps.", 0)
	chat.Call(harness.Bash("cat a.ts"))
	sent(t, chat, "In apps.", 1)
	chat.Call(harness.Bash("cat web/a.ts"))
	sent(t, chat, "In the package.", 1)
	chat.End()
}
