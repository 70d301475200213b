package discover

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dshplugins/dsh-plugins/secrets/internal/scratch"
)

const secret = "API_TOKEN=Zq8vN3xT1mB7kR5wHc2Y\n"

func relative(found Found) string {
	return filepath.ToSlash(strings.ReplaceAll(strings.Join(found.Paths, " "), found.Root+string(filepath.Separator), ""))
}

func expect(t *testing.T, found Found, want string, partial bool) {
	t.Helper()
	if got := relative(found); got != want || found.Partial != partial {
		t.Errorf("got %q, partial %v; want %q, %v", got, found.Partial, want, partial)
	}
}

func TestWhatIsSearched(t *testing.T) {
	root := scratch.Dir(t)
	for _, name := range []string{
		".env", "a/b/c/.env.local", "apps/vendor/portal/.env", "dist/.env", ".git/.env", "node_modules/x/.env",
		"venv/lib/.env", "vendor/modules.txt", "vendor/x/.env", "notes.md",
	} {
		scratch.Write(t, root, name, secret)
	}
	scratch.Write(t, root, "venv/pyvenv.cfg", "")
	scratch.Write(t, root, "plain/.env", "PORT=3000\n")
	if err := os.Symlink(root, filepath.Join(root, "loop")); err != nil {
		t.Fatal(err)
	}
	expect(t, Search(root), ".env a/b/c/.env.local apps/vendor/portal/.env dist/.env", false)
	expect(t, Project(root, root, nil).Update(), ".env", true)
}

func TestALimitMakesTheSearchPartial(t *testing.T) {
	root := scratch.Dir(t)
	scratch.Write(t, root, strings.Repeat("d/", MaxDepth+1)+".env", secret)
	expect(t, Search(root), "", true)

	root = scratch.Dir(t)
	for _, name := range []string{"a/.env", "b/.env", "c/.env", "z.env"} {
		scratch.Write(t, root, name, secret)
	}
	expect(t, (&Tree{maxDepth: MaxDepth, maxItems: 2, found: Found{Root: root}}).Update(), "z.env a/.env b/.env", true)
}

// large returns a project that is worth watching.
func large(t testing.TB) string {
	root := scratch.Dir(t)
	for i := range minWatched {
		if err := os.MkdirAll(filepath.Join(root, "src", fmt.Sprint(i)), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestASmallProjectIsWatchedOnceItIsSearchedOften(t *testing.T) {
	root := scratch.Dir(t)
	tree := Project(root, "", nil)
	defer tree.Close()
	for range 3 {
		tree.Update()
	}
	if tree.watch != nil {
		t.Error("a process that lasts one call has started a watcher")
	}
	for range minWatched {
		tree.Update()
	}
	if (tree.watch != nil) != (runtime.GOOS == "linux") {
		t.Errorf("on %s the watcher is %v", runtime.GOOS, tree.watch)
	}
	scratch.Write(t, root, "new/.env", secret)
	expect(t, tree.Glance(root), "new/.env", false)
}

// Whatever happens to the files, a tree that stays and one that starts from the cache agree with a new search.
func TestEveryChangeIsSeenAtOnce(t *testing.T) {
	root, cache := large(t), NewCache(scratch.Dir(t))
	resident := Project(root, "", nil)
	defer resident.Close()
	resident.Update()
	resident.Update()
	if (resident.watch != nil) != (runtime.GOOS == "linux") {
		t.Errorf("on %s the watcher is %v", runtime.GOOS, resident.watch)
	}
	folder := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b"}), 1, 3), func(names []string) string { return filepath.Join(root, filepath.Join(names...)) })
	name := rapid.SampledFrom([]string{".env", ".env.local", "notes.md"})
	rapid.Check(t, func(r *rapid.T) {
		// Steps that cannot be done, such as moving what is not there, change nothing.
		for range rapid.IntRange(1, 5).Draw(r, "steps") {
			switch dir := folder.Draw(r, "folder"); rapid.IntRange(0, 5).Draw(r, "step") {
			case 0, 1:
				scratch.Write(t, dir, name.Draw(r, "name"), secret)
			case 2:
				scratch.Write(t, dir, name.Draw(r, "name"), "PORT=3000\n")
			case 3:
				_ = os.RemoveAll(dir)
			case 4:
				_ = os.Rename(dir, folder.Draw(r, "to"))
			case 5:
				_ = os.Rename(filepath.Join(dir, name.Draw(r, "name")), filepath.Join(folder.Draw(r, "to"), name.Draw(r, "as")))
			}
		}
		want := Search(root)
		if got := resident.Update(); !slices.Equal(got.Paths, want.Paths) {
			r.Fatalf("the resident tree has %q; want %q", relative(got), relative(want))
		}
		if got := Project(root, "", cache).Update(); !slices.Equal(got.Paths, want.Paths) {
			r.Fatalf("the cached tree has %q; want %q", relative(got), relative(want))
		}
	})
}

func TestAProjectThatIsReplaced(t *testing.T) {
	root := large(t)
	tree := Project(root, "", nil)
	defer tree.Close()
	tree.Update()
	tree.Update()
	if err := os.Rename(root, filepath.Join(scratch.Dir(t), "old")); err != nil {
		t.Fatal(err)
	}
	scratch.Write(t, root, "api/.env", secret)
	expect(t, tree.Update(), "api/.env", false)
}

func TestTheCache(t *testing.T) {
	root, dir := large(t), scratch.Dir(t)
	scratch.Write(t, root, "api/.env", secret)
	expect(t, Project(root, "", NewCache(dir)).Glance(root), "api/.env", false)

	// A glance in a new process looks at the top folder only.
	scratch.Write(t, root, "web/.env", secret)
	scratch.Write(t, root, ".env", secret)
	expect(t, Project(root, "", NewCache(dir)).Glance(root), "api/.env .env", false)

	files := 0
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if data, _ := os.ReadFile(path); strings.Contains(string(data), "Zq8v") || strings.Contains(string(data), "API_TOKEN") {
			t.Errorf("%s holds some of the file's content", path)
		}
		files++
		return os.WriteFile(path, []byte("damaged"), 0o600)
	})
	if err != nil || files != 2 {
		t.Fatalf("%d files, %v", files, err)
	}
	expect(t, Project(root, "", NewCache(dir)).Glance(root), ".env api/.env web/.env", false)
}

func TestTheCacheForgetsOldProjects(t *testing.T) {
	cache, top := NewCache(scratch.Dir(t)), scratch.Dir(t)
	for i := range maxProjects + 3 {
		root := filepath.Dir(scratch.Write(t, top, fmt.Sprint(i, "/.env"), secret))
		Project(root, "", cache).Update()
	}
	if all := cache.All(); len(all) != maxProjects {
		t.Errorf("it has %d projects", len(all))
	}
}
