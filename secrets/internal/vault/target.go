package vault

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

// A Target is a file that may hold secrets. Only [Vault.Target] makes one.
type Target struct{ path string }

// Path returns the file's absolute path, with links resolved.
func (t Target) Path() string { return t.path }

// Target checks that file, seen from the absolute folder dir, may hold secrets: it
// passes [Vault.Locate], and git does not track it. It changes nothing.
func (v *Vault) Target(ctx context.Context, dir, file string) (Target, error) {
	path, err := v.Locate(dir, file)
	if err == nil {
		_, err = untracked(ctx, path)
	}
	if err != nil {
		return Target{}, err
	}
	return Target{path}, nil
}

// Locate returns the real path of file, which must be a regular file or absent,
// and inside dir's project unless the config allows otherwise. Its errors are
// [ErrInvalidFile] and [ErrOutside].
func (v *Vault) Locate(dir, file string) (string, error) {
	located, err := toolcall.Locate(dir, file)
	if err != nil {
		return "", refuse(ErrInvalidFile, "%v", err)
	}
	path := located.Real
	if root := toolcall.Root(dir); !v.allowOutside && !inside(root, path) {
		return "", refuse(ErrOutside, "%q leads outside the project; use a file under %s, or set allowOutsideCwd", file, root)
	}
	inGit := slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), func(part string) bool { return strings.EqualFold(part, ".git") })
	if inGit || inside(v.dir, path) && strings.HasPrefix(filepath.Base(path), "registry.") {
		return "", refuse(ErrInvalidFile, "%q belongs to git or to the registry; use a file such as .env", file)
	}
	if strings.ContainsAny(path, "\r\n") {
		return "", refuse(ErrInvalidFile, "%q has a line break in its path, so git could not ignore it", file)
	}
	switch info, err := os.Stat(path); {
	case err == nil && !info.Mode().IsRegular(), os.IsPathSeparator(file[len(file)-1]):
		return "", refuse(ErrInvalidFile, "%q is not a regular file; use a file such as .env", file)
	case err != nil && !os.IsNotExist(err):
		return "", refuse(ErrInvalidFile, "%v", err)
	}
	return path, nil
}

// Source is [Vault.Locate] for a file that is only read. A managed one may lie
// anywhere, as when a work tree links to the .env of the main one.
func (v *Vault) Source(dir, file string) (string, error) {
	view, err := v.View()
	if err != nil {
		return "", err
	}
	if located, err := toolcall.Locate(dir, file); err == nil && len(view.NamesIn(located.Real)) > 0 {
		return located.Real, nil
	}
	return v.Locate(dir, file)
}

// inside reports whether the real path lies in folder.
func inside(folder, path string) bool {
	located, err := toolcall.Locate(folder, folder)
	_, ok := toolcall.Within(located.Real, path)
	return err == nil && ok
}
