package gate

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/dshplugins/dsh-plugins/prgate/internal/git"
	"github.com/dshplugins/dsh-plugins/prgate/internal/ledger"
	"github.com/dshplugins/dsh-plugins/prgate/internal/source"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// after records what really happened, and warns of residue that is now on disk.
func (g *gate) after(ctx context.Context, outcome plugin.Outcome) (string, error) {
	var m memo
	if err := json.Unmarshal(outcome.Memo, &m); err != nil {
		return "", err
	}
	for _, w := range m.Forms {
		g.afterForm(outcome.Caller, m.Root, w)
	}
	var entries []ledger.Entry
	var done, late []write
	for _, w := range m.Writes {
		if outcome.Status == plugin.Refused {
			if w.AskedBy != "" {
				entries = append(entries, ledger.Entry{Action: ledger.Denied, Path: w.Path, MatchedBy: w.AskedBy, Approved: new(false)})
			}
			continue
		}
		landed := w.toolEntry
		if m.Ran {
			landed = w.commandEntry
		}
		if entry, ok := landed(outcome.Status); ok {
			if w.AskedBy != "" {
				entry.Approved = new(true)
			}
			entries, done = append(entries, entry), append(done, w)
		} else if w.AskedBy != "" {
			late = append(late, w)
		}
	}
	if m.Ran && outcome.Status != plugin.Refused {
		g.ran(outcome, m, late)
		g.claimStashes(ctx, outcome.Caller, m.Stashes)
	}
	var notices []string
	if m.Warning != "" && outcome.Status != plugin.Refused {
		notices = append(notices, m.Warning)
	}
	if len(done) > 0 { // in that case entries and done line up
		g.noteCopies(outcome.Caller, done)
	}
	base := sync.OnceValue(func() string { return g.base(ctx, outcome.Caller, m.Root) })
	for i, w := range done {
		if entries[i].Kept = w.kept; w.Found > 0 || w.WarnedBy != "" {
			entries[i].Base = base()
		}
	}
	if m.AskedBy != "" { // a command as a whole is recorded under the project's root
		entry := ledger.Entry{Action: ledger.Ran, Path: ".", MatchedBy: m.AskedBy, Approved: new(true)}
		if outcome.Status == plugin.Refused {
			entry.Action, entry.Approved = ledger.Denied, new(false)
		}
		entries = append(entries, entry)
	}
	if copied := slices.DeleteFunc(slices.Clone(done), func(w write) bool { return w.kept == "" }); len(copied) > 0 {
		notices = append(notices, copyNotice(copied))
	}
	if broke := slices.DeleteFunc(slices.Clone(done), func(w write) bool { return w.WarnedBy == "" }); len(broke) > 0 {
		notices = append(notices, scopeWarning(broke))
	}
	if found := withFindings(done); len(found) > 0 {
		notices = append(notices, residueWarning(found))
	}
	if err := record(ledger.Open(m.Root, g.config.LedgerPath), outcome.Caller, outcome.Tool, entries); err != nil {
		notices = append(notices, "prgate could not record the last "+outcome.Tool+" call: "+err.Error()+". Tell the person.")
	}
	return strings.Join(notices, "\n"), nil
}

// base returns the commit that the turn began from, or "" if there is none.
func (g *gate) base(ctx context.Context, caller plugin.Caller, root string) string {
	state := g.lock(caller)
	defer state.Unlock()
	if tree := state.Trees[root]; tree != nil && tree.Snapshot != nil && state.Turn == cmp.Or(caller.RootTurn, caller.Turn) {
		return tree.Snapshot.Head
	}
	head, _ := git.Repo{Root: root}.Commit(ctx, "HEAD")
	return head
}

// toolEntry returns the ledger entry for a file tool's write, and whether the write happened.
func (w write) toolEntry(status plugin.Status) (ledger.Entry, bool) {
	fileSum, err := source.Sum(w.Real)
	// A call can fail after it has written: a patch half-way, or a cancelled turn.
	landed := w.Delete && w.Existed && errors.Is(err, fs.ErrNotExist) || err == nil && fileSum == w.ExpectedSum
	entry := ledger.Entry{Action: ledger.Written, Path: w.Path, Deleted: w.Delete, ResidueKinds: w.Kinds, Findings: w.recorded()}
	if !w.Delete {
		entry.ContentSha256, entry.PriorSha256, entry.FileSha256 = w.ContentSum, w.PriorSum, fileSum
	}
	// A plan may edit a file that the model cannot read, such as a .env. Its hash would let a password be guessed.
	if info, err := os.Stat(w.Real); err == nil && w.ContentSum == "" && info.Mode().Perm()&0o077 == 0 {
		entry.FileSha256 = ""
	}
	return entry, status == plugin.Succeeded || landed
}

// commandEntry is toolEntry for a command. A command's exit status says nothing about any one file, so the
// file's stamp decides.
func (w write) commandEntry(plugin.Status) (ledger.Entry, bool) {
	now := stamp(w.Real)
	entry := ledger.Entry{Action: ledger.Written, Path: w.Path, MatchedBy: w.WarnedBy, Deleted: now == ""}
	if now == w.Stamp || now == folderStamp {
		return entry, false
	}
	entry.ResidueKinds, entry.Findings = w.Kinds, w.recorded()
	if info, err := os.Lstat(w.Real); err == nil && info.Size() <= source.MaxSize {
		entry.FileSha256, _ = source.Sum(w.Real) // a pipe or a dangling link has none
	}
	return entry, true
}

// ran records the end of a command. late has the approved files that it has not changed yet, which a
// background job may still do.
func (g *gate) ran(outcome plugin.Outcome, m memo, late []write) {
	state := g.lock(outcome.Caller)
	defer state.Unlock()
	state.Touch()
	if outcome.Status != plugin.Succeeded || m.Shell == "" && len(late) == 0 {
		return
	}
	if m.Shell != "" {
		if state.Shells == nil {
			state.Shells = map[string]string{}
		}
		state.Shells[m.Shell] = m.ShellDir
	}
	if tree := state.Trees[m.Root]; tree != nil {
		for _, w := range late {
			tree.Approved[w.Path] = true
		}
	}
	state.Save()
}
