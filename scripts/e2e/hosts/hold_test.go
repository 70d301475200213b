package hosts_test

import (
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/scripts/internal/agents"
	"github.com/dshplugins/dsh-plugins/scripts/internal/expect"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

func TestAFirstWriteIsHeldForItsRule(t *testing.T) {
	inEach(t, agents.Names(), func(t *testing.T, name string) {
		project := harness.NewProject(t, harness.Files{".cursor/rules/web.mdc": "---\nglobs: *.css\n---\nUse the theme.\n"})
		chat := agents.NewHost(t, name, agents.Options{Plugins: []string{"agentext"}}).Start(project)
		write := harness.Write("a.css", "a {}\n")
		expect.Text(t, chat.Call(write).Text, "Use the theme.", "send it again")
		expect.NoFile(t, project, "a.css")
		expect.Success(t, chat.Call(write))
		if times := strings.Count(chat.Context(), "Use the theme."); times != 1 {
			t.Errorf("the model has the rule %d times", times)
		}
		chat.End()
	})
}

func TestAShellCommandFiresRules(t *testing.T) {
	commands := [][2]string{ // a folder that has a rule, and a command that touches a file there
		{"read", "sed -n 1,80p read/a.ts"}, {"failed", "cat failed/a.ts; exit 3"}, {"edited", "sed -i s/a/b/ edited/a.ts"},
		{"made", "echo x > made/new.ts"}, {"entered", "cd entered && cat a.ts"},
	}
	files := harness.Files{}
	for _, c := range commands {
		files[c[0]+"/a.ts"], files[".dsh/rules/"+c[0]+".md"] = "a\n", "---\npaths: ['"+c[0]+"/*.ts']\n---\nRule of "+c[0]+".\n"
	}
	inEach(t, agents.Names(), func(t *testing.T, name string) {
		project := harness.NewProject(t, files)
		chat := agents.NewHost(t, name, agents.Options{Plugins: []string{"agentext"}}).Start(project)
		chat.Call(harness.Bash("ls */a.ts"))
		for _, c := range commands {
			rule := "Rule of " + c[0]
			before := strings.Count(chat.Context(), rule)
			chat.Call(harness.Bash(c[1]))
			if after := strings.Count(chat.Context(), rule); before != 0 || after != 1 {
				t.Errorf("%s: the model had the rule %d times before, and %d after", c[1], before, after)
			}
		}
		expect.File(t, project, "edited/a.ts", "b\n")
		if times := strings.Count(chat.Context(), "Check each such write"); times != 2 {
			t.Errorf("the model was told %d times to check a write, want 2", times)
		}
		chat.End()
	})
}
