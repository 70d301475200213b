package audit

import (
	"context"
	"maps"
	"slices"

	"github.com/dshplugins/dsh-plugins/prgate/internal/finding"
	"github.com/dshplugins/dsh-plugins/prgate/internal/git"
	"github.com/dshplugins/dsh-plugins/prgate/internal/policy"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// An Item is a changed file in the work tree that has something open.
type Item struct {
	policy.Ruling // Allow, if only the content is wrong or could not be read
	Findings      []finding.Finding
	Verb          string // created, changed or deleted
	Committed     bool   // the work tree has the file as HEAD does
	Unread        bool
}

// Flagged says which files the gate has lately objected to, and the commit from before the first objection.
type Flagged struct {
	Base  string
	Paths []string
}

// Open returns what is wrong with the work tree now, sorted by path. It covers uncommitted changes and
// commits that no remote has. In a repository that was never pushed those would be the whole history, so
// there it covers only the commits to flagged files. A change that the record shows as approved is left
// out.
func Open(ctx context.Context, project *policy.Project, record Record, flagged Flagged) ([]Item, error) {
	repo := git.Repo{Root: project.Root()}
	status, err := repo.WorkTree(ctx)
	if err != nil {
		return nil, err
	}
	fork, own, err := unpushedBase(ctx, repo, status.Head, flagged)
	if err != nil {
		return nil, err
	}
	moved, err := repo.Diff(ctx, fork, status.Head, false)
	if err != nil {
		return nil, err
	}
	// The other commits' files are read too, as a test may have moved there, but are not reported.
	maps.DeleteFunc(moved, func(name string, _ git.Delta) bool {
		_, dirty := status.Dirty[name]
		return dirty && !own[name]
	})
	s := &Snapshot{Root: repo.Root, SHA256: status.SHA256}
	changes := s.changes(status, moved, nil)
	edits := make([]edit, len(changes))
	for i, c := range changes {
		edits[i] = edit{path: c.name, before: side{Blob: c.before.Blob}, after: side{Blob: c.head}}
		if c.dirty {
			edits[i].after = s.onDisk(c)
		}
	}
	result, err := reviewer{repo, project.Review(), newWorkTree(ctx, repo.Root, nil)}.review(ctx, edits)
	var items []Item
	for _, c := range slices.DeleteFunc(changes, func(c *changed) bool { return !c.dirty && !own[c.name] }) {
		item := Item{project.DecideName(c.name), result.findings[c.name], "changed", !c.dirty, result.unread[c.name]}
		if project.Err() != nil || item.MatchedBy == policy.ByLedger || item.Decision == plugin.Ask && s.isRecorded(c, record) {
			item.Ruling = item.Waived()
		}
		if !c.after.Exists() {
			item.Verb = "deleted"
		} else if !c.before.Exists() {
			item.Verb = "created"
		}
		if item.Decision != plugin.Allow || len(item.Findings) > 0 || item.Unread {
			items = append(items, item)
		}
	}
	return items, err
}

// unpushedBase returns the commit to compare HEAD with, and the files whose commits since then count.
func unpushedBase(ctx context.Context, repo git.Repo, head string, flagged Flagged) (fork string, own map[string]bool, err error) {
	if head == "" {
		return "", nil, nil
	}
	fork, names, err := repo.Unpushed(ctx, head)
	if err == nil && fork == "" && flagged.Base != "" {
		if fork, err = repo.Commit(ctx, flagged.Base); fork != "" {
			fork, err = repo.MergeBase(ctx, fork, head)
		}
		names = flagged.Paths
	}
	if fork == "" {
		return head, nil, err
	}
	own = map[string]bool{}
	for _, name := range names {
		own[name] = true
	}
	return fork, own, err
}
