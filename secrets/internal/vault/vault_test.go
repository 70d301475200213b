package vault

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"
)

const first, second = "Zq8vN3xT1mB7kR5w", "Hc2Yd9Lf4GjP6sA0"

type fixture struct {
	testing.TB
	config   Config
	dir, env string
}

func setUp(t testing.TB) fixture {
	home, err := filepath.EvalSymlinks(t.TempDir())
	t.Setenv("HOME", home)
	f := fixture{t, Config{DataDir: filepath.Join(home, "data")}, filepath.Join(home, "project"), filepath.Join(home, "project", ".env")}
	f.check(errors.Join(err, os.Mkdir(f.dir, 0o755)))
	return f
}

func (f fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) open(hostStart time.Time) *Vault {
	v, err := Open(f.config)
	f.check(err)
	v.Reside(hostStart)
	return v
}

func (f fixture) write(path, text string) { f.check(os.WriteFile(path, []byte(text), 0o644)) }

// store acts as another process would.
func (f fixture) store(file, name, value string) error {
	v := f.open(time.Time{})
	target, err := v.Target(f.Context(), f.dir, file)
	if err == nil {
		_, err = v.Store(f.Context(), target, []string{name}, map[string]string{name: value})
	}
	return err
}

func (f fixture) expect(v *Vault, files int, text, want string) {
	f.Helper()
	view, err := v.View()
	f.check(err)
	if got := view.Redactor().String(text); got != want || len(view.Files) != files {
		f.Errorf("got %q and %v, want %q and %d files", got, view.Files, want, files)
	}
}

