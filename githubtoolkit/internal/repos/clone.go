package repos

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/action"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

type cloneInput struct {
	action.InRepo
	Dir    string `json:"dir,omitempty"`
	Branch string `json:"branch,omitempty"`
}

func clone(ctx context.Context, c *action.Call, in cloneInput) (action.Plan, error) {
	repo, err := c.LoadedRepo(ctx)
	if err != nil {
		return action.Plan{}, err
	}
	ref, err := repo.Branch(ctx, in.Branch)
	if err != nil {
		return action.Plan{}, err
	}
	dir := cmp.Or(in.Dir, repo.Name)
	if _, err := destination(c, dir); err != nil {
		return action.Plan{}, err
	}
	act := func(ctx context.Context) (result plugin.Result, err error) {
		data := repositoryOf(repo.Info)
		data.Dir, err = cloneInto(ctx, c, repo, dir, ref)
		return plugin.Result{Text: fmt.Sprintf("Cloned %s into %s", data, data.Dir), Data: data}, err
	}
	return action.Plan{Do: fmt.Sprintf("Clone %s into %q", repo.Label(), dir), Writes: []string{dir}, Timeout: c.Config.WatchTimeout(), Act: act}, nil
}

// destination returns the real path of a folder in the project that does not exist yet.
func destination(c *action.Call, dir string) (string, error) {
	path, err := c.Caller.Resolve(dir)
	if err != nil {
		return "", err
	}
	for part := range strings.SplitSeq(filepath.ToSlash(path), "/") {
		if strings.EqualFold(strings.TrimRight(part, ". "), ".git") {
			return "", fmt.Errorf("%q is inside git's own folder; choose another dir", dir)
		}
	}
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return "", cmp.Or(err, fmt.Errorf("%q already exists, and a clone never overwrites; clone with another dir", dir))
	}
	return path, nil
}

// cloneInto returns the folder that it made. After a failure that folder is gone.
func cloneInto(ctx context.Context, c *action.Call, repo *action.Repo, dir, ref string) (string, error) {
	address, access, err := repo.GitAccess(ctx)
	if err != nil {
		return "", err
	}
	path, err := destination(c, dir)
	if err != nil {
		return "", err
	}
	// Mkdir fails on a folder that exists, so only our own is ever removed.
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.Mkdir(path, 0o777)); err != nil {
		return "", err
	}
	args := []string{"clone", "--quiet"}
	if ref != "" {
		args = append(args, "--branch="+ref)
	}
	if _, err := c.Run.Git(ctx, path, access, append(args, "--", address, ".")...); err != nil {
		return "", errors.Join(fmt.Errorf("the clone failed: %w", err), os.RemoveAll(path))
	}
	return path, nil
}
