// Package shared_test tests the shared module through a built plugin, in the real DSH and with the TypeScript MCP SDK.
package shared_test

import (
	"testing"

	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

const testPlugin = "scripts/internal/testplugin"

func TestMain(m *testing.M) { harness.Main(m) }

func note(path, text string) harness.Call {
	return harness.Tool("append_note", harness.Args{"path": path, "text": text})
}

func greet(name any) harness.Call { return harness.Tool("greet", harness.Args{"name": name}) }
