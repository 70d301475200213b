package together_test

import (
	"os"
	"testing"

	"github.com/dshplugins/dsh-plugins/scripts/internal/allplugins"
	"github.com/dshplugins/dsh-plugins/scripts/internal/expect"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

func TestAToolkitThatNeverStartedRefusesOnlyCommandsWithGh(t *testing.T) {
	t.Parallel()
	w := allplugins.New(t, harness.Options{Plugins: []string{"githubtoolkit"}})
	if err := os.Remove(w.Binary("githubtoolkit")); err != nil {
		t.Fatal(err)
	}
	chat := w.Start(w.Project(nil))
	for _, word := range []string{"gh", `"g"h`, "/usr/bin/gh"} {
		expect.Failure(t, chat.Call(harness.Bash("echo "+word)), "githubtoolkit doctor")
	}
	expect.Success(t, chat.Call(harness.Bash("echo github high")), "github high")
	expect.Success(t, chat.Call(harness.Read("src/app.js")), "total")
	chat.End()
}
