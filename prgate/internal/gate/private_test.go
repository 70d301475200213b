package gate_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/prgate/internal/gate"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/plugintest"
)

func TestTheLedgerHasNoHashOfAPrivateFileThatAPlanChanged(t *testing.T) {
	for mode, hashed := range map[os.FileMode]bool{0o600: false, 0o644: true} {
		h := plugintest.Start(t, gate.Plugin(), "")
		path := filepath.Join(h.Caller.Dir, ".env")
		verdict := h.BeforePlan("dotenv", plugin.Effects{Writes: []string{path}})
		if err := os.WriteFile(path, []byte("PASSWORD=weak\n"), mode); err != nil || os.Chmod(path, mode) != nil {
			t.Fatal(err)
		}
		if _, err := verdict.After(plugin.Succeeded); err != nil {
			t.Fatal(err)
		}
		line, _ := os.ReadFile(filepath.Join(h.Caller.Dir, ".dsh-pr-gate", "session.jsonl"))
		if !strings.Contains(string(line), `"path":".env"`) || strings.Contains(string(line), "Sha256") != hashed {
			t.Errorf("mode %o gave the line %s", mode, line)
		}
	}
}
