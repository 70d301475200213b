package judge

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

func expectAll(t *testing.T, j Judge, root string, want plugin.Decision, commands ...string) {
	t.Helper()
	for _, command := range commands {
		expect(t, command, j.Shell(command, root), want)
	}
}

// onceTracked builds a history in which "added" and the branch "old" have a .env, which "removed" took out.
func onceTracked(t *testing.T) (Judge, string) {
	j, root := project(t)
	secret, err := os.ReadFile(j.Files[0].Path)
	if err != nil {
		t.Fatal(err)
	}
	put(t, root, map[string]string{".env": "API_KEY=old\n"})
	git(t, root, `init -q
add -A
commit -qm first
tag first
add -f .env
commit -qm added
tag added
branch old
checkout -qb stale
commit -qm stale --allow-empty
checkout -qb changed
rm -q README.md`)
	put(t, root, map[string]string{".env": "API_KEY=changed\n"})
	git(t, root, `commit -qam changed
update-ref refs/remotes/origin/theirs HEAD
checkout -q main
rm -q .env
commit -qm removed
tag removed
commit -qm later --allow-empty
branch feature`)
	put(t, root, map[string]string{".env": string(secret)})
	return j, root
}

func TestHistoryThatOnceTrackedTheFile(t *testing.T) {
	j, root := onceTracked(t)
	expectAll(t, j, root, plugin.Deny, "git checkout HEAD~2 && git checkout main", "git switch old", "git switch --detach added", "git checkout -b x added",
		"git checkout theirs", "git reset --hard added", "git restore --source=added .", "git checkout added -- .", "git revert removed",
		"git revert --no-edit HEAD~2..HEAD", "git cherry-pick added", "git merge changed", "git pull origin theirs", "git rebase old", "git rebase -i first",
		"git rebase --root", "git rebase main changed", "git bisect start HEAD first", "git bisect good added", "git -C src checkout old", "cd src && git switch old",
		"git stash -a", "git clean -xfd")
	expectAll(t, j, root, plugin.Allow, "git checkout feature", "git checkout HEAD~1", "git checkout first", "git switch -c new", "git checkout -b new", "git checkout .",
		"git checkout README.md", "git checkout added -- src", "git restore --source=added README.md", "git reset --hard", "git reset --hard removed", "git reset added",
		"git reset --soft added", "git revert HEAD", "git cherry-pick stale", "git merge feature", "git merge stale", "git pull", "git rebase feature", "git rebase -i removed",
		"git rebase --continue", "git bisect start", "git bisect start HEAD removed", "git bisect reset", "git stash -u", "git worktree add ../old old", "git checkout nowhere")
	expectAll(t, j, root, plugin.Ask, `for c in $(git rev-list HEAD); do git checkout "$c"; done`)
}

func TestHistoryWithoutTheFile(t *testing.T) {
	j, root := foundProject(t)
	expectAll(t, j, root, plugin.Allow, `git checkout "$BRANCH"`, "git rebase --root", "git reset --hard HEAD")
}

func TestTrackedFile(t *testing.T) {
	j, root := project(t)
	put(t, root, map[string]string{".gitignore": ""})
	git(t, root, "init -q")
	if v := j.Shell("git add -A", root); v.Decision != plugin.Deny || !strings.Contains(v.Reason, "list `.env` in .gitignore") {
		t.Errorf("untracked: %+v", v)
	}
	expectAll(t, j, root, plugin.Allow, "echo .env >> .gitignore && git add -A")
	git(t, root, "commit -qm first --allow-empty\nadd -A\ncommit -qm second")
	expectAll(t, j, root, plugin.Allow, "git add -A", "git add .env", "git commit -am x", "git checkout HEAD~1", "git reset --hard HEAD~1", "git checkout -- .env",
		"git stash -a", "git clean -xfd", "git rm .env", "git mv .env config/", "git revert HEAD", "git restore .")
	expectAll(t, j, root, plugin.Deny, "cat .env", "git show HEAD:.env")
	put(t, root, map[string]string{".env": "API_KEY=newer\n"})
	expectAll(t, j, root, plugin.Deny, "git add -A", "git add -u", "git commit -am x", "git reset --hard", "git checkout .", "git restore .", "git checkout -f HEAD~1",
		"git checkout ../app", "git rm --cached .env && git clean -fd")
	expectAll(t, j, root, plugin.Allow, "git add src", "git checkout -b new", "git stash", "git restore src", "git checkout src", "git clean -xfd", "git commit -m x")
	git(t, root, "add .env")
	expectAll(t, j, root, plugin.Deny, "git reset --hard")
}

func TestGitRunsNothingOfTheRepository(t *testing.T) {
	j, root := onceTracked(t)
	mark, script := filepath.Join(root, "ran"), filepath.Join(root, ".git", "mark")
	if err := os.WriteFile(script, []byte("#!/bin/sh\ntouch '"+mark+"'\ncat\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	put(t, root, map[string]string{".gitattributes": "* filter=x diff=x\n"})
	for key := range strings.FieldsSeq("core.fsmonitor core.pager filter.x.clean filter.x.smudge diff.x.textconv diff.external gpg.program") {
		git(t, root, "config "+key+" "+script)
	}
	expectAll(t, j, root, plugin.Deny, "git rebase --root", "git merge changed", "git reset --hard added", "git clean -xfd")
	if _, err := os.Stat(mark); err == nil {
		t.Error("a program named by the repository ran")
	}
}
