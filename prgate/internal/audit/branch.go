package audit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/dshplugins/dsh-plugins/prgate/internal/git"
	"github.com/dshplugins/dsh-plugins/prgate/internal/policy"
	"github.com/dshplugins/dsh-plugins/prgate/internal/residue"
	"github.com/dshplugins/dsh-plugins/prgate/internal/source"
)

// A File is one that a branch changes.
type File struct {
	policy.Ruling
	Findings  []residue.Finding
	Unread    bool // it is too large to scan, or git does not have its content
	Accounted bool // the record has its content, or its deletion
}

// A Branch is the verdict on the commits since a merge base.
type Branch struct {
	Project *policy.Project // as the base has it
	Files   []File          // by path
}

// Review judges what HEAD has changed since it left base, by the policy file that base has.
func Review(ctx context.Context, judge *policy.Judge, root, base string, record Record) (Branch, error) {
	repo := git.Repo{Root: root}
	tip, deltas, err := branchDeltas(ctx, repo, base)
	if err != nil {
		return Branch{}, err
	}
	b := Branch{Project: judge.Committed(root, func(name string) ([]byte, error) { return repo.File(ctx, tip, name) })}
	if err := b.Project.Err(); err != nil {
		return b, fmt.Errorf("the policy in %s cannot be used: %w", base, err)
	}
	users := map[string][]int{}
	for i, name := range slices.Sorted(maps.Keys(deltas)) {
		now := deltas[name].New
		file := File{Ruling: b.Project.DecideName(name), Accounted: now.ID == "" && record.Removed(name)}
		if file.Unread = now.ID != "" && now.Mode != git.Submodule; file.Unread {
			users[now.ID] = append(users[now.ID], i)
		}
		b.Files = append(b.Files, file)
	}
	// Only the few files with residue are kept, to be compared with what they were.
	texts, older := map[int][]byte{}, map[string][]int{}
	err = repo.Blobs(ctx, slices.Collect(maps.Keys(users)), MaxFile, func(id string, data []byte) {
		text := source.Text(data)
		for _, i := range users[id] {
			file := &b.Files[i]
			file.Unread, file.Findings = false, residue.Scan(file.Path, text)
			// Git may have changed the line ends of what was written.
			file.Accounted = record.Has(file.Path) && (record.Wrote(file.Path, source.SumOf(data)) ||
				record.Wrote(file.Path, source.SumOf(bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n")))))
			if old := deltas[file.Path].Old.ID + deltas[file.Path].From.ID; len(file.Findings) > 0 && old != "" {
				texts[i], older[old] = bytes.Clone(text), append(older[old], i)
			}
		}
	})
	if err != nil {
		return b, err
	}
	return b, repo.Blobs(ctx, slices.Collect(maps.Keys(older)), 2*MaxFile, func(id string, data []byte) {
		for _, i := range older[id] {
			file := &b.Files[i]
			file.Findings = residue.Note(file.Path, source.Text(data)).Drop(file.Findings, texts[i])
		}
	})
}

// branchDeltas returns base's commit, and what HEAD has changed since the merge base.
func branchDeltas(ctx context.Context, repo git.Repo, base string) (string, map[string]git.Delta, error) {
	if !repo.Exists() {
		return "", nil, fmt.Errorf("%s is not in a git repository", repo.Root)
	}
	tip, err := repo.Commit(ctx, base)
	if err != nil {
		return "", nil, err
	} else if tip == "" {
		return "", nil, fmt.Errorf("%q names no commit here; fetch it first (in GitHub Actions, check out with fetch-depth: 0)", base)
	}
	head, err := repo.Commit(ctx, "HEAD")
	if err != nil || head == "" {
		return "", nil, errors.Join(errors.New("this branch has no commit yet"), err)
	}
	fork, err := repo.MergeBase(ctx, tip, head)
	if err != nil {
		return "", nil, err
	} else if fork == "" {
		return "", nil, fmt.Errorf("HEAD and %q share no commit; if the clone is shallow, run git fetch --unshallow (in GitHub Actions, fetch-depth: 0)", base)
	}
	deltas, err := repo.Diff(ctx, fork, head, true)
	return tip, deltas, err
}
