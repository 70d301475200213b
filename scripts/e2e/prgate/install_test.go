package prgate_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/dshplugins/dsh-plugins/scripts/internal/expect"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

func TestInstallUpgradeUninstall(t *testing.T) {
	expect.BothProfiles(t, func(t *testing.T, profile string) {
		dsh := harness.New(t, harness.Options{Profile: profile})
		run := func(binary string, args ...string) string { return harness.Output(t, dsh.Command(binary, args...)) }
		project := harness.NewProject(t, harness.Files{"agent-pr-gate.yaml": "policies:\n  default:\n    deny: [key.pem]\n"})
		write := func() harness.Result {
			chat := dsh.Start(project)
			defer dsh.Stop()
			defer chat.End()
			return chat.Call(harness.Write("key.pem", "x"))
		}

		printed := dsh.Install("prgate")
		installed := dsh.Binary("prgate")
		expect.Text(t, printed, installed)

		run(buildVersion(t, "v9.8.7"), "install", "--profile", profile)
		expect.Text(t, run(installed, "--version"), "9.8.7")
		expect.Failure(t, write(), "OUT_OF_SCOPE")

		run(installed, "uninstall", "--profile", profile)
		if _, err := os.Stat(installed); !os.IsNotExist(err) {
			t.Errorf("the binary is still there after uninstall: %v", err)
		}
		expect.Success(t, write())
		expectLedger(t, project, "write denied key.pem key.pem")
	})
}

func buildVersion(t *testing.T, version string) string {
	t.Helper()
	binary := filepath.Join(harness.Scratch(t), "prgate")
	stamp := "-X github.com/dshplugins/dsh-plugins/shared/plugin.version=" + version
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w "+stamp, "-o", binary, "./prgate")
	cmd.Dir, cmd.Env = harness.Root(t), append(os.Environ(), "CGO_ENABLED=0")
	harness.Output(t, cmd)
	return binary
}
