package plugintest_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/plugintest"
)

func TestEachHostHasItsOwnProject(t *testing.T) {
	where := plugin.Plugin[struct{}]{Name: "where", New: func(struct{}) (plugin.Features, error) {
		run := func(_ context.Context, c plugin.Caller, _ struct{}) (plugin.Result, error) {
			return plugin.Result{Text: c.Dir}, nil
		}
		return plugin.Features{Tools: []plugin.Tool{plugin.NewTool("where", "Say where.", run)}}, nil
	}}
	a, b := plugintest.Start(t, where, ""), plugintest.Start(t, where, "")
	if inA, inB := a.Call("where", nil).Text, b.Call("where", nil).Text; inA != a.Caller.Dir || inA == inB {
		t.Errorf("got %q and %q", inA, inB)
	}
}

type recorder struct {
	testing.TB
	failed bool
}

func (r *recorder) Errorf(string, ...any) { r.failed = true }

func TestCheckManual(t *testing.T) {
	path := filepath.Join(t.TempDir(), "README.md")
	if err := os.WriteFile(path, []byte("a\n<!-- keys -->\nold\n<!-- /keys -->\nz\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	fails := func(update, name, want string) bool {
		t.Setenv("UPDATE_MANUAL", update)
		r := &recorder{TB: t}
		plugintest.CheckManual(r, path, name, want)
		return r.failed
	}
	if fails("", "keys", "old\n") || !fails("", "keys", "new\n") || !fails("1", "absent", "") || fails("1", "keys", "new\n") {
		t.Error("it must fail on drift and on missing markers, and only then")
	}
	if data, _ := os.ReadFile(path); string(data) != "a\n<!-- keys -->\nnew\n<!-- /keys -->\nz\n" {
		t.Errorf("after the update: %q", data)
	}
}
