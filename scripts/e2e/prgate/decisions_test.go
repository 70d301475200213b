package prgate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/scripts/internal/expect"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

func TestAllowDenyAndWarn(t *testing.T) {
	expect.BothProfiles(t, func(t *testing.T, profile string) {
		dsh := newDSH(t, harness.Options{Profile: profile}, nil)
		project := harness.NewProject(t, harness.Files{"old.pem": "kept\n"})
		chat := dsh.Start(project)

		allowed := chat.Call(harness.Write("src/a.js", "const a = 1\n"))
		expect.Success(t, allowed)
		if strings.Contains(allowed.All(), "prgate") {
			t.Errorf("a clean write should pass in silence, but the model read:\n%s", allowed.All())
		}
		expect.Success(t, chat.Call(harness.Edit("src/a.js", "1", "2")))
		expect.Failure(t, chat.Call(harness.Edit("src/a.js", "absent", "3"))) // allowed, but never written

		expect.Failure(t, chat.Call(harness.Write("src/../key.pem", "x")), "OUT_OF_SCOPE", "key.pem", "**/*.pem", "ask the person")
		expect.Success(t, chat.Call(harness.Read("old.pem")), "kept")
		expect.Failure(t, chat.Call(harness.Edit("old.pem", "kept", "lost")), "OUT_OF_SCOPE")
		expect.Failure(t, chat.Call(harness.Write(ledgerPath, "")), "OUT_OF_SCOPE", "ledger")

		expect.Success(t, chat.Call(harness.Write("a.test.js", skippedTest)), "a.test.js:2", "residue/test-skip")
		chat.End()

		expect.File(t, project, "src/a.js", "const a = 2\n")
		expect.File(t, project, "old.pem", "kept\n")
		expect.File(t, project, "a.test.js", skippedTest)
		if got, want := project.Git("status", "--porcelain", "--untracked-files=all"), "?? a.test.js\n?? src/a.js\n"; got != want {
			t.Errorf("git status shows:\n%swant only the agent's files:\n%s", got, want)
		}

		entries := expectLedger(t, project,
			"write written src/a.js",
			"edit written src/a.js",
			"write denied key.pem **/*.pem",
			"edit denied old.pem **/*.pem",
			"write denied "+ledgerPath+" (ledger)",
			"write written a.test.js",
		)
		if e := entries[1]; e.ContentSha256 != sum("2") || e.FileSha256 != sum("const a = 2\n") {
			t.Errorf("an edit should record the hashes of its fragment and of the whole file, got %+v", e)
		}
		if got := entries[5].ResidueKinds; !slices.Equal(got, []string{"residue/test-skip"}) {
			t.Errorf("residueKinds is %q", got)
		}
		expectSession(t, entries, chat)

		// The command line reads the same row and the same ledger.
		check := dsh.Command(dsh.Binary("prgate"), "check", "--profile", profile, "key.pem")
		check.Dir = project.Dir
		out, err := check.CombinedOutput()
		if check.ProcessState.ExitCode() != 1 {
			t.Errorf("check should exit 1, got %v:\n%s", err, out)
		}
		expect.Text(t, string(out), "**/*.pem")
		log := dsh.Command(dsh.Binary("prgate"), "log", "--profile", profile)
		log.Dir = project.Dir
		expect.Text(t, harness.Output(t, log), "src/a.js", "old.pem")
	})
}

func TestBlock(t *testing.T) {
	expect.BothProfiles(t, func(t *testing.T, profile string) {
		project := harness.NewProject(t, harness.Files{"old.test.js": skippedTest})
		chat := newDSH(t, harness.Options{Profile: profile}, config{"residueMode": "block"}).Start(project)

		expect.Failure(t, chat.Call(harness.Write("new.test.js", skippedTest)), "new.test.js:2", "residue/test-skip")
		expect.NoFile(t, project, "new.test.js")

		// Residue that was there before is not the agent's.
		chat.Call(harness.Read("old.test.js"))
		expect.Success(t, chat.Call(harness.Write("old.test.js", skippedTest+"// more\n")))
		chat.End()
		expectLedger(t, project, "write denied new.test.js (residue)", "write written old.test.js")
	})
}

func TestTwoProjectsAtOnce(t *testing.T) {
	expect.BothProfiles(t, func(t *testing.T, profile string) {
		policy := func(deny string) harness.Files {
			return harness.Files{"agent-pr-gate.yaml": "policies:\n  default:\n    deny: [" + deny + "]\n"}
		}
		dsh := newDSH(t, harness.Options{Profile: profile}, config{})
		left, right := harness.NewProject(t, policy("a.txt")), harness.NewProject(t, policy("b.txt"))
		inLeft, inRight := dsh.Start(left), dsh.Start(right)

		inLeft.Send(harness.Write("a.txt", "left"), harness.Write("b.txt", "left"))
		inRight.Send(harness.Write("a.txt", "right"), harness.Write("b.txt", "right"))
		expect.Failure(t, inLeft.Receive()[0], "OUT_OF_SCOPE", "agent-pr-gate.yaml")
		expect.Failure(t, inRight.Receive()[1], "OUT_OF_SCOPE", "agent-pr-gate.yaml")
		expect.NoFile(t, left, "a.txt")
		expect.File(t, left, "b.txt", "left")
		expect.File(t, right, "a.txt", "right")
		expect.NoFile(t, right, "b.txt")

		// The person's edit applies at once, and to that project alone.
		left.Write("agent-pr-gate.yaml", policy("c.txt")["agent-pr-gate.yaml"])
		expect.Failure(t, inLeft.Call(harness.Write("c.txt", "left")), "OUT_OF_SCOPE")
		expect.Success(t, inRight.Call(harness.Write("c.txt", "right")))
		inLeft.End()
		inRight.End()

		expectSession(t, expectLedger(t, left, "write denied a.txt a.txt", "write written b.txt", "write denied c.txt c.txt"), inLeft)
		expectSession(t, expectLedger(t, right, "write written a.txt", "write denied b.txt b.txt", "write written c.txt"), inRight)
	})
}

func expectSession(t *testing.T, entries []entry, chat *harness.Conversation) {
	t.Helper()
	for _, e := range entries {
		if e.Session == "" || e.Session != chat.Session {
			t.Errorf("the entry for %s has session %q, want %q", e.Path, e.Session, chat.Session)
		}
	}
}
