// Package shellpolicy applies the policy to what a command line is seen to write: to
// the files inside its folders too, and without the allow list where git ignores
// a path. It runs git only for a path that would otherwise be refused.
package shellpolicy

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dshplugins/dsh-plugins/prgate/internal/git"
	"github.com/dshplugins/dsh-plugins/prgate/internal/policy"
	"github.com/dshplugins/dsh-plugins/prgate/internal/writes"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

// A Target is one path of a write, with its ruling.
type Target struct {
	policy.Ruling
	Write  writes.Write
	Folder bool
	Inside bool // it is one of the files in the write's folder
}

type judge struct {
	ctx      context.Context
	project  *policy.Project
	ledger   string
	targets  []Target
	concerns []Concern
}

// judgeTime bounds the judging of one line's paths, within the 30 s that DSH gives a hook.
const judgeTime = 10 * time.Second

// A Judgement is the policy's answer to a command line.
type Judgement struct {
	writes.Prediction
	// Targets are in the order of the writes. Of a folder's files they hold all
	// that are refused, up to a limit, and some of the others.
	Targets  []Target
	Concerns []Concern
}

// Judge rules on a line that starts in from, for a conversation in dir. ledger is the ledger's file.
func Judge(ctx context.Context, project *policy.Project, dir, from, ledger, text string) Judgement {
	prediction := writes.Predict(text, from, searchGuide{project})
	ctx, cancel := context.WithTimeout(ctx, judgeTime)
	defer cancel()
	j := &judge{ctx: ctx, project: project, ledger: ledger}
	for _, b := range prediction.Bypasses {
		j.concerns = append(j.concerns, Concern{ByHooks, b.Why, b.Later})
	}
	for _, why := range prediction.Limits {
		j.noteLimit(why)
	}
	j.rule(dir, prediction.Writes)
	j.exemptIgnored(dir)
	j.dropGuesses()
	if ctx.Err() != nil {
		j.noteLimit("its paths took over 10 seconds to judge")
	}
	return Judgement{prediction, j.targets, j.concerns}
}

// Deletes tells, for each target's path, whether the last thing that the line does to it is to remove it.
func (j Judgement) Deletes() map[string]bool {
	deletes := map[string]bool{}
	for _, t := range j.Targets {
		deletes[t.Path] = t.Write.Op == writes.Remove
	}
	return deletes
}

// OnlyFreesSpace reports whether all that the line does in the project is to remove or empty files.
func (j Judgement) OnlyFreesSpace() bool {
	return !slices.ContainsFunc(j.Targets, func(t Target) bool { return !t.Outside && t.Write.Op != writes.Remove && !t.Write.Empties })
}

func (j *judge) rule(dir string, all []writes.Write) {
	project := j.project
	last, parents := map[string]writes.Op{}, map[string]bool{}
	for _, w := range all {
		if last[w.Path] = w.Op; w.Op != writes.Remove {
			markParents(parents, w.Path)
		}
	}
	for _, w := range all {
		if j.ctx.Err() != nil {
			return
		}
		decide := (*policy.Project).DecideEntry
		if w.Op == writes.Change {
			decide = (*policy.Project).Decide
		}
		t := Target{Ruling: decide(project, dir, w.Spelled), Write: w}
		t.Folder = w.Extent == writes.Folder || w.Extent != writes.SingleFile && (isFolder(t.Real) || isFolder(w.From))
		name, _ := project.Name(t.Ruling)
		at := len(j.targets)
		j.targets = append(j.targets, t)
		filled := t.Folder && w.Extent != writes.Folder && (t.Decision != plugin.Deny || t.MatchedBy == policy.ByAllowList) && j.contents(t)
		if t.MatchedBy == policy.ByAllowList && (t.Folder && (filled || parents[w.Path] || project.MayAllowIn(name)) || removesTemporary(name, w.Path, last)) {
			t.Ruling = decide(project.Exempt(), dir, w.Spelled)
		}
		if t.Folder && t.Decision == plugin.Ask && t.MatchedBy != policy.ByRoot { // the files in it are asked about
			t.Ruling = t.Waived()
		}
		j.targets[at] = t
	}
}

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// removesTemporary reports whether the line ends by removing a path that is no part of the project: one
// that does not exist yet, or a stale git lock.
func removesTemporary(name, path string, last map[string]writes.Op) bool {
	if last[path] != writes.Remove {
		return false
	}
	_, err := os.Lstat(path)
	return err != nil || strings.HasPrefix(name, ".git/") && strings.HasSuffix(name, ".lock")
}

// ExemptIgnored lifts the allow list from those of a tool's paths that git ignores, as [Judge] does for a command's.
func ExemptIgnored(ctx context.Context, project *policy.Project, dir string, rulings []policy.Ruling) {
	j, parents := &judge{ctx: ctx, project: project}, map[string]bool{}
	for _, r := range rulings {
		markParents(parents, r.Real)
	}
	for _, r := range rulings {
		j.targets = append(j.targets, Target{Ruling: r, Folder: parents[r.Real]})
	}
	j.exemptIgnored(dir)
	for i, t := range j.targets {
		rulings[i] = t.Ruling
	}
}

func markParents(parents map[string]bool, path string) {
	for p := filepath.Dir(path); !parents[p]; p = filepath.Dir(p) {
		parents[p] = true
	}
}

// exemptIgnored asks git about the paths that only an allow list refuses.
func (j *judge) exemptIgnored(dir string) {
	roots := map[string]string{}
	byRepo := map[string]map[string][]int{} // a submodule has its own rules
	for i, t := range j.targets {
		if t.MatchedBy != policy.ByAllowList {
			continue
		}
		folder := filepath.Dir(t.Real)
		if roots[folder] == "" {
			roots[folder] = toolcall.Root(folder)
		}
		root := roots[folder]
		name, _ := toolcall.Within(root, t.Real)
		if t.Folder {
			name += "/"
		}
		if byRepo[root] == nil {
			byRepo[root] = map[string][]int{}
		}
		byRepo[root][name] = append(byRepo[root][name], i)
	}
	for root, asked := range byRepo {
		repo := git.Repo{Root: root}
		if !repo.Exists() {
			continue
		}
		var names []string
		for name := range asked {
			names = append(names, name)
		}
		ignored, _ := repo.Ignored(j.ctx, names) // if git fails, nothing counts as ignored
		for name := range ignored {
			for _, i := range asked[name] {
				t := &j.targets[i]
				if t.Write.Op == writes.Change {
					t.Ruling = j.project.Exempt().Decide(dir, filepath.Join(j.project.Root(), t.Path))
				} else {
					t.Ruling = j.project.Exempt().DecideEntry(dir, t.Real)
				}
			}
		}
	}
}

// Rulings returns the strictest ruling for each path among the targets that keep accepts.
func Rulings(targets []Target, keep func(Target) bool) []policy.Ruling {
	order := []plugin.Decision{plugin.Allow, plugin.Ask, plugin.Deny}
	var rulings []policy.Ruling
	seen := map[string]int{}
	for _, t := range targets {
		switch i, ok := seen[t.Path]; {
		case !keep(t):
		case !ok:
			seen[t.Path], rulings = len(rulings), append(rulings, t.Ruling)
		case slices.Index(order, t.Decision) > slices.Index(order, rulings[i].Decision):
			rulings[i] = t.Ruling
		}
	}
	return rulings
}
