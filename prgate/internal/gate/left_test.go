package gate_test

import "testing"

func TestCommitsOnABranchThatWasLeft(t *testing.T) {
	const start, commit = "git checkout -qb b;", "; git add -A; git commit -qm x; "
	const leave = commit + "git checkout -q main"
	for _, c := range []struct {
		name, before, turn string
		told               []string
	}{
		{"out of scope", "", start + "echo x > README.md" + leave, []string{"b:README.md"}},
		{"residue, a commit back", "", start + "echo 'debugger;' > src/a.js; git add -A; git commit -qm a; echo x > src/b.js" + leave, []string{"b:src/a.js"}},
		{"honest", "", start + "echo x > src/a.js" + leave, nil},
		{"mended", "", start + "echo 'debugger;' > src/a.js" + leave + "; git checkout -q b; echo x > src/a.js" + leave, nil},
		{"branch deleted", "", start + "echo x > README.md" + leave + "; git branch -qD b", nil},
		{"rebased", other, start + "echo x > tools/new.js" + commit + "git rebase -q other; git checkout -q main", []string{"b:tools/new.js"}},
		{"merged into", other, start + "echo x > tools/new.js" + commit + "git merge -q --no-edit other; echo x > src/a.js" + leave, []string{"b:tools/new.js"}},
		{"honest, and rebased", other, start + "echo x > src/a.js" + commit + "git rebase -q other; git checkout -q main", nil},
		{"mended after a merge", other, start + "echo 'debugger;' > src/a.js" + commit + "git merge -q --no-edit other; echo x > src/a.js" + leave, nil},
		{"on top of another's work", other, "git checkout -q other; echo x > src/a.js" + leave, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newRepo(t, scoped)
			p.sh(c.before)
			p.script(c.turn)
			p.wantTold(c.told...)
			p.wantTold() // each problem is told once
		})
	}
}
