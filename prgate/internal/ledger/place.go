package ledger

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

var errReplaced = errors.New("it was replaced while being opened")

// A place is a file under a trusted folder. Below that folder only plain folders
// and a regular file are accepted. os.Root alone is not enough, since it follows
// a link to another file of the project.
type place struct {
	base    string
	folders []string
	name    string
	// soleName refuses a hard link, which may be another of the project's files.
	soleName bool
}

func (p place) folder() string { return filepath.Join(p.base, filepath.Join(p.folders...)) }
func (p place) path() string   { return filepath.Join(p.folder(), p.name) }

// locate resolves the links that the person chose: those in the project's root,
// or all of them if the ledger is not confined.
func (l Ledger) locate() (place, error) {
	trusted := l.root
	if !l.confined {
		trusted = nearestExisting(l.file)
	}
	rest, err := filepath.Rel(trusted, l.file)
	if err != nil {
		return place{}, err
	}
	base, err := filepath.EvalSymlinks(trusted)
	if err != nil {
		return place{}, err
	}
	if rest == "." {
		return place{base: filepath.Dir(base), name: filepath.Base(base)}, nil
	}
	parts := strings.Split(rest, string(filepath.Separator))
	return place{base: base, folders: parts[:len(parts)-1], name: parts[len(parts)-1], soleName: l.confined}, nil
}

func nearestExisting(path string) string {
	for {
		if _, err := os.Lstat(path); err == nil || filepath.Dir(path) == path {
			return path
		}
		path = filepath.Dir(path)
	}
}

// openFolder opens the folder that holds the file.
func (p place) openFolder(create bool) (*os.Root, error) {
	dir, err := os.OpenRoot(p.base)
	for i := 0; err == nil && i < len(p.folders); i++ {
		parent := dir
		dir, err = descend(parent, p.folders[i], create)
		release(parent)
	}
	return dir, err
}

func descend(parent *os.Root, name string, create bool) (*os.Root, error) {
	seen, err := parent.Lstat(name)
	if create && errors.Is(err, fs.ErrNotExist) {
		if err = parent.Mkdir(name, 0o755); err == nil || errors.Is(err, fs.ErrExist) {
			seen, err = parent.Lstat(name)
		}
	}
	if err != nil {
		return nil, err
	}
	if seen.Mode().Type() != fs.ModeDir {
		return nil, wrongKind(parent, seen, "a folder")
	}
	dir, err := parent.OpenRoot(name)
	if err != nil {
		return nil, err
	}
	if opened, err := dir.Stat("."); err != nil || !os.SameFile(seen, opened) {
		release(dir)
		return nil, errReplaced
	}
	return dir, nil
}

// openRegular opens a regular file. It looks first, since merely opening a FIFO
// or device has effects, and again afterwards in case of a swap.
func openRegular(dir *os.Root, name string, flag int) (*os.File, error) {
	seen, err := dir.Lstat(name)
	if flag&os.O_CREATE != 0 && errors.Is(err, fs.ErrNotExist) {
		f, err := dir.OpenFile(name, flag|os.O_EXCL, 0o644) // O_EXCL follows no link
		if errors.Is(err, fs.ErrExist) {
			err = errReplaced
		}
		return f, err
	}
	if err != nil {
		return nil, err
	}
	if !seen.Mode().IsRegular() {
		return nil, wrongKind(dir, seen, "a regular file")
	}
	f, err := dir.OpenFile(name, flag&^os.O_CREATE|noStall, 0)
	if err != nil {
		return nil, err
	}
	if opened, err := f.Stat(); err != nil || !os.SameFile(seen, opened) || !opened.Mode().IsRegular() {
		release(f)
		return nil, errReplaced
	}
	return f, nil
}

func wrongKind(dir *os.Root, info fs.FileInfo, want string) error {
	kind := "a special file"
	switch mode := info.Mode(); {
	case mode&fs.ModeSymlink != 0:
		kind = "a link"
	case mode&fs.ModeNamedPipe != 0:
		kind = "a FIFO"
	case mode&fs.ModeDevice != 0:
		kind = "a device"
	case mode.IsDir():
		kind = "a folder"
	case mode.IsRegular():
		kind = "a file"
	}
	return refusal{filepath.Join(dir.Name(), info.Name()) + " is " + kind + ", not " + want, "move it away"}
}

// check goes through the motions of an append without changing anything.
func (p place) check(wait time.Duration) error {
	dir, err := p.openFolder(false)
	if err == nil {
		defer release(dir)
		err = p.locked(dir, 0, wait, func(*os.File, int64) error { return nil })
	}
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return writable(nearestExisting(p.path()))
	}
	return err
}

// release closes something that has no unsaved data.
func release(c io.Closer) { _ = c.Close() }
