package gate

import (
	"cmp"
	"context"
	"slices"

	"github.com/dshplugins/dsh-plugins/prgate/internal/ledger"
	"github.com/dshplugins/dsh-plugins/prgate/internal/loss"
	"github.com/dshplugins/dsh-plugins/prgate/internal/shellpolicy"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// NoteLosses adds a concern for each part of the command that would throw away work that is not the agent's.
func (c *Command) NoteLosses(ctx context.Context, judge loss.Judge) {
	for _, why := range judge.Losses(ctx, c.Steps) {
		c.Concerns = append(c.Concerns, shellpolicy.Concern{MatchedBy: shellpolicy.ByLoss, Why: why})
	}
}

// lossJudge returns what the conversation knows of the agent's own work in a project.
func (g *gate) lossJudge(caller plugin.Caller, root string, book ledger.Ledger) loss.Judge {
	state := g.lock(caller)
	defer state.Unlock()
	judge := loss.Judge{Root: root, Ledger: book, Stashes: slices.Clone(state.Stashes)}
	if tree := state.Trees[root]; tree != nil && state.Turn == cmp.Or(caller.RootTurn, caller.Turn) {
		judge.Turn = tree.Snapshot
	}
	return judge
}

// claimStashes remembers the stashes that a command made or applied, so that the agent may drop them.
func (g *gate) claimStashes(ctx context.Context, caller plugin.Caller, watches []loss.Watch) {
	var claimed []string
	for _, w := range watches {
		claimed = append(claimed, w.Claimed(ctx)...)
	}
	if len(claimed) == 0 {
		return
	}
	state := g.lock(caller)
	defer state.Unlock()
	state.Stashes = slices.Compact(slices.Sorted(slices.Values(append(claimed, state.Stashes...))))
	state.Save()
}
