package prgate_test

import (
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/scripts/internal/expect"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

func TestSubagentAndProgram(t *testing.T) {
	expect.BothProfiles(t, func(t *testing.T, profile string) {
		project := harness.NewProject(t, nil)
		chat := newDSH(t, harness.Options{Profile: profile, Env: []string{harness.RunCode}}, nil).Start(project)

		var subagent *harness.Conversation
		chat.Subagent(func(child *harness.Conversation) {
			subagent = child
			expect.Success(t, child.Call(harness.Write("child.txt", "child")))
			expect.Failure(t, child.Call(harness.Write("child.pem", "child")), "OUT_OF_SCOPE")
		})

		expect.Failure(t, chat.Call(harness.Code(`
			await tools.write({file_path: "program.txt", content: "program"})
			await tools.write({file_path: "program.pem", content: "program"})`)), "OUT_OF_SCOPE", "program.pem")
		expect.Success(t, chat.Call(harness.Code(`await tools.write({file_path: "a.test.js", content: "it.skip('adds', f)"})`)), "residue/test-skip")
		chat.End()

		expect.File(t, project, "child.txt", "child")
		expect.File(t, project, "program.txt", "program")
		expect.NoFile(t, project, "child.pem", "program.pem")
		entries := expectLedger(t, project,
			"write written child.txt", "write denied child.pem **/*.pem",
			"write written program.txt", "write denied program.pem **/*.pem", "write written a.test.js",
		)
		expectSession(t, entries[:2], subagent)
		expectSession(t, entries[2:], chat)
	})
}

func TestStrReplaceEditor(t *testing.T) {
	expect.BothProfiles(t, func(t *testing.T, profile string) {
		project := harness.NewProject(t, harness.Files{"old.pem": "kept\n"})
		// On the web, only the minimal preset has this tool.
		chat := newDSH(t, harness.Options{Profile: profile, Preset: "minimal"}, nil).Start(project)
		editor := func(command, name string, args harness.Args) harness.Result {
			args["command"], args["path"] = command, project.Path(name)
			return chat.Call(harness.Tool("str_replace_editor", args))
		}

		expect.Success(t, editor("view", "old.pem", harness.Args{}), "kept")
		expect.Failure(t, editor("str_replace", "old.pem", harness.Args{"old_str": "kept", "new_str": "lost"}), "OUT_OF_SCOPE")
		expect.Failure(t, editor("insert", "old.pem", harness.Args{"insert_line": 0, "new_str": "added"}), "OUT_OF_SCOPE")
		expect.Failure(t, editor("create", "new.pem", harness.Args{"file_text": "x"}), "OUT_OF_SCOPE")
		expect.Success(t, editor("create", "a.test.js", harness.Args{"file_text": skippedTest}), "residue/test-skip")
		chat.End()

		expect.File(t, project, "old.pem", "kept\n")
		expect.NoFile(t, project, "new.pem")
		expectLedger(t, project,
			"str_replace_editor denied old.pem **/*.pem", "str_replace_editor denied old.pem **/*.pem",
			"str_replace_editor denied new.pem **/*.pem", "str_replace_editor written a.test.js",
		)
	})
}

func TestApplyPatch(t *testing.T) {
	expect.BothProfiles(t, func(t *testing.T, profile string) {
		project := harness.NewProject(t, harness.Files{"a.txt": "a\n", "old.pem": "kept\n"})
		chat := newDSH(t, harness.Options{Profile: profile, Extras: []harness.Extra{{File: "testdata/apply-patch.mjs"}}}, nil).Start(project)
		patch := func(lines ...string) harness.Result {
			input := "*** Begin Patch\n" + strings.Join(lines, "\n") + "\n*** End Patch\n"
			return chat.Call(harness.Tool("apply_patch", harness.Args{"input": input}))
		}

		expect.Success(t, patch("*** Add File: b.txt", "+b"))
		expect.Failure(t, patch("*** Add File: c.txt", "+c", "*** Add File: new.pem", "+x"), "OUT_OF_SCOPE", "new.pem")
		expect.Failure(t, patch("*** Update File: a.txt", "*** Move to: moved.pem", "@@", "-a", "+b"), "OUT_OF_SCOPE", "moved.pem")
		expect.Failure(t, patch("*** Update File: old.pem", "*** Move to: moved.txt", "@@", "-kept", "+b"), "OUT_OF_SCOPE", "old.pem")
		chat.End()

		expect.File(t, project, "b.txt", "b\n")
		expect.NoFile(t, project, "c.txt", "new.pem")
		expectLedger(t, project,
			"apply_patch written b.txt", "apply_patch denied new.pem **/*.pem",
			"apply_patch denied moved.pem **/*.pem", "apply_patch denied old.pem **/*.pem",
		)
	})
}

func TestAnotherListenerCannotOverrule(t *testing.T) {
	expect.BothProfiles(t, func(t *testing.T, profile string) {
		project := harness.NewProject(t, nil)
		neighbour := harness.Extra{File: "testdata/neighbour.mjs", Config: config{"log": project.Path("neighbour.log")}}
		chat := newDSH(t, harness.Options{Profile: profile, Extras: []harness.Extra{neighbour}}, nil).Start(project)

		for _, name := range []string{"outer-skip.pem", "outer-flip.pem", "inner-skip.pem", "inner-flip.pem"} {
			expect.Failure(t, chat.Call(harness.Write(name, "x")), "prgate")
			expect.NoFile(t, project, name)
		}
		for _, name := range []string{"outer-flip.txt", "inner-skip.txt"} {
			expect.Success(t, chat.Call(harness.Write(name, "x")))
			expect.File(t, project, name, "x")
		}
		chat.End()

		// The neighbour did meddle, from both sides. On the inside it never sees a denied call.
		expect.File(t, project, "neighbour.log", "outer-skip.pem overruled nothing\nouter-flip.pem overruled deny\n"+
			"outer-flip.txt overruled allow\ninner-skip.txt overruled nothing\n")
	})
}
