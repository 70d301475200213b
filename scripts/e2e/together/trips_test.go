package together_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/scripts/internal/allplugins"
	"github.com/dshplugins/dsh-plugins/scripts/internal/expect"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

// tap copies what each plugin is sent to a file. The function that it returns counts the
// messages since its last call, by plugin and the methods that they carry.
func tap(t *testing.T, w *allplugins.World) func() map[string]int {
	dir, counted := harness.Scratch(t), map[string]int{}
	for _, plugin := range allplugins.Names() {
		binary, log := w.Binary(plugin), filepath.Join(dir, plugin)
		// The line is logged before it is passed on, so a request that has been answered is in the file.
		script := fmt.Sprintf(`#!/bin/sh
while IFS= read -r line; do printf '%%s\n' "$line" >>'%s'; printf '%%s\n' "$line"; done | '%s.real' "$@"
`, log, binary)
		if err := errors.Join(os.Rename(binary, binary+".real"), os.WriteFile(binary, []byte(script), 0o755)); err != nil {
			t.Fatal(err)
		}
	}
	return func() map[string]int {
		trips := map[string]int{}
		for _, plugin := range allplugins.Names() {
			log, err := os.ReadFile(filepath.Join(dir, plugin))
			if err != nil {
				t.Fatal(err)
			}
			for line := range strings.Lines(string(log[counted[plugin]:])) {
				var message struct {
					Method string
					Params struct{ Requests []struct{ Method string } }
				}
				if !strings.HasSuffix(line, "\n") {
					break // it is being written
				} else if err := json.Unmarshal([]byte(line), &message); err != nil {
					t.Fatal(err)
				}
				counted[plugin] += len(line)
				for _, request := range message.Params.Requests {
					message.Method += " " + request.Method
				}
				if message.Method != "dsh/revision" && message.Method != "ping" { // these go by the clock
					trips[plugin+" "+message.Method]++
				}
			}
		}
		return trips
	}
}

func TestTripsOfTenCalls(t *testing.T) {
	t.Parallel()
	w := allplugins.New(t, harness.Options{Plugins: allplugins.Names()})
	project := w.Project(nil)
	trips := tap(t, w)
	chat := w.Start(project)
	w.Work(chat, 0) // sends the project's one rule
	check := func(round int, want map[string]int) {
		t.Helper()
		trips()
		w.Work(chat, round)
		if got := trips(); !maps.Equal(got, want) {
			t.Errorf("round %d made the trips\n%v\nwant\n%v", round, got, want)
		}
	}
	want := map[string]int{
		"secrets dsh/before": 10, "secrets dsh/redact": 9, "secrets dsh/batch dsh/after dsh/redact": 2,
		"prgate dsh/before": 5, "prgate dsh/batch dsh/after": 5,
	}
	check(1, want)

	t.Log("a rule that waits for its file brings agentext back")
	project.Write(".dsh/rules/css.md", "---\npaths: ['*.css']\n---\nNo floats.\n")
	want["agentext dsh/before"], want["agentext dsh/event"] = 3, 9
	check(2, want)
	expect.Failure(t, chat.Call(harness.Write("a.css", "a {}\n")), "No floats.")
	chat.End()
}

// Each change comes while agentext is in a lull, and must still bring its rule at the next call.
func TestNoRuleIsMissedInALull(t *testing.T) {
	t.Parallel()
	w := allplugins.New(t, harness.Options{Plugins: allplugins.Names()})
	const forAll = "---\npaths: ['**']\n---\n"
	project := w.Project(harness.Files{
		"lib/a.js": "", "linked/a.js": "", "linked/.dsh/rules/r.md": forAll + "Behind a link.\n", "deep/a.js": "", "deep/.dsh/rules/r.md": forAll + "In a package.\n",
	})
	if err := os.Symlink("linked/a.js", project.Path("link.js")); err != nil {
		t.Fatal(err)
	}
	trips := tap(t, w)
	chat := w.Start(project)
	for _, c := range []struct{ file, text, read, want string }{
		{read: "deep/a.js", want: "In a package."},
		{read: "link.js", want: "Behind a link."},
		{"lib/.dsh/rules/r.md", forAll + "A new package.\n", "lib/a.js", "A new package."},
		{".dsh/rules/new.md", forAll + "A new rule.\n", "copy.txt", "A new rule."},
		{".dsh/rules/src.md", forAll + "An edited rule.\n", "copy.txt", "An edited rule."},
		{".agents/rules/first.md", forAll + "A new folder.\n", "copy.txt", "A new folder."},
	} {
		harness.Eventually(t, "a lull", func() bool {
			trips()
			chat.Call(harness.Read("src/app.js"))
			return trips()["agentext dsh/event"] == 0
		})
		if c.file != "" {
			project.Write(c.file, c.text)
		}
		expect.Success(t, chat.Call(harness.Read(c.read)), c.want)
	}
	chat.End()
}

// A lull covers shell commands, but not one that reaches a package with rules of its own.
func TestNoShellCommandIsMissedInALull(t *testing.T) {
	t.Parallel()
	w := allplugins.New(t, harness.Options{Profile: harness.Web, Plugins: allplugins.Names()})
	trips := tap(t, w)
	var projects []*harness.Project
	commands := []string{"cat 'apps/web/a.js'", "cd apps && head web/a.js", "cat apps/*/a.js", "cd apps/web; echo x > new.js"}
	for range commands {
		projects = append(projects, harness.NewProject(t, harness.Files{
			"src/app.js": "", "copy.txt": "", "apps/web/a.js": "", "apps/web/.dsh/rules/r.md": "---\npaths: ['**']\n---\nIn a package.\n",
		}))
	}
	for i, command := range commands {
		chat := w.Start(projects[i])
		harness.Eventually(t, "a lull", func() bool {
			trips()
			chat.Call(harness.Bash("cd src && sed 's/.*/&/' app.js ../copy.txt 2>/dev/null"))
			return trips()["agentext dsh/event"] == 0
		})
		expect.Success(t, chat.Call(harness.Bash(command)), "In a package.")
		chat.End()
	}
}
