package program

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/settings"
)

func TestInspectStartsNothingThatTheRepositoryNames(t *testing.T) {
	dir, home := t.TempDir(), t.TempDir()
	ran := filepath.Join(home, "ran")
	r := Runner{settings.Config{TimeoutMs: 60000, Env: map[string]string{"HOME": home, "GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": os.DevNull}}}
	must := func(_ string, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	write := func(name, content string) { must("", os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644)) }
	git := func(args ...string) { must(r.Git(t.Context(), dir, nil, args...)) }
	write(".gitattributes", "a filter=x=y\n")
	write("a", "1")
	git("init")
	git("add", ".")
	git("config", "filter.x=y.clean", "touch '"+ran+"'; cat")
	git("config", "filter.x=y.required", "true")
	git("config", "core.fsmonitor", "touch '"+ran+"';")
	write("a", "2")

	out, err := r.Inspect(t.Context(), dir, "status", "--porcelain")
	if _, missing := os.Stat(ran); err != nil || missing == nil || !strings.Contains(out, "AM a") {
		t.Fatalf("got %q, %v; the marker: %v", out, err, missing)
	}
	git("add", "a")
	if _, err := os.Stat(ran); err != nil {
		t.Errorf("Git should keep filters on: %v", err)
	}
}
