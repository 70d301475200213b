package toolcall

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

// maxLinks is above every kernel's own limit, so no path that works is refused.
const maxLinks = 64

// A Path is a file under each name that a guard must judge. All are absolute and clean.
type Path struct {
	// Spelled is the path as written, with ".." removed lexically.
	Spelled string
	// Real is Spelled with links resolved, dangling ones too. The file need not exist.
	Real string
	// Also lists the other places where a write may land, and is usually empty.
	// Hosts differ on two points: some apply ".." after following the link before
	// it, as the kernel does, and some replace a final link instead of its target.
	Also []string
}

// Locate resolves path, which if relative starts at the absolute folder dir. Like
// DSH it trims no spaces and expands no "~". It never uses the process's own
// directory, and fails on a blank path, a NUL, a link loop or an unreadable folder.
func Locate(dir, path string) (Path, error) {
	raw, err := anchor(dir, path)
	if err != nil {
		return Path{}, err
	}
	found := Path{Spelled: filepath.Clean(raw)}
	readings := []string{found.Spelled}
	if strings.Contains(raw, "..") && runtime.GOOS != "windows" {
		readings = append(readings, raw)
	}
	for _, reading := range readings {
		target, entry, err := resolve(reading)
		if err != nil {
			return Path{}, fmt.Errorf("cannot resolve %.200q: %w", path, err)
		}
		if found.Real == "" {
			found.Real = target
		}
		for _, other := range []string{target, entry} {
			if other != found.Spelled && other != found.Real && !slices.Contains(found.Also, other) {
				found.Also = append(found.Also, other)
			}
		}
	}
	return found, nil
}

// anchor makes path absolute without cleaning it.
func anchor(dir, path string) (string, error) {
	volume := filepath.VolumeName(path)
	switch {
	case strings.TrimSpace(path) == "":
		return "", errors.New("the path is empty")
	case strings.ContainsRune(path, 0) || strings.ContainsRune(dir, 0):
		return "", errors.New("the path holds a NUL character")
	case runtime.GOOS == "windows" && strings.Contains(path[len(volume):], ":"):
		return "", fmt.Errorf("%q names an alternate data stream; name the file itself", path)
	case filepath.IsAbs(path):
		return path, nil
	case volume != "":
		return "", fmt.Errorf("%q is relative to a drive; give the full path", path)
	case !filepath.IsAbs(dir):
		return "", fmt.Errorf("cannot resolve %q: the working directory %q is not absolute", path, dir)
	case os.IsPathSeparator(path[0]):
		return filepath.VolumeName(dir) + path, nil
	}
	return dir + string(filepath.Separator) + path, nil
}

// resolve walks an absolute path as the kernel does, and carries on past names that
// do not exist. The entry is where the last name lies before it is followed.
func resolve(abs string) (target, entry string, err error) {
	target, pending := split(abs)
	for links := 0; len(pending) > 0; {
		parent := target
		target, pending = filepath.Join(parent, pending[0]), pending[1:]
		if len(pending) == 0 && entry == "" {
			entry = target
		}
		link, err := readLink(target)
		if err != nil {
			return "", "", err
		}
		if link == "" {
			continue
		}
		if links++; links > maxLinks {
			return "", "", errors.New("its links form a loop")
		}
		top, names := split(link)
		target, pending = parent, append(names, pending...)
		if filepath.IsAbs(link) {
			target = top
		} else if os.IsPathSeparator(link[0]) {
			target = filepath.VolumeName(parent) + top
		}
	}
	if entry == "" {
		entry = target
	}
	if runtime.GOOS == "windows" {
		return longName(target), filepath.Join(longName(filepath.Dir(entry)), filepath.Base(entry)), nil
	}
	return target, entry, nil
}

// split returns the top folder of path's volume and the names below it.
func split(path string) (top string, names []string) {
	volume := filepath.VolumeName(path)
	names = strings.FieldsFunc(path[len(volume):], func(r rune) bool { return r == '/' || r == filepath.Separator })
	return volume + string(filepath.Separator), slices.DeleteFunc(names, func(name string) bool { return name == "." })
}

// readLink returns "" for what is absent or not a link.
func readLink(path string) (string, error) {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return "", nil
	case err != nil:
		return "", errors.Unwrap(err) // the caller names the path
	case info.Mode()&fs.ModeSymlink != 0:
		return os.Readlink(path)
	case info.Mode()&fs.ModeIrregular != 0:
		link, _ := os.Readlink(path) // a Windows junction, or a reparse point that leads nowhere else
		return link, nil
	}
	return "", nil
}

// longName expands Windows short names, such as GITHUB~1, in the part of path that exists.
func longName(path string) string {
	if long, err := filepath.EvalSymlinks(path); err == nil {
		return long
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(longName(parent), filepath.Base(path))
	}
	return path
}

// Within returns abs relative to root, with slashes, if it is root (".") or lies
// below it. The comparison is lexical, so give it two paths resolved alike.
func Within(root, abs string) (rel string, ok bool) {
	rel, err := filepath.Rel(root, abs)
	if err != nil || rel == ".." || strings.HasPrefix(rel, ".."+string(filepath.Separator)) {
		return "", false
	}
	return filepath.ToSlash(rel), true
}

// Root returns the nearest folder at or above the absolute folder dir that holds
// .git (a file or a folder), else dir. It keeps dir's spelling, unless dir is a
// link into the middle of a repository, whose root only the real path reaches.
func Root(dir string) string {
	dir = filepath.Clean(dir)
	if !filepath.IsAbs(dir) {
		return dir
	}
	spelled := repository(dir)
	if target, _, err := resolve(dir); err == nil && target != dir {
		if physical := repository(target); physical != "" && !sameFile(spelled, physical) {
			return physical
		}
	}
	if spelled == "" {
		return dir
	}
	return spelled
}

// IsRepository reports whether dir has a .git. An empty folder does not count: git ignores
// it too, and a sandbox that mounts over that name leaves one behind.
func IsRepository(dir string) bool {
	path := filepath.Join(dir, ".git")
	info, err := os.Lstat(path)
	if err != nil || !info.IsDir() {
		return err == nil
	}
	if _, err := os.Lstat(filepath.Join(path, "HEAD")); err == nil { // far cheaper than a listing
		return true
	}
	folder, err := os.Open(path)
	if err != nil {
		return true
	}
	defer folder.Close()
	_, err = folder.Readdirnames(1)
	return !errors.Is(err, io.EOF)
}

func repository(dir string) string {
	for {
		if IsRepository(dir) {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
