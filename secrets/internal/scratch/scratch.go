// Package scratch keeps tests away from the secrets of whoever runs them.
package scratch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Home empties the environment but for what tests need, gives the test a new home folder, and returns that.
func Home(t testing.TB) string {
	home := Dir(t)
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); name != "" && name != "PATH" && name != "TMPDIR" {
			t.Setenv(name, "") // so that it is restored
			_ = os.Unsetenv(name)
		}
	}
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	return home
}

// Dir returns a new folder by its real path.
func Dir(t testing.TB) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// Write saves a file, in new folders if need be, and returns its path.
func Write(t testing.TB, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// SocketDir returns a new folder with a short path, since a socket's may have only about 100 bytes.
func SocketDir(t testing.TB) string {
	dir, err := os.MkdirTemp("", "s")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}
