package loss

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/dshplugins/dsh-plugins/prgate/internal/git"
	"github.com/dshplugins/dsh-plugins/prgate/internal/writes"
)

// A stack is a repository's stash as a line's commands would leave it, newest first.
type stack struct {
	repo    git.Repo
	entries []entry
	pushes  []writes.Step // not yet among the entries, since only git can say whether they add one
	popped  bool          // the line has put changes into the work tree
}

type entry struct {
	id     string
	number int  // before the line
	agents bool // the agent made or applied it
}

func (j Judge) stack(root string) *stack {
	s := &stack{repo: git.Repo{Root: root}}
	for n, id := range s.repo.Stashes() {
		newInTurn := root == j.Root && j.Turn != nil && !slices.Contains(j.Turn.Stashes, id)
		s.entries = append(s.entries, entry{id, n, newInTurn || slices.Contains(j.Stashes, id)})
	}
	return s
}

// play follows one step, and returns what it would lose, or "".
func (s *stack) play(ctx context.Context, step writes.Step) string {
	if step.Act == writes.PushStash {
		step.AfterWrite = step.AfterWrite || s.popped
		s.pushes = append(s.pushes, step)
		return ""
	}
	if !slices.ContainsFunc(s.entries, func(e entry) bool { return !e.agents }) {
		return ""
	}
	s.addPushes(ctx)
	if step.Act == writes.ClearStash || step.Act == writes.DropStash && step.Stash == writes.AnyStash {
		return s.firstLoss(ctx, step, s.entries)
	}
	if step.Stash == writes.AnyStash || step.Stash >= len(s.entries) {
		return ""
	}
	if step.Act == writes.ApplyStash {
		s.entries[step.Stash].agents, s.popped = true, true
		return ""
	}
	taken := s.entries[step.Stash]
	s.entries = slices.Delete(s.entries, step.Stash, step.Stash+1)
	if step.Act == writes.PopStash {
		s.popped = true
		return ""
	}
	return s.firstLoss(ctx, step, []entry{taken})
}

// addPushes adds an entry for each push that has something to save. After one that has not, a drop
// takes whatever was on top before.
func (s *stack) addPushes(ctx context.Context) {
	for _, push := range s.pushes {
		saves := push.AfterWrite
		if !saves {
			status, _ := s.repo.Status(ctx) // if git fails, so will the push
			saves = slices.ContainsFunc(slices.Collect(maps.Values(status.Dirty)), func(d git.Dirty) bool { return d.Tracked || push.Untracked })
		}
		if saves {
			s.entries = slices.Insert(s.entries, 0, entry{agents: true})
		}
	}
	s.pushes = nil
}

// firstLoss describes the first of the entries that is the only copy of someone else's changes.
func (s *stack) firstLoss(ctx context.Context, step writes.Step, entries []entry) string {
	for _, e := range entries {
		if e.agents {
			continue
		}
		files, err := s.repo.StashedFiles(ctx, e.id)
		if err != nil {
			return fmt.Sprintf("git could not say what %s would throw away (%v)", step.Command, err)
		}
		maps.DeleteFunc(files, func(name string, b git.Blob) bool { return b.Mode == "" || s.repo.HasContent(name, b.ID) })
		if len(files) > 0 {
			return fmt.Sprintf("%s would throw away stash@{%d}, which the agent neither made nor applied, with its changes to %s",
				step.Command, e.number, some(slices.Sorted(maps.Keys(files))))
		}
	}
	return ""
}
