// Package loss finds the git commands that would throw away the person's work: a stash
// that the agent neither made nor applied, or their edits during an unfinished merge or
// rebase. It runs git only for a line that has such a command.
package loss

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dshplugins/dsh-plugins/prgate/internal/audit"
	"github.com/dshplugins/dsh-plugins/prgate/internal/git"
	"github.com/dshplugins/dsh-plugins/prgate/internal/ledger"
	"github.com/dshplugins/dsh-plugins/prgate/internal/source"
	"github.com/dshplugins/dsh-plugins/prgate/internal/writes"
)

const (
	// gitTime bounds the judging of one line, within the 30 s that DSH gives a hook.
	gitTime = 5 * time.Second
	// settleTime is how long git may go on writing files after it has noted a conflict, as rerere does.
	settleTime = time.Second
)

// A Judge knows which work in a project is the agent's.
type Judge struct {
	Root    string
	Ledger  ledger.Ledger
	Stashes []string        // those that the agent made or applied; see [Watch]
	Turn    *audit.Snapshot // how this turn began; nil if it has run nothing yet
}

// Losses returns a clause for each step that would lose work that is not the agent's.
func (j Judge) Losses(ctx context.Context, steps []writes.Step) (whys []string) {
	ctx, cancel := context.WithTimeout(ctx, gitTime)
	defer cancel()
	stacks := map[string]*stack{}
	for _, step := range steps {
		var why string
		switch step.Act {
		case writes.ResetStaged, writes.AbortStaged, writes.AbortAll:
			why = j.abort(ctx, step)
		default:
			if stacks[step.Root] == nil {
				stacks[step.Root] = j.stack(step.Root)
			}
			why = stacks[step.Root].play(ctx, step)
		}
		if why != "" && !slices.Contains(whys, why) {
			whys = append(whys, why)
		}
	}
	return whys
}

// abort looks for files that were edited after git stopped, and not by the agent.
func (j Judge) abort(ctx context.Context, step writes.Step) string {
	repo := git.Repo{Root: step.Root}
	stopped, unfinished := repo.Stopped()
	if step.Root != j.Root || !repo.Exists() || !unfinished && step.Act != writes.ResetStaged {
		return ""
	}
	status, err := repo.Status(ctx)
	if err != nil {
		return fmt.Sprintf("git could not say what %s would throw away (%v)", step.Command, err)
	}
	record, _ := audit.ReadRecord(j.Ledger, 0) // without a ledger, no edit is known to be the agent's
	var lost []string
	for _, name := range slices.Sorted(maps.Keys(status.Dirty)) {
		dirty, path := status.Dirty[name], filepath.Join(j.Root, name)
		info, err := os.Lstat(path)
		switch {
		case err != nil || !dirty.Staged && (step.Act != writes.AbortAll || !dirty.Tracked):
		case !info.ModTime().After(stopped.Add(settleTime)): // git wrote it
		case j.Turn != nil && info.ModTime().After(j.Turn.Taken): // one of this turn's commands did
		default:
			if sum, _ := source.Sum(path); !record.Wrote(name, sum) {
				lost = append(lost, name)
			}
		}
	}
	if len(lost) == 0 {
		return ""
	}
	return fmt.Sprintf("%s would throw away edits to %s that the agent is not known to have made", step.Command, some(lost))
}

// some names the first few files.
func some(names []string) string {
	const most = 5
	text := strings.Join(names[:min(len(names), most)], ", ")
	if len(names) > most {
		text += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return text
}
