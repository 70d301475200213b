package gate

import (
	"context"
	"fmt"
	"strings"

	"github.com/dshplugins/dsh-plugins/prgate/internal/audit"
	"github.com/dshplugins/dsh-plugins/prgate/internal/ledger"
	"github.com/dshplugins/dsh-plugins/prgate/internal/turns"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// reviewLeftBranches records the new problems on branches that the turn committed to and left, and returns a
// message about them, if there are any. It leaves out the files that have a problem in the work tree too.
func (g *gate) reviewLeftBranches(ctx context.Context, tree *turns.Tree, book ledger.Ledger, caller plugin.Caller, inTree []audit.Problem) ([]string, error) {
	files, err := tree.Snapshot.LeftOnBranches(ctx, g.judge, book)
	var (
		lines   []string
		entries []ledger.Entry
	)
	reported := map[string]bool{}
	for _, p := range inTree {
		reported[p.Path] = true
	}
	for _, f := range files {
		if f.Decision == plugin.Ask && tree.Approved[f.Path] {
			f.Ruling = f.Waived()
		}
		name := f.Branch + ":" + f.Path
		if reported[f.Path] || tree.Left[name] || f.Decision == plugin.Allow && len(f.Findings) == 0 {
			continue
		}
		if tree.Left == nil {
			tree.Left = map[string]bool{}
		}
		tree.Left[name] = true
		w, line := write{Path: name}, ""
		w.note(f.Findings)
		if f.Decision != plugin.Allow {
			line = "\n" + plugin.Printable(fmt.Sprintf("%s: %s.", name, f.Why))
		}
		if len(f.Findings) > 0 {
			line += listFindings([]write{w})
		}
		lines = append(lines, line)
		entries = append(entries, ledger.Entry{
			Action: ledger.Found, Path: f.Path, MatchedBy: f.MatchedBy, ResidueKinds: w.Kinds, Findings: w.recorded(), Base: tree.Snapshot.Head,
		})
	}
	if len(lines) == 0 {
		return nil, err
	}
	text := "prgate audit: these changes, committed to a branch that is no longer checked out, are outside the policy, add residue or weaken a check." +
		strings.Join(lines[:min(len(lines), mostListed)], "") + more(max(0, len(lines)-mostListed)) +
		"\nNothing was reverted. Mend your own changes on that branch. If a change was not yours, or the task needs it, leave it and tell the person."
	return []string{text}, record(book, caller, "audit", entries[:min(len(entries), mostRecorded)])
}
