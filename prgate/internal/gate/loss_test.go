package gate_test

import (
	"testing"

	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

func TestDroppingThePersonsStashNeedsApproval(t *testing.T) {
	p := newRepo(t, "")
	p.wantEach("git stash drop\ngit stash clear", plugin.Allow)
	p.nextTurn()
	p.sh("echo mine >> README.md; echo idea > notes.txt; git stash -qu")
	p.wantEach(`git stash drop
		git stash drop -q stash@{0}
		git -C src stash drop 0
		git stash clear
		git stash drop "$(./pick)"
		git stash && git stash drop
		echo x >> src/app.js; git stash; git stash drop; git stash drop
		echo x >> src/app.js; git stash; git stash drop 'stash@{1}'`, plugin.Ask, "stash@{0}", "README.md, notes.txt")
	p.wantEach(`git stash list; git stash show -p
		git stash pop
		git stash branch topic
		git stash drop 1
		git stash drop --help
		git stash apply && git stash drop
		echo x >> src/app.js; git stash; git stash drop`, plugin.Allow)
	p.run("git stash drop", plugin.Ask)
	p.wantLines("ran .")
}

func TestTheAgentMayDropWhatItStashed(t *testing.T) {
	for _, config := range []string{"", "audit: false"} {
		p := newRepo(t, config)
		p.sh("echo mine >> README.md; git stash -q; echo try >> src/app.js")
		p.wantEach("git stash && git stash drop", plugin.Allow)
		p.run("git stash", plugin.Allow)
		p.wantTold()
		p.nextTurn()
		p = p.restart(config)
		p.wantEach("git stash drop", plugin.Allow)
		p.wantEach("git stash clear\ngit stash drop 1", plugin.Ask, "stash@{1}", "README.md")
	}
	p := newRepo(t, "")
	p.script("echo try >> src/app.js; git stash -q")
	p.wantEach("git stash drop", plugin.Allow)
}

func TestAnAppliedStashMayBeDropped(t *testing.T) {
	p := newRepo(t, "")
	p.sh("echo mine >> README.md; git stash -q; echo other >> README.md")
	p.run("git stash pop || true", plugin.Allow) // git refuses, as the file is dirty
	p.wantEach("git stash drop", plugin.Ask)
	p.sh("git commit -qam other")
	p.run("git stash pop || true", plugin.Allow) // git applies it with a conflict, and keeps it
	p.sh("echo both > README.md; git add README.md")
	p.wantEach("git stash drop", plugin.Allow)

	p = newRepo(t, "")
	p.sh("echo mine >> README.md; git stash -q; git stash apply")
	p.wantEach("git stash drop\ngit stash clear", plugin.Allow)
}

func TestAnAbortAsksOnlyAboutThePersonsEdits(t *testing.T) {
	const branches = `git switch -qc topic; echo topic | tee README.md docs/guide.md; git commit -qam topic
		git switch -q main; echo main > README.md; git commit -qam main; `
	// The person takes longer over an edit than a test does.
	const earlier = "; find .git README.md docs -type f -exec touch -t 202001010000 {} +"
	for start, aborts := range map[string]string{
		"git merge topic":          "git merge --abort\ngit reset --merge\ngit reset --hard",
		"git rebase topic":         "git rebase --abort\ngit rebase --skip",
		"git rebase --apply topic": "git rebase --abort",
		"git cherry-pick topic":    "git cherry-pick --abort",
		"git merge --squash topic": "git reset --merge",
	} {
		p := newRepo(t, "")
		p.sh(branches + start + " || true" + earlier)
		p.wantEach(aborts, plugin.Allow)
		p.run("echo agent > README.md", plugin.Allow)
		p.wantTold()
		p.nextTurn()
		p.wantEach(aborts, plugin.Allow)
		p.sh("echo person > README.md")
		p.nextTurn()
		p.wantEach(aborts, plugin.Ask, "throw away edits to README.md that")
		p.script("sleep 0.02; echo script > README.md")
		p.wantEach(aborts, plugin.Allow)
	}

	p := newRepo(t, "")
	p.sh("echo mine >> README.md")
	p.wantEach("git reset --merge\ngit merge --abort\ngit rebase --abort", plugin.Allow)
	p.sh("git add README.md")
	p.wantEach("git merge topic || git merge --abort", plugin.Allow)
	p.wantEach("git reset --merge", plugin.Ask, "README.md")
}
