// Package together_test runs all five plugins in one DSH.
package together_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/scripts/internal/allplugins"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// write is a confirmed and approved action of githubtoolkit.
func write(tool, action string, args harness.Args) harness.Call {
	all := harness.Args{"action": action, "confirm": true}
	maps.Copy(all, args)
	return harness.Tool(tool, all).Approved()
}

func comment(text string) harness.Call {
	return write("github_issue", "comment", harness.Args{"number": 1, "body": text})
}

func download(pattern, dir string) harness.Call {
	return harness.Tool("github_release", harness.Args{"action": "download", "tag": "v1", "pattern": pattern, "dir": dir}).Approved()
}

// writes counts those that have reached GitHub since it was last called, and fails if one held the secret.
func writes(t *testing.T, w *allplugins.World) (count int) {
	t.Helper()
	for _, request := range w.GitHub.Requests() {
		if request.Writes() {
			count++
		}
		if strings.Contains(request.RequestURI+string(request.Body), allplugins.Secret) {
			t.Errorf("the secret was sent with %s", request.Operation)
		}
	}
	return count
}
