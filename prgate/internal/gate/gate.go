// Package gate joins the policy, the residue scan, the audit and the ledger into the guard
// that the host consults.
package gate

import (
	"context"
	"slices"
	"time"

	"github.com/dshplugins/dsh-plugins/prgate/internal/audit"
	"github.com/dshplugins/dsh-plugins/prgate/internal/ledger"
	"github.com/dshplugins/dsh-plugins/prgate/internal/policy"
	"github.com/dshplugins/dsh-plugins/prgate/internal/shellpolicy"
	"github.com/dshplugins/dsh-plugins/prgate/internal/turns"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

const running = toolcall.RunningScript | toolcall.RunningCode

// Plugin declares prgate, without its commands.
func Plugin() plugin.Plugin[Config] {
	return plugin.Plugin[Config]{
		Name:          "prgate",
		Summary:       "Catches weakened tests and checks, and stops an agent's writes outside a repository's policy",
		StatusCommand: "gate",
		Bundle:        "dsh-pr-gate",
		// Running code also fails closed, because an agent that is refused a write tries that next.
		FailClosedKinds: toolcall.Changing | running,
		New:             features,
	}
}

type gate struct {
	config Config
	judge  *policy.Judge
	store  turns.Store
}

func features(c Config) (plugin.Features, error) {
	judge, err := c.Judge()
	if err != nil {
		return plugin.Features{}, err
	}
	g := &gate{config: c, judge: judge, store: turns.NewStore()}
	f := plugin.Features{
		Guard: &plugin.Guard{Before: g.before, After: g.after},
		Watch: &plugin.Watch{End: g.end}, SlashCommands: g.slashCommands, Doctor: g.doctor,
	}
	if len(c.Tools) > 0 {
		f.Guard.Kinds |= toolcall.Changing
	}
	if c.Audit || c.ShellMode != "off" {
		f.Guard.Kinds |= running
	}
	if c.Audit {
		f.Guard.Kinds |= toolcall.Waiting | toolcall.PersonWriting
		f.Watch.TurnEnd = g.turnEnd
	}
	return f, nil
}

func (g *gate) before(ctx context.Context, call plugin.Call) (plugin.Verdict, error) {
	action, err := call.Action()
	switch {
	case action.Is(running|toolcall.Waiting) && (err == nil || g.config.ShellMode == "off"):
		return g.beforeRun(ctx, call, action.Script), nil
	case action.Is(toolcall.Changing) && !g.config.judges(call):
		action.Changes = nil
	case err != nil:
		return plugin.Verdict{Decision: plugin.Deny, Reason: unreadableCall(call.Tool, err)}, nil
	}
	if len(action.Changes)+len(action.PersonWrites) == 0 {
		return plugin.Verdict{Decision: plugin.Allow}, nil
	}
	changes := action.Changes
	project := g.judge.Project(call.Workspace)
	forms := formFiles(project, call.Dir, action.PersonWrites)
	if len(changes) == 0 {
		return plugin.Verdict{Decision: plugin.Allow, Memo: memo{Root: project.Root(), Forms: forms}}, nil
	}
	book := ledger.Open(project.Root(), g.config.LedgerPath)
	rulings := make([]policy.Ruling, len(changes))
	for i, change := range changes {
		rulings[i] = project.Decide(call.Dir, change.Path)
		if call.Plan == nil && rulings[i].Decision != plugin.Allow && isAlone(changes, i) {
			rulings[i] = g.undo(call.Caller, rulings[i], func(was audit.Version) bool { return restores(change, rulings[i].Real, was) })
		}
	}
	shellpolicy.ExemptIgnored(ctx, project, call.Dir, rulings)
	if denied := decided(rulings, plugin.Deny); len(denied) > 0 {
		return refuse(book, call, outOfScope(denied), denials(denied)), nil
	}

	writes := foresee(ctx, project, call, changes, rulings)
	if found := withErrors(writes); len(found) > 0 && g.config.ResidueMode == "block" {
		return refuse(book, call, residueRefusal(found), residueDenials(found)), nil
	}
	if err := book.Ready(); err != nil {
		return plugin.Verdict{Decision: plugin.Deny, Reason: ledgerRefusal(err)}, nil
	}
	m := memo{Root: project.Root(), Writes: writes, Forms: forms}
	verdict := plugin.Verdict{Decision: plugin.Allow, Memo: m, NoWait: !m.warns()}
	if asks := decided(rulings, plugin.Ask); len(asks) > 0 {
		deletes := map[string]bool{}
		for _, w := range writes {
			deletes[w.Path] = w.Delete
		}
		verdict.Decision, verdict.Reason, verdict.Advice = plugin.Ask, question(asks, deletes), askAdvice
	}
	return verdict, nil
}

func decided(rulings []policy.Ruling, decision plugin.Decision) []policy.Ruling {
	return slices.DeleteFunc(slices.Clone(rulings), func(r policy.Ruling) bool { return r.Decision != decision })
}

func denials(denied []policy.Ruling) (entries []ledger.Entry) {
	for _, ruling := range denied {
		entries = append(entries, ledger.Entry{Action: ledger.Denied, Path: ruling.Path, MatchedBy: ruling.MatchedBy})
	}
	return entries
}

func residueDenials(found []write) (entries []ledger.Entry) {
	for _, w := range found {
		entries = append(entries, ledger.Entry{Action: ledger.Denied, Path: w.Path, MatchedBy: "(residue)", ResidueKinds: w.Kinds, Findings: w.recorded()})
	}
	return entries
}

func refuse(book ledger.Ledger, call plugin.Call, reason string, entries []ledger.Entry) plugin.Verdict {
	if err := record(book, call.Caller, call.Tool, entries); err != nil {
		reason += "\nThis refusal could not be recorded: " + err.Error()
	}
	return plugin.Verdict{Decision: plugin.Deny, Reason: reason}
}

func record(book ledger.Ledger, caller plugin.Caller, tool string, entries []ledger.Entry) error {
	if len(entries) == 0 {
		return nil
	}
	now := time.Now()
	for i := range entries {
		entries[i].Time, entries[i].Tool, entries[i].Session = now, tool, caller.Session
		if caller.Root != caller.Session {
			entries[i].Root = caller.Root
		}
	}
	return book.Append(entries...)
}
