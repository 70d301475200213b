package audit

import (
	"bytes"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/dshplugins/dsh-plugins/prgate/internal/finding"
	"github.com/dshplugins/dsh-plugins/prgate/internal/git"
	"github.com/dshplugins/dsh-plugins/prgate/internal/ledger"
	"github.com/dshplugins/dsh-plugins/prgate/internal/policy"
	"github.com/dshplugins/dsh-plugins/prgate/internal/source"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// A Problem is a changed file that the policy objects to, or that has new findings.
type Problem struct {
	policy.Ruling // Allow, if only the content is wrong
	Findings      []finding.Finding
	Was           Version
	Source        string // the commit that has Was, if that is in git
	Deleted       bool
	Committed     bool // a commit of this turn changed it
	Ignored       bool // by git
}

// changed is one file's difference from the snapshot.
type changed struct {
	name           string
	before, after  Version
	head           git.Blob // in HEAD now, if the file is dirty or HEAD's version changed
	dirty, ignored bool

	ruling   policy.Ruling
	findings []finding.Finding
	sum      string
}

// Compare returns the problems among the changes since the snapshot, by path. It
// leaves out what git brought and what the ledger shows was judged already, and,
// unless until is zero, the files that were changed after that time.
func (s *Snapshot) Compare(ctx context.Context, judge *policy.Judge, book ledger.Ledger, until time.Time) ([]Problem, error) {
	repo := git.Repo{Root: s.Root}
	var project *policy.Project
	var reading sync.WaitGroup
	reading.Go(func() { project = judge.Project(s.Root) })
	status, err := repo.WorkTree(ctx)
	reading.Wait()
	if err != nil {
		return nil, err
	}
	moved, err := repo.Diff(ctx, s.Head, status.Head, false)
	if err != nil {
		return nil, err
	}
	edited := !s.Broken && (project.Saved().Name != s.Policy.Name || !bytes.Equal(project.Saved().Data, s.Policy.Data))
	latest := project
	if edited {
		project = judge.Restore(s.Root, s.Policy)
	}
	changes := s.changes(status, moved, protectedIgnored(project, status.Ignored))
	if !until.IsZero() {
		changes = slices.DeleteFunc(changes, func(c *changed) bool { return s.changedAt(c.name).After(until) })
	}
	if len(changes) == 0 {
		return nil, nil
	}
	past := &history{Snapshot: s, reviewer: reviewer{repo: repo, tree: newWorkTree(ctx, s.Root, nil)}, head: status.Head, moved: moved}
	if err := past.readMoves(ctx); err != nil {
		return nil, err
	}
	changes = slices.DeleteFunc(changes, past.cameWithHead)
	record, err := ReadRecord(book, s.Ledger)
	if err != nil {
		record = Record{} // the guard refuses writes that it cannot record, so no write was recorded
	}
	// A policy file that changed without a recorded write is not trusted. The snapshot's policy is used
	// instead, and the writes that the new one allowed are judged again.
	if edited && !slices.ContainsFunc(changes, func(c *changed) bool {
		return (c.name == s.Policy.Name || c.name == latest.Saved().Name) && !s.isRecorded(c, record)
	}) {
		project, edited = latest, false
	}
	past.settings = project.Review()
	if err := past.addFindings(ctx, changes, status); err != nil {
		return nil, err
	}
	for _, c := range changes {
		s.judge(c, project, record, edited)
	}
	changes = slices.DeleteFunc(changes, (*changed).clean)
	if err := past.dropExplainedByGit(ctx, changes); err != nil {
		return nil, err
	}
	var problems []Problem
	for _, c := range slices.DeleteFunc(changes, (*changed).clean) {
		was, commit := past.withoutOwnWork(c)
		was.Marks, was.Lines = nil, nil
		_, own := past.own[c.name]
		_, inHead := moved[c.name]
		problems = append(problems, Problem{c.ruling, c.findings, was, commit, !c.after.Exists(), own && inHead, c.ignored})
	}
	return problems, nil
}

func (c *changed) clean() bool { return c.ruling.Decision == plugin.Allow && len(c.findings) == 0 }

// changes lists the files that differ from the snapshot, by name.
func (s *Snapshot) changes(status git.Status, moved map[string]git.Delta, protectedIgnored []string) []*changed {
	slices.Sort(protectedIgnored)
	ignoredNow := Snapshot{Ignored: slices.Sorted(slices.Values(status.Ignored))}
	names := slices.Concat(slices.Collect(maps.Keys(s.Files)), slices.Collect(maps.Keys(status.Dirty)), slices.Collect(maps.Keys(moved)), protectedIgnored)
	slices.Sort(names)
	var changes []*changed
	for _, name := range slices.Compact(names) {
		dirty, isDirty := status.Dirty[name]
		c := &changed{name: name, dirty: isDirty, head: dirty.Head, before: Version{Blob: dirty.Head}, ignored: !isDirty && ignoredNow.wasIgnored(name)}
		if delta, ok := moved[name]; ok {
			c.head, c.before.Blob = delta.New, delta.Old
		}
		if c.before.Mode == git.Submodule || c.head.Mode == git.Submodule {
			// Only the commit that a submodule is pinned to is the project's.
			if c.after = (Version{Blob: c.head}); c.before.Blob != c.head {
				changes = append(changes, c)
			}
			continue
		}
		noted, wasNoted := s.Files[name]
		if !wasNoted && !isDirty && !c.ignored {
			c.after = Version{Blob: c.head}
		} else if c.after = s.stat(name); wasNoted {
			c.before = noted
		} else if dirty.Mode != "" && c.after.Exists() {
			c.after.Mode = dirty.Mode // git knows whether the file system keeps modes
		}
		old := c.after.Exists() && c.after.Time != 0 && c.after.Time < s.Taken.Add(-timestampResolution).UnixNano()
		switch {
		case wasNoted && old && c.before.Mode == c.after.Mode && c.before.Size == c.after.Size && c.before.Time == c.after.Time:
			continue
		case !wasNoted && !c.before.Exists() && s.wasIgnored(name) && !s.changedAt(name).After(s.Taken):
			continue // it was there all along
		case c.after.Time != 0 && (c.before.ID != "" || c.head.ID != ""):
			s.read(name, &c.after)
		}
		if !c.before.same(c.after) {
			changes = append(changes, c)
		}
	}
	return changes
}

// changedAt returns when a file was last changed or, from its nearest folder, removed.
func (s *Snapshot) changedAt(name string) time.Time {
	for abs := filepath.Join(s.Root, name); abs != filepath.Dir(abs); abs = filepath.Dir(abs) {
		if info, err := os.Lstat(abs); err == nil {
			return info.ModTime()
		}
	}
	return time.Time{}
}

// content returns a changed file's bytes, if it can be read.
func (s *Snapshot) content(c *changed) ([]byte, bool) {
	v := s.stat(c.name)
	data, ok := s.read(c.name, &v)
	if ok && c.after.ID == "" {
		c.after.ID, c.after.Plain = v.ID, v.Plain
	}
	return data, ok
}

// isRecorded reports whether the ledger has the file's present content, or its deletion.
func (s *Snapshot) isRecorded(c *changed, record Record) bool {
	if !c.after.Exists() {
		return record.Removed(c.name)
	}
	return record.Has(c.name) && record.Wrote(c.name, s.sum(c))
}

// sum returns the SHA-256 of a changed file, or "" if it is gone.
func (s *Snapshot) sum(c *changed) string {
	if c.sum == "" {
		c.sum, _ = source.Sum(filepath.Join(s.Root, c.name))
	}
	return c.sum
}

// judge gives c its ruling, and drops the findings that were already reported when the file was written. If
// again is set, the policy file was changed behind the guard's back, so a denied write is not excused by
// being in the ledger.
func (s *Snapshot) judge(c *changed, project *policy.Project, record Record, again bool) {
	if c.ignored {
		project = project.Exempt()
	}
	c.ruling = project.DecideName(c.name)
	if c.ruling.MatchedBy == policy.ByLedger || c.ruling.Decision != plugin.Allow && (!again || c.ruling.Decision == plugin.Ask) && s.isRecorded(c, record) {
		c.ruling = c.ruling.Waived()
	}
	if len(c.findings) > 0 {
		c.findings = record.Untold(c.name, s.sum(c), c.findings)
	}
	if !c.clean() && c.after.ID == "" {
		s.content(c) // its id may show that git brought it
	}
}
