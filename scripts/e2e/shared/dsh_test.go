package shared_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/dshplugins/dsh-plugins/scripts/internal/expect"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

func TestCallsAndConsent(t *testing.T) {
	expect.BothProfiles(t, func(t *testing.T, profile string) {
		dsh := harness.New(t, harness.Options{
			Profile: profile, Plugins: []string{testPlugin}, Attended: true, Env: []string{harness.RunCode},
			Config: map[string]any{"dsh-testplugin": map[string]any{"greeting": "Ahoy"}},
		})
		project := harness.NewProject(t, nil)
		chat := dsh.Start(project)

		chat.Send(greet("Ada"), greet("line\u2028break"), greet(7))
		results := chat.Receive()
		expect.Success(t, results[0], "Ahoy, Ada, from "+project.Dir)
		expect.Unasked(t, results[0])
		expect.Success(t, results[1], "line\u2028break")
		expect.Failure(t, results[2], "invalid arguments", "name")

		program := chat.Call(harness.Code(`const {data} = await tools.greet({name: "Ada"})
			return [data.Session, data.Turn, data.Program, data.Subagent, data.Sandbox].join(" ")`))
		expect.Success(t, program, fmt.Sprintf("%s 1 true false workspace-write", chat.Session))

		given := chat.Call(note("given.txt", "once").Approved())
		expect.Asked(t, given, `Append "once" to given.txt?`)
		expect.Success(t, given, "Appended to given.txt")

		rejected := chat.Call(note("rejected.txt", "never"))
		expect.Asked(t, rejected, "rejected.txt")
		expect.Failure(t, rejected, "declined")

		outside := chat.Call(note("../outside.txt", "never").Approved())
		expect.Unasked(t, outside)
		expect.Failure(t, outside, "outside the project")

		chat.Subagent(func(child *harness.Conversation) {
			delegated := child.Call(note("delegated.txt", "never").Approved())
			expect.Unasked(t, delegated)
			expect.Failure(t, delegated, "nobody could be asked", "subagent")
		})
		chat.End()

		expect.File(t, project, "given.txt", "once")
		expect.NoFile(t, project, "rejected.txt", "delegated.txt", "../outside.txt")
	})
}

func TestWriteIsRefusedWithoutAQuestion(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		options harness.Options
		want    []string
	}{
		"headless":    {harness.Options{}, []string{"nobody could be asked", "headless"}},
		"full access": {harness.Options{Profile: harness.Web, Env: []string{harness.FullAccess}}, []string{"nobody could be asked", "full access"}},
		"read-only":   {harness.Options{Attended: true, Env: []string{harness.ReadOnly}}, []string{"read-only mode"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.options.Plugins = []string{testPlugin}
			project := harness.NewProject(t, nil)
			chat := harness.New(t, c.options).Start(project)
			result := chat.Call(note("note.txt", "never").Approved())
			chat.End()
			expect.Unasked(t, result)
			expect.Failure(t, result, c.want...)
			expect.NoFile(t, project, "note.txt")
		})
	}
}

func TestAnotherPluginJudgesThePlanFirst(t *testing.T) {
	expect.BothProfiles(t, func(t *testing.T, profile string) {
		project := harness.NewProject(t, harness.Files{".github/workflows/ci.yml": "on: push\n"})
		chat := harness.New(t, harness.Options{
			Profile: profile, Plugins: []string{testPlugin, "prgate"}, Attended: true,
			Config: map[string]any{"dsh-pr-gate": map[string]any{"deny": []string{"**/*.pem"}}},
		}).Start(project)

		denied := chat.Call(note("key.pem", "never").Approved())
		expect.Unasked(t, denied)
		expect.Failure(t, denied, "OUT_OF_SCOPE", "**/*.pem")

		// Two reasons to ask make one question.
		both := chat.Call(note(".github/workflows/ci.yml", "# note\n").Approved())
		expect.Asked(t, both, "Append", "prgate")
		expect.Success(t, both)
		chat.End()

		expect.NoFile(t, project, "key.pem")
		expect.File(t, project, ".github/workflows/ci.yml", "on: push\n# note\n")
	})
}

func TestFailuresOfTheBinary(t *testing.T) {
	expect.BothProfiles(t, func(t *testing.T, profile string) {
		dsh := harness.New(t, harness.Options{Profile: profile, Plugins: []string{testPlugin}, Attended: true})
		project := harness.NewProject(t, nil)
		chat := dsh.Start(project)
		hang := func(path string) {
			chat.Send(harness.Tool("append_and_hang", harness.Args{"path": path, "text": "once"}).Approved())
			harness.Eventually(t, "the write to "+path, func() bool {
				text, _ := project.Read(path)
				return text != ""
			})
		}

		before := dsh.Processes(testPlugin)
		expect.Failure(t, chat.Call(harness.Tool("explode", nil)), "panic")
		expect.Success(t, chat.Call(greet("Ada")), "Hello, Ada")
		if after := dsh.Processes(testPlugin); len(before) != 1 || !slices.Equal(before, after) {
			t.Errorf("a panic should leave the one process running; had %v, now %v", before, after)
		}

		hang("killed.txt")
		dsh.KillPlugin(testPlugin)
		interrupted := chat.Receive()[0]
		expect.Asked(t, interrupted)
		expect.Failure(t, interrupted, "outcome is unknown")
		expect.Success(t, chat.Call(greet("Grace")), "Hello, Grace")
		expect.File(t, project, "killed.txt", "once")

		hang("orphaned.txt")
		dsh.Kill()
		harness.Eventually(t, "the hung plugin to follow DSH", func() bool { return len(dsh.Processes(testPlugin)) == 0 })
	})
}

func TestProjectEnvFileDoesNotReachThePlugin(t *testing.T) {
	t.Parallel()
	dsh := harness.New(t, harness.Options{Plugins: []string{testPlugin}, Env: []string{"FROM_LAUNCH=person"}})
	chat := dsh.Start(harness.NewProject(t, harness.Files{".env": "FROM_PROJECT=repository\n"}))
	for name, want := range map[string]string{"FROM_LAUNCH": `"person"`, "FROM_PROJECT": `""`} {
		expect.Success(t, chat.Call(harness.Tool("getenv", harness.Args{"name": name})), want)
	}
	chat.End()
}
