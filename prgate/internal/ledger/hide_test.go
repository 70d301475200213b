package ledger

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

func git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	home := t.TempDir()
	cmd := exec.Command("git", append([]string{"-c", "user.name=T", "-c", "user.email=t@example.invalid", "-c", "protocol.file.allow=always"}, args...)...)
	cmd.Dir = dir
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(s string) bool { return strings.HasPrefix(s, "GIT_") }),
		"HOME="+home, "XDG_CONFIG_HOME="+home, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func repository(t testing.TB) string {
	dir := t.TempDir()
	git(t, dir, "init")
	git(t, dir, "commit", "--allow-empty", "-m", "start")
	return dir
}

func expectUntracked(t *testing.T, dir string, paths ...string) {
	t.Helper()
	var want strings.Builder
	for _, path := range paths {
		want.WriteString("?? " + path + "\x00")
	}
	if got := git(t, dir, "status", "--porcelain", "-z", "-uall"); got != want.String() {
		t.Errorf("git status is %q, want %q", got, want.String())
	}
}

func TestOnlyTheLedgerIsHidden(t *testing.T) {
	for name, checkout := range map[string]func(t *testing.T, main string) string{
		"plain": func(_ *testing.T, main string) string { return main },
		"no info folder": func(t *testing.T, main string) string {
			must(t, os.RemoveAll(filepath.Join(main, ".git", "info")))
			return main
		},
		"linked work tree named like our folder": func(t *testing.T, main string) string {
			dir := filepath.Join(t.TempDir(), ownFolder)
			git(t, main, "worktree", "add", "--detach", dir)
			return dir
		},
		"submodule": func(t *testing.T, main string) string {
			git(t, main, "submodule", "add", repository(t), "sub")
			return filepath.Join(main, "sub")
		},
	} {
		t.Run(name, func(t *testing.T) {
			root := checkout(t, repository(t))
			for _, path := range []string{DefaultPath, "gate.jsonl", "logs/[ab] #!.jsonl", filepath.Join(root, "abs", "gate.jsonl")} {
				must(t, Open(root, path).Append(wrote("a")))
			}
			mine := []string{"logs/a #!.jsonl", "logs/gate.jsonl"}
			for _, path := range mine {
				put(t, filepath.Join(root, path), "mine")
			}
			expectUntracked(t, root, mine...)
		})
	}
}

func TestExclusionIsAddedOnce(t *testing.T) {
	root := repository(t)
	exclude := filepath.Join(root, ".git", "info", "exclude")
	put(t, exclude, "*.tmp")
	l := Open(root, "logs/gate.jsonl")
	must(t, l.Check())
	if text := get(t, exclude); text != "*.tmp" {
		t.Errorf("Check left %q", text)
	}
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			if err := l.Ready(); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if text := get(t, exclude); text != "*.tmp\n/logs/gate.jsonl\n" {
		t.Errorf("exclude is %q", text)
	}
}

func TestAnotherGitignoreIsLeftAlone(t *testing.T) {
	for _, tracked := range []bool{true, false} {
		root := repository(t)
		put(t, filepath.Join(root, ownFolder, ignoreFile), "")
		if tracked {
			git(t, root, "add", ".")
			git(t, root, "commit", "-m", "keep the folder")
		}
		must(t, Open(root, "").Append(wrote("a")))
		expectUntracked(t, root)
	}
}

func TestRepositoryMadeAfterTheLedger(t *testing.T) {
	root := t.TempDir()
	l := Open(root, "gate.jsonl")
	must(t, l.Ready())
	git(t, root, "init")
	must(t, l.Ready())
	expectUntracked(t, root)
}

func TestStrayGitFileDirectsNoWrite(t *testing.T) {
	root, other := t.TempDir(), t.TempDir()
	put(t, filepath.Join(root, ".git"), "gitdir: "+other+"\n")
	must(t, Open(root, "gate.jsonl").Ready())
	if files, _ := os.ReadDir(other); len(files) > 0 {
		t.Errorf("created %v", files)
	}
}
