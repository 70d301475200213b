package loss

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/dshplugins/dsh-plugins/prgate/internal/git"
	"github.com/dshplugins/dsh-plugins/prgate/internal/writes"
)

// A Watch is a repository's stash before a command that may add to it or apply a part of it.
type Watch struct {
	Root    string
	Before  []string
	Applies map[string]string `json:",omitempty"` // for each stash that may be applied, the stamp of its files
}

// Watches returns a watch for each of a line's steps that needs one.
func Watches(ctx context.Context, steps []writes.Step) (watches []Watch) {
	ctx, cancel := context.WithTimeout(ctx, gitTime)
	defer cancel()
	for _, step := range steps {
		if step.Act != writes.PushStash && step.Act != writes.ApplyStash && step.Act != writes.PopStash {
			continue
		}
		repo := git.Repo{Root: step.Root}
		w := Watch{Root: step.Root, Before: repo.Stashes()}
		pushed := slices.ContainsFunc(watches, func(w Watch) bool { return w.Root == step.Root && w.Applies == nil })
		if step.Act != writes.PushStash {
			if pushed || step.Stash == writes.AnyStash || step.Stash >= len(w.Before) {
				continue // it is the line's own stash, or an unknown one
			}
			id := w.Before[step.Stash]
			w.Applies = map[string]string{id: stampFiles(ctx, repo, id)}
		}
		watches = append(watches, w)
	}
	return watches
}

// Claimed returns the stashes that the command made or applied. An exit status cannot tell, since git
// fails both when it applies a stash with conflicts and when it refuses to. So the files decide.
func (w Watch) Claimed(ctx context.Context) []string {
	ctx, cancel := context.WithTimeout(ctx, gitTime)
	defer cancel()
	repo := git.Repo{Root: w.Root}
	return slices.DeleteFunc(repo.Stashes(), func(id string) bool {
		stamp, applies := w.Applies[id]
		return slices.Contains(w.Before, id) && (!applies || stamp == stampFiles(ctx, repo, id))
	})
}

// stampFiles returns a value that changes whenever one of a stash's files is written in the work tree.
func stampFiles(ctx context.Context, repo git.Repo, id string) string {
	files, _ := repo.StashedFiles(ctx, id) // if git fails, so will the command
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if info, err := os.Lstat(filepath.Join(repo.Root, name)); err == nil {
			fmt.Fprintln(sum, name, info.Size(), info.ModTime().UnixNano())
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}
