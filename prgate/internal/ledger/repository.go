package ledger

import (
	"io"
	"os"
	"path/filepath"
	"strings"
)

// maxGitFile bounds what is read of git's own files.
const maxGitFile = 4 << 20

// findRepository returns the top of the nearest work tree at or above dir, and
// the git folder that holds its info/exclude. Both are empty outside one.
func findRepository(dir string) (top, gitDir string) {
	for {
		if gitDir := commonDir(dir); gitDir != "" {
			return dir, gitDir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", ""
		}
		dir = parent
	}
}

// commonDir follows top/.git, which is a file in submodules and linked work
// trees. Like git, it accepts only a folder that has a repository's parts, so a
// stray .git file cannot direct a write to just any folder.
func commonDir(top string) string {
	dir := filepath.Join(top, ".git")
	info, err := os.Stat(dir)
	if err != nil {
		return ""
	}
	if !info.IsDir() {
		target, ok := strings.CutPrefix(readGitFile(dir), "gitdir: ")
		if !ok {
			return ""
		}
		dir = follow(top, target)
	}
	if !exists(dir, "HEAD") {
		return ""
	}
	if common := readGitFile(filepath.Join(dir, "commondir")); common != "" {
		dir = follow(dir, common)
	}
	if !exists(dir, "objects") || !exists(dir, "refs") {
		return ""
	}
	return dir
}

// follow resolves a path that git stored in a file in dir.
func follow(dir, line string) string {
	path := filepath.FromSlash(strings.TrimRight(line, "\r\n"))
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}

// readGitFile returns "" for anything but a readable regular file.
func readGitFile(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	f, err := os.OpenFile(path, os.O_RDONLY|noStall, 0)
	if err != nil {
		return ""
	}
	defer release(f)
	text, _ := io.ReadAll(io.LimitReader(f, maxGitFile))
	return string(text)
}