func (f fixture) git(args ...string) string {
	f.Helper()
	out, err := exec.Command("git", append([]string{"-C", f.dir, "-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...).CombinedOutput()
	if err != nil {
		f.Fatalf("git %v: %s", args, out)
	}
	return string(out)
}

func TestStore(t *testing.T) {
	f := setUp(t)
	f.write(f.env, "SAME=abcdefg\nOLD=1\nKEPT="+second+"\n")
	v := f.open(time.Now())
	target, err := v.Target(t.Context(), f.dir, ".env")
	f.check(err)
	for _, bad := range []string{"", `end\`, strings.Repeat("x", MaxValueSize+1)} {
		if _, err := v.Store(t.Context(), target, []string{"OLD", "NEW"}, map[string]string{"OLD": first, "NEW": bad}); !errors.Is(err, ErrInvalidValue) {
			t.Errorf("got %v", err)
		}
		f.expect(v, 0, first, first)
	}
	names := []string{"SAME", "OLD", "NEW", "KEPT"}
	got, err := v.Store(t.Context(), target, names, map[string]string{"SAME": "abcdefg", "OLD": "2", "NEW": first})
	if want := (Stored{f.env, names, 1, 1, 1, []string{"KEPT"}}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	f.expect(v, 1, first+" "+second, "[REDACTED:NEW] [REDACTED:KEPT]")
}

func TestConcurrentStoresLoseNothing(t *testing.T) {
	f := setUp(t)
	v := f.open(time.Now())
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			err := f.store(".env", fmt.Sprint("K", i), first)
			if _, viewErr := v.View(); err != nil || viewErr != nil {
				t.Error(err, viewErr)
			}
		})
	}
	group.Wait()
	items, err := v.List()
	if variables, _ := v.Variables(f.env); err != nil || len(items) != 8 || len(variables) != 8 {
		t.Errorf("got %v, %v, %v", items, variables, err)
	}
}

func TestViewFollowsEdits(t *testing.T) {
	for _, age := range []time.Duration{0, time.Hour} {
		f := setUp(t)
		v := f.open(time.Now())
		v.now = func() time.Time { return time.Now().Add(age) }
		f.expect(v, 0, first, first)
		f.check(f.store(".env", "K", first))
		f.expect(v, 1, first, "[REDACTED:K]")
		before, _ := v.View()
		if again, _ := v.View(); again != before {
			t.Error("the view changed with no edit")
		}
		if age > 0 {
			time.Sleep(20 * time.Millisecond) // an old file's edit falls in another tick
		}
		info, _ := os.Stat(f.env)
		f.write(f.env, "K='"+second+"'\n")
		f.check(os.Chtimes(f.env, info.ModTime(), info.ModTime()))
		f.expect(v, 1, first+" "+second, "[REDACTED:K] [REDACTED:K]")

		f.write(f.env, "K=\x00")
		if _, err := v.View(); err == nil {
			t.Error("an unreadable file gave no error")
		}
		f.write(f.env, "K=n7Qx2z#tail\nK=password$X\nK=${OTHER}")
		f.expect(v, 1, "n7Qx2z password ${OTHER}", "[REDACTED:K] password ${OTHER}")
		f.check(errors.Join(os.RemoveAll(f.dir), os.RemoveAll(f.config.DataDir)))
		f.expect(v, 1, second, "[REDACTED:K]")
	}
}

func TestForgetHoldsUntilTheHostRestarts(t *testing.T) {
	f := setUp(t)
	f.check(errors.Join(f.store(".env", "K", first), f.store(".env", "GONE", second)))
	start := time.Now()
	v := f.open(start)
	f.check(errors.Join(v.Forget(t.Context(), f.env, "GONE", true), v.Forget(t.Context(), f.env, "K", false)))
	f.expect(v, 1, first+second, "[REDACTED:K][REDACTED:GONE]")
	f.expect(f.open(start), 1, first, "[REDACTED:K]")
	f.expect(f.open(time.Now().Add(time.Second)), 0, first, first)
	if _, err := v.SetPlain(t.Context(), f.env, "K", "x"); !errors.Is(err, ErrInvalidNames) {
		t.Errorf("setting a forgotten name: %v", err)
	}
	if data, _ := os.ReadFile(f.env); string(data) != "K='"+first+"'\n" {
		t.Errorf("the file is %q", data)
	}
}

func TestTargets(t *testing.T) {
	f := setUp(t)
	f.git("init", "-q")
	f.write(filepath.Join(f.dir, "tracked"), "")
	f.write(filepath.Join(f.dir, ".gitignore"), "!wanted\n")
	f.check(errors.Join(os.Symlink("../outside", filepath.Join(f.dir, "out")), os.Symlink("tracked", filepath.Join(f.dir, "alias"))))
	f.git("add", ".")
	f.git("commit", "-qm", "start")
	marker := filepath.Join(t.TempDir(), "ran")
	f.git("config", "core.fsmonitor", "touch "+marker)
	for file, want := range map[string]error{
		".env": nil, "new/a [b]*.env ": nil, ":odd": nil, "../x": ErrOutside, "out": ErrOutside, "": ErrInvalidFile, ".": ErrInvalidFile, "dir/": ErrInvalidFile,
		"tracked": ErrInvalidFile, "alias": ErrInvalidFile, "tracked/x": ErrInvalidFile, ".git/config": ErrInvalidFile, "wanted": ErrInvalidFile,
	} {
		if err := f.store(file, "K", first); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", file, err, want)
		}
	}
	if _, err := os.Stat(marker); err == nil {
		t.Error("git ran the repository's program")
	}
	f.git("config", "--unset", "core.fsmonitor")
	if status := f.git("status", "--porcelain"); status != "" {
		t.Errorf("git sees %q", status)
	}
	f.git("worktree", "add", "-q", "../tree")
	f.dir = filepath.Join(f.dir, "..", "tree")
	f.config.AllowOutsideCwd = true
	f.check(errors.Join(f.store(".env.local", "K", first), f.store("../x", "K", first)))
	if status := f.git("status", "--porcelain"); status != "" {
		t.Errorf("in the work tree git sees %q", status)
	}
}

func TestNames(t *testing.T) {
	for _, names := range []string{"", "1A", "A-B", "A A", "https_proxy", "DSH_X", "PATH", "a b c d e f g h i j k l m n o p q r s t u"} {
		if err := CheckNames(strings.Fields(names)); !errors.Is(err, ErrInvalidNames) {
			t.Errorf("%q: got %v", names, err)
		}
	}
}

func TestPlainVariables(t *testing.T) {
	f := setUp(t)
	f.write(f.env, "OLD=1\nq7Zp3Lm9Xw==\n")
	v := f.open(time.Now())
	if _, err := v.SetPlain(t.Context(), f.env, "PORT", "80"); !errors.Is(err, ErrNotManaged) {
		t.Errorf("in a file that is not guarded: %v", err)
	}
	f.check(f.store(".env", "K", first))
	for line, want := range map[string]error{
		"PORT=80": nil, "PRICE=$5": nil, "K=x": ErrInvalidNames, "k=x": ErrInvalidNames, "BASH_ENV=x": ErrInvalidNames,
		"A=${K}": ErrInvalidValue, "A=x$K": ErrInvalidValue, "A=$(id)": ErrInvalidValue, "A=\nK=x": ErrInvalidValue, "A=[REDACTED:K]": ErrInvalidValue,
	} {
		name, value, _ := strings.Cut(line, "=")
		if _, err := v.SetPlain(t.Context(), f.env, name, value); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", line, err, want)
		}
	}
	for name, want := range map[string]bool{"OLD": true, "PRICE": true, "K": false, "NONE": false} {
		if found, err := v.RemovePlain(t.Context(), f.env, name); found != want {
			t.Errorf("remove %s: got %v, %v", name, found, err)
		}
	}
	if got, err := v.Variables(f.env); !reflect.DeepEqual(got, []Variable{{Name: "K", Managed: true}, {Name: "PORT"}}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestOverwrites(t *testing.T) { // R12
	f := setUp(t)
	f.check(errors.Join(f.store(".env", "K", first), f.store(".env", "L", second)))
	f.write(filepath.Join(f.dir, "app.yml"), "key: "+first)
	view, err := f.open(time.Now()).View()
	f.check(err)
	for _, c := range [][3]string{
		{"app.yml", "key: [REDACTED:K]", "K"}, {"app.yml", "key: ${K}", ""}, {"app.yml", "[REDACTED:L]", ""}, {"notes.md", "[REDACTED:K]", ""},
	} {
		if got, err := view.Overwrites(filepath.Join(f.dir, c[0]), c[1]); got != c[2] || err != nil {
			t.Errorf("%q: got %q, %v", c, got, err)
		}
	}
}

func BenchmarkView(b *testing.B) {
	f := setUp(b)
	for i := range 10 {
		f.check(f.store(fmt.Sprint(".env.", i), "K", first))
	}
	v := f.open(time.Now())
	v.now = func() time.Time { return time.Now().Add(time.Hour) }
	for b.Loop() {
		_, err := v.View()
		f.check(err)
	}
}
