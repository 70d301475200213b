//go:build unix

package ledger

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

func TestOddFilesAreRefused(t *testing.T) {
	for _, at := range []string{ownFolder, DefaultPath, ownFolder + "/" + ignoreFile} {
		for _, target := range []string{"outside", "outside/keep", "outside/absent", "project/src", "project/src/keep", "FIFO"} {
			t.Run(at+" is "+target, func(t *testing.T) {
				top := t.TempDir()
				folders := []string{filepath.Join(top, "outside"), filepath.Join(top, "project", "src")}
				for _, dir := range folders {
					put(t, filepath.Join(dir, "keep"), "keep")
				}
				path, kind := filepath.Join(top, "project", at), "is a link"
				must(t, os.MkdirAll(filepath.Dir(path), 0o755))
				if target == "FIFO" {
					kind = "is a FIFO"
					must(t, unix.Mkfifo(path, 0o644))
				} else {
					rel, err := filepath.Rel(filepath.Dir(path), filepath.Join(top, target))
					must(t, err)
					must(t, os.Symlink(rel, path))
				}

				l := Open(filepath.Join(top, "project"), "")
				for _, err := range []error{l.Check(), l.Ready(), l.Append(wrote("a"))} {
					refused(t, err, l.File(), at+" "+kind, "ledgerPath")
				}
				if filepath.Base(at) != ignoreFile {
					refused(t, l.Read(func(int, Entry, error) bool { return true }), kind)
				}
				for _, dir := range folders {
					if files, _ := os.ReadDir(dir); len(files) != 1 || get(t, filepath.Join(dir, "keep")) != "keep" {
						t.Errorf("%s was changed: %v", dir, files)
					}
				}
			})
		}
	}
}

func TestHardLinkIsRefused(t *testing.T) {
	root := t.TempDir()
	put(t, filepath.Join(root, "main.go"), "keep")
	l := Open(root, "gate.jsonl")
	must(t, os.Link(filepath.Join(root, "main.go"), l.File()))
	refused(t, l.Append(wrote("a")), "hard link")
}

func TestLinkedExcludeIsReadButNotWritten(t *testing.T) {
	root, shared := repository(t), filepath.Join(t.TempDir(), "ignore")
	exclude := filepath.Join(root, ".git", "info", "exclude")
	put(t, shared, "")
	must(t, os.Remove(exclude))
	must(t, os.Symlink(shared, exclude))
	l := Open(root, "gate.jsonl")
	refused(t, l.Check(), "adding /gate.jsonl", "is a link")
	refused(t, l.Ready(), "adding /gate.jsonl", "is a link")
	expectUntracked(t, root)
	put(t, shared, "/gate.jsonl\r\n")
	must(t, l.Ready())
}

func TestThePersonsOwnLinksAreFollowed(t *testing.T) {
	root, link := repository(t), filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(root, link))
	must(t, Open(link, "logs/gate.jsonl").Append(wrote("a")))
	must(t, Open(t.TempDir(), filepath.Join(link, "logs", "gate.jsonl")).Append(wrote("b")))
	expect(t, Open(root, "logs/gate.jsonl"), "1:a 2:b")
	expectUntracked(t, root)
}

func TestNamesThatGitReadsAsPatterns(t *testing.T) {
	root := repository(t)
	for _, name := range []string{"*", "?", `back\slash`, "space "} {
		must(t, Open(root, name).Ready())
	}
	refused(t, Open(root, "a\nb").Ready(), "line break")
	put(t, filepath.Join(root, "a"), "mine")
	expectUntracked(t, root, "a")
}
