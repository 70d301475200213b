package prgate_test

import (
	"os"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/scripts/internal/expect"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

func TestBadConfig(t *testing.T) {
	expect.BothProfiles(t, func(t *testing.T, profile string) {
		dsh := newDSH(t, harness.Options{Profile: profile}, config{"residueMode": "loud"})
		expectFailsClosed(t, dsh, "residueMode", "loud", "warn", "block")
	})
}

func TestBinaryMissing(t *testing.T) {
	expect.BothProfiles(t, func(t *testing.T, profile string) {
		dsh := newDSH(t, harness.Options{Profile: profile}, nil)
		if err := os.Remove(dsh.Binary("prgate")); err != nil {
			t.Fatal(err)
		}
		expectFailsClosed(t, dsh, "could not start")
	})
}

// expectFailsClosed checks that DSH lives, that reads work, and that the person once and the model each time are told the cause.
func expectFailsClosed(t *testing.T, dsh *harness.DSH, cause ...string) {
	t.Helper()
	project := harness.NewProject(t, harness.Files{"a.txt": "kept\n"})
	chat := dsh.Start(project)
	expect.Success(t, chat.Call(harness.Read("a.txt")), "kept")
	expect.Failure(t, chat.Call(harness.Edit("a.txt", "kept", "lost")), cause...)
	expect.Failure(t, chat.Call(harness.Write("b.txt", "x")), cause...)
	expect.Failure(t, chat.Call(harness.Bash("touch b.txt")), cause...)
	chat.End()

	expect.File(t, project, "a.txt", "kept\n")
	expect.NoFile(t, project, "b.txt")
	var messages []string
	for line := range strings.Lines(dsh.Stderr()) {
		if strings.Contains(line, "prgate") {
			messages = append(messages, line)
		}
	}
	if len(messages) != 1 {
		t.Fatalf("want one message from prgate on stderr, got:\n%s", dsh.Stderr())
	}
	expect.Text(t, messages[0], cause...)
}

func TestBinaryKilledAndNoProcessLeft(t *testing.T) {
	expect.BothProfiles(t, func(t *testing.T, profile string) {
		dsh := newDSH(t, harness.Options{Profile: profile}, nil)
		project := harness.NewProject(t, nil)
		chat := dsh.Start(project)

		expect.Success(t, chat.Call(harness.Write("before.txt", "x")))
		dsh.KillPlugin("prgate")
		expect.Failure(t, chat.Call(harness.Write("key.pem", "x")), "OUT_OF_SCOPE", "**/*.pem")
		dsh.KillPlugin("prgate")
		expect.Success(t, chat.Call(harness.Write("after.txt", "x")))
		expectLedger(t, project, "write written before.txt", "write denied key.pem **/*.pem", "write written after.txt")

		expectProcesses(t, dsh, 1)
		chat.End()
		dsh.Stop()
		expectProcesses(t, dsh, 0)

		dsh.Start(project)
		expectProcesses(t, dsh, 1)
		dsh.Kill()
		harness.Eventually(t, "prgate to follow DSH", func() bool { return len(dsh.Processes("prgate")) == 0 })
	})
}

func expectProcesses(t *testing.T, dsh *harness.DSH, want int) {
	t.Helper()
	if got := dsh.Processes("prgate"); len(got) != want {
		t.Errorf("want %d prgate processes, got %v", want, got)
	}
}
