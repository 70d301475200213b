package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dshplugins/dsh-plugins/prgate/internal/source"
)

// The functions here read git's own files where they can, because starting git would slow every snapshot.

// folders returns the work tree's own git folder, and the one that it shares with the others.
func (r Repo) folders() (own, common string) {
	follow := func(dir, file, prefix string) string {
		text, err := source.Read(file)
		target := strings.TrimSpace(strings.TrimPrefix(string(text), prefix))
		if err != nil || filepath.IsAbs(target) {
			return target
		}
		return filepath.Join(dir, target)
	}
	own = filepath.Join(r.Root, ".git")
	if linked := follow(r.Root, own, "gitdir:"); linked != "" {
		own = linked
	}
	if common = follow(own, filepath.Join(own, "commondir"), ""); common == "" {
		common = own
	}
	return own, common
}

// A Move is one change of HEAD. Old is empty for a first commit.
type Move struct{ Old, New, Why string }

// LogSize returns the offset of HEAD's next move, for [Repo.Moves].
func (r Repo) LogSize() int64 {
	own, _ := r.folders()
	info, err := os.Stat(filepath.Join(own, "logs", "HEAD"))
	if err != nil {
		return 0
	}
	return info.Size()
}

// Moves returns HEAD's reflog from an offset, oldest first.
func (r Repo) Moves(offset int64) []Move {
	own, _ := r.folders()
	return reflog(filepath.Join(own, "logs", "HEAD"), offset)
}

func reflog(file string, offset int64) []Move {
	text, _ := source.Read(file) // a repository may have no reflog
	var moves []Move
	for line := range strings.Lines(string(text[min(offset, int64(len(text))):])) {
		ids, why, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if f := strings.Fields(ids); len(f) > 2 && isID(f[0]) && isID(f[1]) {
			if strings.Trim(f[0], "0") == "" {
				f[0] = ""
			}
			moves = append(moves, Move{f[0], f[1], why})
		}
	}
	return moves
}

func isID(text string) bool { return len(text) >= 40 && strings.Trim(text, "0123456789abcdef") == "" }

// Stashes returns the stash's commits, newest first.
func (r Repo) Stashes() []string {
	_, common := r.folders()
	var ids []string
	for _, move := range slices.Backward(reflog(filepath.Join(common, "logs", "refs", "stash"), 0)) {
		ids = append(ids, move.New)
	}
	return ids
}

// StashedFiles returns the versions that a stash holds of the files that it changes, untracked ones too.
func (r Repo) StashedFiles(ctx context.Context, stash string) (map[string]Blob, error) {
	parents, err := r.Parents(ctx, stash)
	if err != nil || len(parents) == 0 {
		return nil, err
	}
	files := map[string]Blob{}
	if len(parents) > 2 { // the third parent has the untracked files
		if files, err = r.Files(ctx, parents[2]); err != nil {
			return nil, err
		}
	}
	deltas, err := r.Diff(ctx, parents[0], stash, false)
	for name, delta := range deltas {
		files[name] = delta.New
	}
	return files, err
}

// Stopped returns when git last stopped half-way through changing the work tree, and whether it waits for a
// merge, rebase, cherry-pick, revert or am to be finished. A squash or a stash with conflicts gives only a time.
func (r Repo) Stopped() (at time.Time, unfinished bool) {
	own, _ := r.folders()
	for name, waits := range map[string]bool{
		"MERGE_HEAD": true, "CHERRY_PICK_HEAD": true, "REVERT_HEAD": true, "rebase-merge/done": true, "rebase-apply/next": true,
		"REBASE_HEAD": false, "SQUASH_MSG": false, "AUTO_MERGE": false,
	} {
		if info, err := os.Stat(filepath.Join(own, name)); err == nil {
			if unfinished = unfinished || waits; info.ModTime().After(at) {
				at = info.ModTime()
			}
		}
	}
	return at, unfinished
}

// Merging returns the commits that an unfinished merge, squash, cherry-pick or rebase is bringing in.
func (r Repo) Merging() []string {
	own, _ := r.folders()
	var ids []string
	for _, name := range []string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD", "SQUASH_MSG"} {
		text, _ := source.Read(filepath.Join(own, name))
		words := strings.Fields(string(text))
		if i := slices.IndexFunc(words, isID); i >= 0 {
			ids = append(ids, words[i])
		}
	}
	return ids
}

// Parents returns a commit's parents.
func (r Repo) Parents(ctx context.Context, commit string) ([]string, error) {
	return r.words(ctx, "rev-parse", commit+"^@")
}

// Originals returns the commits that a commit may have been cherry-picked or rebased from: the others with
// the same author date.
func (r Repo) Originals(ctx context.Context, commit string) ([]string, error) {
	list := func(args ...string) (string, error) {
		out, err := r.run(ctx, command{args: append([]string{"rev-list", "--format=%H %at"}, args...)})
		return string(out), err
	}
	own, err := list("-1", commit, "--")
	if err != nil {
		return nil, err
	}
	_, date, _ := strings.Cut(own, "\n"+commit+" ")
	all, err := list("--max-age="+strings.TrimSpace(date), "--all", "--reflog")
	var ids []string
	for line := range strings.Lines(all) {
		if id, rest, _ := strings.Cut(line, " "); rest == date && id != commit {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// NewCommits replaces the reflog in a repository that keeps none. It returns the commits from old to head
// that were made since a time, are not merges and are on no remote, oldest first.
func (r Repo) NewCommits(ctx context.Context, old, head string, since time.Time) ([]Move, error) {
	args := []string{"rev-list", "--reverse", "--parents", "--no-merges", fmt.Sprint("--max-age=", since.Unix()), head, "--not", "--remotes"}
	if old != "" {
		args = append(args, old)
	}
	out, err := r.run(ctx, command{args: args})
	var moves []Move
	for line := range strings.Lines(string(out)) {
		id, parent, _ := strings.Cut(strings.TrimSpace(line), " ")
		moves = append(moves, Move{parent, id, "commit"})
	}
	return moves, err
}

// Branches returns the tips of the n newest branches that head has not merged and that hold none of the given commits.
func (r Repo) Branches(ctx context.Context, head string, without []string, n int) ([]string, error) {
	args := []string{"for-each-ref", "--format=%(objectname)", "--sort=-committerdate", fmt.Sprint("--count=", n), "--no-merged=" + head}
	for _, id := range without {
		args = append(args, "--no-contains="+id)
	}
	return r.words(ctx, append(args, "refs/heads", "refs/remotes")...)
}

// UnmergedBranches returns the tips of the local branches that HEAD has not merged, by name.
func (r Repo) UnmergedBranches(ctx context.Context) (map[string]string, error) {
	out, err := r.run(ctx, command{args: []string{"for-each-ref", "--format=%(objectname) %(refname:short)", "--no-merged=HEAD", "refs/heads"}})
	tips := map[string]string{}
	for line := range strings.Lines(string(out)) {
		tip, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		tips[name] = tip
	}
	return tips, err
}
