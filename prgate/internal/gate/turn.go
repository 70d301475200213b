package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dshplugins/dsh-plugins/prgate/internal/audit"
	"github.com/dshplugins/dsh-plugins/prgate/internal/git"
	"github.com/dshplugins/dsh-plugins/prgate/internal/ledger"
	"github.com/dshplugins/dsh-plugins/prgate/internal/policy"
	"github.com/dshplugins/dsh-plugins/prgate/internal/turns"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

const (
	// auditTime bounds one snapshot or comparison. Two must fit in the 30 s that DSH gives a hook.
	auditTime = 12 * time.Second
	// mostRecorded bounds the ledger lines of one refusal or audit.
	mostRecorded = 1000
)

// lock returns the state of the conversation that the person is having.
func (g *gate) lock(caller plugin.Caller) *turns.State {
	return g.store.Lock(cmp.Or(caller.Root, caller.Session))
}

// enter moves the state on to the caller's turn. If the previous turn was cancelled, it was never audited,
// so enter audits what changed up to the end of its last command.
func (g *gate) enter(ctx context.Context, state *turns.State, caller plugin.Caller) {
	turn := cmp.Or(caller.RootTurn, caller.Turn)
	if state.Turn == turn {
		return
	}
	if len(state.Trees) > 0 {
		state.Pending = append(state.Pending, g.review(ctx, state, caller, state.Active)...)
	}
	state.Turn, state.Trees, state.Told = turn, nil, false
}

// startAudit takes the turn's snapshot, unless it already has one. If that fails, the call still goes
// ahead.
func (g *gate) startAudit(ctx context.Context, caller plugin.Caller, project *policy.Project) {
	if !g.config.Audit {
		return
	}
	state := g.lock(caller)
	defer state.Unlock()
	g.enter(ctx, state, caller)
	state.Touch()
	root := project.Root()
	if state.Trees[root] != nil || !(git.Repo{Root: root}).Exists() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, auditTime)
	defer cancel()
	snapshot, err := audit.Take(ctx, project, ledger.Open(root, g.config.LedgerPath), state.Copies(root))
	state.Pending = append(state.Pending, failure(state, err)...)
	if state.Trees == nil {
		state.Trees = map[string]*turns.Tree{}
	}
	state.Trees[root] = &turns.Tree{Snapshot: snapshot, Approved: map[string]bool{}, Filled: map[string]string{}}
	state.Save()
}

// failure returns a message for the first error of a conversation only, since each costs the model a step.
func failure(state *turns.State, err error) []string {
	if err == nil || state.Warned {
		return nil
	}
	state.Warned = true
	return []string{auditFailure(err)}
}

func (g *gate) turnEnd(ctx context.Context, caller plugin.Caller) (string, error) {
	state := g.lock(caller)
	defer state.Unlock()
	if len(state.Trees)+len(state.Pending) == 0 {
		return "", nil
	}
	defer state.Save()
	g.enter(ctx, state, caller)
	messages := slices.Concat(state.Pending, g.review(ctx, state, caller, time.Time{}))
	if state.Told || len(messages) == 0 {
		// DSH delivers one message a turn, so anything new waits for the next.
		state.Pending, state.Trees = messages, nil
		return "", nil
	}
	state.Pending, state.Told = nil, true
	return strings.Join(messages, "\n\n"), nil
}

func (g *gate) end(_ context.Context, caller plugin.Caller) {
	if !caller.Subagent {
		g.store.Drop(caller.Session)
	}
}

// review compares each work tree with its snapshot, records the problems that are new or gone, and returns
// messages about the new ones.
func (g *gate) review(ctx context.Context, state *turns.State, caller plugin.Caller, until time.Time) (messages []string) {
	ctx, cancel := context.WithTimeout(ctx, auditTime)
	defer cancel()
	caller.Session = cmp.Or(caller.Root, caller.Session)
	for _, root := range slices.Sorted(maps.Keys(state.Trees)) {
		tree, book := state.Trees[root], ledger.Open(root, g.config.LedgerPath)
		if tree.Snapshot == nil {
			continue
		}
		problems, err := tree.Snapshot.Compare(ctx, g.judge, book, until)
		if errors.Is(err, audit.ErrDamaged) {
			messages = append(messages, auditFailure(err)) // unlike a broken repository, this is reported every time
			tree.Snapshot = nil
			continue
		} else if err != nil {
			messages = append(messages, failure(state, err)...)
			continue
		}
		if until.IsZero() { // after a cancelled turn, the person may have made the commits
			left, err := g.reviewLeftBranches(ctx, tree, book, caller, problems)
			messages = slices.Concat(messages, left, failure(state, err))
		}
		fresh, entries := newProblems(tree, problems, until.IsZero())
		if state.Undo == nil {
			state.Undo = map[string]turns.Undo{}
		}
		for _, p := range fresh {
			state.Undo[p.Real] = turns.Undo{Was: p.Was, Stamp: stamp(p.Real), Ignored: p.Ignored}
		}
		err = record(book, caller, "audit", entries[:min(len(entries), mostRecorded)])
		if len(fresh) == 0 {
			continue
		}
		text := auditReport(fresh, state.Told || !until.IsZero())
		if root != g.judge.Project(caller.Workspace).Root() {
			text += "\nThese paths are in " + plugin.Printable(root) + "."
		}
		if err != nil {
			text += "\nThis could not be recorded: " + err.Error()
		}
		messages = append(messages, text)
	}
	return messages
}

// newProblems returns the problems that were not recorded yet, with their ledger entries. If whole is set,
// problems is the complete list, and the entries also clear the recorded problems that are gone.
func newProblems(tree *turns.Tree, problems []audit.Problem, whole bool) (fresh []audit.Problem, entries []ledger.Entry) {
	now := map[string]string{}
	for _, p := range problems {
		if filled := tree.Filled[p.Path]; filled != "" && filled == stamp(p.Real) {
			continue
		}
		if p.Decision == plugin.Ask && tree.Approved[p.Path] {
			if p.Ruling = p.Waived(); len(p.Findings) == 0 {
				continue
			}
		}
		var w write
		w.note(p.Findings)
		now[p.Path] = fmt.Sprint(p.MatchedBy, w.Kinds)
		if tree.Found[p.Path] == "" || tree.Found[p.Path] != now[p.Path] && slices.ContainsFunc(w.Kinds, func(kind string) bool { return !strings.Contains(tree.Found[p.Path], kind) }) {
			fresh = append(fresh, p)
			entries = append(entries, ledger.Entry{
				Action: ledger.Found, Path: p.Path, MatchedBy: p.MatchedBy, Deleted: p.Deleted,
				ResidueKinds: w.Kinds, Findings: w.recorded(), Base: tree.Snapshot.Head,
			})
		}
	}
	for _, path := range slices.Sorted(maps.Keys(tree.Found)) {
		if now[path] == "" && whole {
			entries = append(entries, ledger.Entry{Action: ledger.Cleared, Path: path})
		}
	}
	tree.Found = now
	return fresh, entries
}
