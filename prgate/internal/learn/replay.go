package learn

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/dshplugins/dsh-plugins/prgate/internal/change"
	"github.com/dshplugins/dsh-plugins/prgate/internal/finding"
	"github.com/dshplugins/dsh-plugins/prgate/internal/git"
	"github.com/dshplugins/dsh-plugins/prgate/internal/policy"
	"github.com/dshplugins/dsh-plugins/prgate/internal/review"
	"github.com/dshplugins/dsh-plugins/prgate/internal/source"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// Recent is how many of the newest commits are worth a [Replay].
const Recent = 100

// These bound the text that a replay holds at once. What is past them is judged by its path alone.
const (
	maxFile   = 1 << 20
	maxCommit = 200 // files
)

// A Stopped commit is one that a policy would have failed.
type Stopped struct {
	Commit  string   `json:"commit"`
	Subject string   `json:"subject"`
	Reasons []string `json:"reasons"` // each a path with the rule that it failed, or with a kind of finding
}

// Replay judges each commit by itself, and returns those with a denied path or an error.
func Replay(ctx context.Context, repo git.Repo, project *policy.Project, commits []git.Logged) ([]Stopped, error) {
	stopped := []Stopped{}
	for _, commit := range commits {
		var reasons []string
		names := slices.Sorted(maps.Keys(commit.Files))
		rules := project.ForAuthors([]policy.Author{{Name: commit.Name, Email: commit.Email}})
		for _, name := range names {
			if r := rules.DecideName(name); r.Decision == plugin.Deny {
				reasons = append(reasons, name+" "+r.MatchedBy)
			}
		}
		if len(names) <= maxCommit {
			set, err := contents(ctx, repo, commit, names)
			if err != nil {
				return nil, err
			}
			for _, f := range review.Change(set, project.Review()) {
				if f.Level == finding.Error {
					reasons = append(reasons, fmt.Sprintf("%s:%d %s", f.Path, f.Line, f.Kind))
				}
			}
		}
		if len(reasons) > 0 {
			stopped = append(stopped, Stopped{commit.ID, commit.Subject, reasons})
		}
	}
	return stopped, nil
}

// contents returns the change to those of names whose text git has, before and after.
func contents(ctx context.Context, repo git.Repo, commit git.Logged, names []string) (change.Set, error) {
	var ids []string
	for _, delta := range commit.Files {
		ids = append(ids, delta.Old.ID, delta.New.ID)
	}
	texts := map[string][]byte{"": nil}
	err := repo.Blobs(ctx, slices.DeleteFunc(ids, func(id string) bool { return id == "" }), maxFile, func(id string, data []byte) {
		if text := source.Text(data); !slices.Contains(text, 0) {
			texts[id] = text
		}
	})
	var set change.Set
	for _, name := range names {
		old, now := commit.Files[name].Old.ID, commit.Files[name].New.ID
		before, hasBefore := texts[old]
		if after, hasAfter := texts[now]; hasBefore && hasAfter {
			set.Files = append(set.Files, change.File{Path: name, Before: before, After: after, Existed: old != "", Exists: now != ""})
		}
	}
	return set, err
}
