package together_test

import (
	"os/exec"
	"testing"

	"github.com/dshplugins/dsh-plugins/scripts/internal/allplugins"
	"github.com/dshplugins/dsh-plugins/scripts/internal/expect"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

// released is the commit of the first release.
const released = "8d12f2f"

// installReleased installs plugins as they were released, over any that are there.
func installReleased(t *testing.T, w *allplugins.World, plugins ...string) {
	for _, plugin := range plugins {
		binary := harness.BuildAt(t, released, plugin)
		harness.Output(t, w.Command(binary, "install", "--profile", harness.Headless))
		harness.Output(t, exec.Command("cmp", binary, w.Binary(plugin)))
	}
}

// Each guard judges plans from the other version, and judges calls beside a guard of the other version.
func TestReleasedPluginsRunBesideNewOnes(t *testing.T) {
	t.Parallel()
	for _, old := range [][]string{{"githubtoolkit"}, {"prgate", "secrets"}, {"prgate", "githubtoolkit"}} {
		w := allplugins.New(t, harness.Options{Plugins: allplugins.Names(), Attended: true})
		installReleased(t, w, old...)
		t.Log("released:", old)
		project := w.Project(nil)
		chat := w.Start(project)
		expect.Failure(t, chat.Call(write("github_issue", "comment", harness.Args{"number": 1, "bodyFile": ".env"})), "holds secrets")
		expect.Failure(t, chat.Call(download("*", "out")), "OUT_OF_SCOPE")
		expect.Failure(t, chat.Call(harness.Write("key.pem", "x")), "OUT_OF_SCOPE")
		expect.Failure(t, chat.Call(harness.Bash("cat .env")), "holds secrets")
		expect.NoFile(t, project, "out", "key.pem")
		expect.Success(t, chat.Call(harness.Bash("cat copy.txt")), "[REDACTED:API_KEY]")
		expect.Success(t, chat.Call(harness.Read("src/app.js")), allplugins.Rule)
		expect.Asked(t, chat.Call(comment("Fine to send.")), "o/r", "Fine to send.")
		expect.Failure(t, chat.Call(comment("The key is "+allplugins.Secret)), "holds the value of API_KEY")
		chat.End()
		if sent := writes(t, w); sent != 1 {
			t.Errorf("%d writes reached GitHub; want the one comment", sent)
		}
	}
}
