package gate

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/dshplugins/dsh-plugins/prgate/internal/audit"
	"github.com/dshplugins/dsh-plugins/prgate/internal/change"
	"github.com/dshplugins/dsh-plugins/prgate/internal/finding"
	"github.com/dshplugins/dsh-plugins/prgate/internal/ledger"
	"github.com/dshplugins/dsh-plugins/prgate/internal/loss"
	"github.com/dshplugins/dsh-plugins/prgate/internal/policy"
	"github.com/dshplugins/dsh-plugins/prgate/internal/shellpolicy"
	"github.com/dshplugins/dsh-plugins/prgate/internal/source"
	"github.com/dshplugins/dsh-plugins/prgate/internal/writes"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

// A Command is the judgement of a bash command line.
type Command struct {
	shellpolicy.Judgement
	// Findings has the new residue in the text that the line itself holds, and the tests that it removes, by [policy.Ruling.Path].
	Findings map[string][]finding.Finding
}

// JudgeCommand judges a line that starts in from, for a conversation in dir.
func (c *Config) JudgeCommand(ctx context.Context, project *policy.Project, dir, from, text string) Command {
	judged := shellpolicy.Judge(ctx, project, dir, from, ledger.Open(project.Root(), c.LedgerPath).File(), text)
	command := Command{Judgement: judged, Findings: map[string][]finding.Finding{}}
	before, after := map[string][]byte{}, map[string][]byte{}
	for _, t := range command.Targets {
		if t.Write.Text == "" || t.Outside {
			continue
		}
		if _, seen := before[t.Path]; !seen {
			before[t.Path] = nil // what cannot be read counts as empty, so all of the new text is scanned
			if info, err := os.Stat(t.Real); err == nil && info.Size() <= audit.MaxFile {
				before[t.Path], _ = source.Read(t.Real)
			}
			after[t.Path] = slices.Clip(before[t.Path])
		}
		if !t.Write.Append {
			after[t.Path] = nil
		}
		after[t.Path] = append(after[t.Path], t.Write.Text...)
	}
	var files []change.File
	for _, path := range slices.Sorted(maps.Keys(after)) {
		files = append(files, change.File{Path: path, Before: before[path], After: after[path], Existed: before[path] != nil, Exists: true})
	}
	for path, found := range audit.Foresee(ctx, project, files) {
		// The line may hold only part of the file's text, so what it takes away is left to the audit.
		command.Findings[path] = slices.DeleteFunc(found, isWeakening)
	}
	command.noteRemovals(ctx, project)
	return command
}

// Enforced returns what the gate does about a ruling on a command's path. In warn mode only the ledger is defended.
func (c *Config) Enforced(r policy.Ruling) plugin.Decision {
	if c.ShellMode == "block" || c.ShellMode == "warn" && r.MatchedBy == policy.ByLedger {
		return r.Decision
	}
	return plugin.Allow
}

// BlocksShellResidue reports whether residue in a command's text refuses the command.
func (c *Config) BlocksShellResidue() bool { return c.ShellMode == "block" && c.ResidueMode == "block" }

// beforeRun judges a call that runs a command or a program, and starts the audit if it may go ahead.
func (g *gate) beforeRun(ctx context.Context, call plugin.Call, script *toolcall.Script) plugin.Verdict {
	project := g.judge.Project(call.Workspace)
	m := memo{Root: project.Root(), Ran: true}
	verdict := plugin.Verdict{Decision: plugin.Allow}
	if g.config.ShellMode != "off" && script != nil && script.Dialect == toolcall.Bash {
		verdict = g.judgeScript(ctx, call, project, *script, &m)
	}
	if verdict.Decision != plugin.Deny {
		verdict.Memo, verdict.NoWait = m, !m.warns() && len(m.Stashes) == 0
		g.startAudit(ctx, call.Caller, project)
	}
	return verdict
}

func (g *gate) judgeScript(ctx context.Context, call plugin.Call, project *policy.Project, script toolcall.Script, m *memo) plugin.Verdict {
	name := script.Shell
	if name != "" {
		state := g.lock(call.Caller)
		if dir, moved := state.Shells[name]; moved {
			script.Dir = dir
		}
		state.Unlock()
	}
	command := g.config.JudgeCommand(ctx, project, call.Dir, script.Dir, script.Text)
	if name != "" && command.Dir != script.Dir && command.Err == nil {
		m.Shell, m.ShellDir = name, command.Dir
	}
	for i, t := range command.Targets {
		if t.Decision != plugin.Allow {
			command.Targets[i].Ruling = g.undo(call.Caller, t.Ruling, func(was audit.Version) bool {
				return !was.Exists() && t.Write.Op == writes.Remove || was.InGit() && t.Write.Op == writes.Restore
			})
		}
	}
	enforced := func(decision plugin.Decision) []policy.Ruling {
		return shellpolicy.Rulings(command.Targets, func(t shellpolicy.Target) bool { return g.config.Enforced(t.Ruling) == decision })
	}
	book := ledger.Open(project.Root(), g.config.LedgerPath)
	if denied := enforced(plugin.Deny); len(denied) > 0 {
		return refuse(book, call, commandOutOfScope(denied, command.Targets), denials(denied[:min(len(denied), mostRecorded)]))
	}
	for _, r := range shellpolicy.Rulings(command.Targets, func(t shellpolicy.Target) bool {
		return t.Decision != plugin.Allow || !t.Outside && (!t.Folder || t.Write.Op == writes.Remove)
	}) {
		w := write{Path: r.Path, Real: r.Real, Stamp: stamp(r.Real)}
		if g.config.Enforced(r) == plugin.Ask {
			w.AskedBy = r.MatchedBy
		} else if r.Decision != plugin.Allow {
			w.WarnedBy, w.Why = r.MatchedBy, r.Why
		}
		w.note(command.Findings[r.Path])
		m.Writes = append(m.Writes, w)
	}
	if found := withErrors(m.Writes); len(found) > 0 && g.config.BlocksShellResidue() {
		return refuse(book, call, residueRefusal(found), residueDenials(found))
	}
	if len(m.Writes) > 0 && g.config.ShellMode == "block" {
		// A command that only frees space may run without the ledger, or nobody could make room on a full disk.
		if err := book.Ready(); err != nil && (!ledger.NoRoom(err) || !command.OnlyFreesSpace()) {
			return plugin.Verdict{Decision: plugin.Deny, Reason: ledgerRefusal(err)}
		}
	}
	if len(command.Steps) > 0 {
		command.NoteLosses(ctx, g.lossJudge(call.Caller, project.Root(), book))
		m.Stashes = loss.Watches(ctx, command.Steps)
	}
	concerns := slices.DeleteFunc(command.Concerns, func(c shellpolicy.Concern) bool { return c.Later && name == "" })
	if len(concerns) > 0 && g.config.ShellMode == "warn" {
		m.Warning, concerns = concernWarning(concerns), nil
	}
	if len(concerns) > 0 {
		m.AskedBy = concerns[0].MatchedBy
	}
	if asks := enforced(plugin.Ask); len(asks)+len(concerns) > 0 {
		return commandQuestion(concerns, asks, command.Deletes())
	}
	return plugin.Verdict{Decision: plugin.Allow}
}

// stamp returns a value that changes whenever a path is written. It is empty if nothing is there.
func stamp(path string) string {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return ""
	case info.IsDir():
		return folderStamp
	}
	return fmt.Sprint(info.Mode(), info.Size(), info.ModTime().UnixNano())
}

const folderStamp = "folder"
