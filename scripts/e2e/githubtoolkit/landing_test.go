package githubtoolkit_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/dshplugins/dsh-plugins/scripts/internal/expect"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/plugintest"
)

// onKeys has the guards decide so about a plan that writes a .pem file.
func (w *world) onKeys(decision plugin.Decision) {
	w.Guard = func(e plugin.Effects) plugin.Verdict {
		if at := slices.IndexFunc(e.Writes, func(path string) bool { return filepath.Ext(path) == ".pem" }); at >= 0 {
			return plugin.Verdict{Decision: decision, Reason: "a key: " + e.Writes[at]}
		}
		return plugin.Verdict{Decision: plugin.Allow}
	}
}

func TestGuardsJudgeEveryFileOfAClone(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	source := harness.NewProject(t, harness.Files{"a.txt": "a\n"})
	source.Git("branch", "plain")
	commit := func(name string) {
		source.Write(name, "key\n")
		source.Git("add", "--all")
		source.Git("commit", "--message=Add")
	}
	commit("certs/naïve key.pem")
	w.repo.GitDir = source.Path(".git")
	w.onKeys(plugin.Deny)
	w.refusedUnasked(repoTool, args{"action": "clone"}, "r/certs/naïve key.pem")
	w.refusedUnasked(repoTool, args{"action": "create", "fork": true, "clone": true, "confirm": true}, "r/certs/naïve key.pem")
	w.ok(repoTool, args{"action": "clone", "branch": "plain", "dir": "plain"})
	w.gitGives("", "-C", "plain", "status", "--porcelain")

	w.whenJudged(func(plugin.Effects) { commit("late.pem") })
	w.fails(repoTool, args{"action": "clone"}, `gained the file "late.pem"`)
	expect.NoFile(t, w.project, "r")

	w.onKeys(plugin.Ask)
	w.ok(repoTool, args{"action": "clone"})
	w.asked("Clone o/r (public)", "a key")
	expect.File(t, w.project, "r/late.pem", "key\n")
	w.gitGives("3", "-C", "r", "rev-list", "--count", "HEAD")
}

func TestACloneFillsAnEmptyFolderAndMayBeEmptyItself(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	w.repo.GitDir, w.Caller.Dir = w.project.Path(".git"), t.TempDir()
	w.ok(repoTool, args{"action": "clone", "repo": "o/r", "dir": "."})
	expect.Text(t, readFile(t, filepath.Join(w.Caller.Dir, "README.md")), "hello")

	w.repo.GitDir = filepath.Join(t.TempDir(), "bare")
	w.project.Git("init", "--bare", w.repo.GitDir)
	w.ok(repoTool, args{"action": "clone", "repo": "o/r"})
	if _, err := os.Stat(filepath.Join(w.Caller.Dir, "r", ".git")); err != nil {
		t.Error(err)
	}
}

func TestAWritePolicyDoesNotStopACheckout(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	_, push := w.servePull()
	w.Answer = plugintest.Nobody
	push("server.pem")
	w.onKeys(plugin.Deny)
	w.ok(prTool, read7("checkout", nil))
	w.gitGives("server.pem", "ls-files", "*.pem")
}
