package main

import (
	"os/exec"
	"path/filepath"
	"testing"
)

func TestEmbeddedCopiesAreCurrent(t *testing.T) {
	sources, _ := filepath.Glob("../../../skills/*")
	if len(sources) == 0 {
		t.Fatal("no skills were found")
	}
	for _, source := range sources {
		plugin, fresh := filepath.Base(source), t.TempDir()
		if err := replace(fresh, source); err != nil {
			t.Fatal(err)
		}
		embedded := filepath.Join("../../..", plugin, "internal/skills")
		if out, err := exec.Command("diff", "-r", "-x", "*.go", fresh, embedded).CombinedOutput(); err != nil {
			t.Errorf("edit skills/%[1]s, then run: go generate ./%[1]s/...\n%s", plugin, out)
		}
	}
}
