package together_test

import (
	"testing"

	"github.com/dshplugins/dsh-plugins/scripts/internal/allplugins"
	"github.com/dshplugins/dsh-plugins/scripts/internal/expect"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

func TestAChangeOfDirectoryKeepsTheProject(t *testing.T) {
	t.Parallel()
	w := allplugins.New(t, harness.Options{Plugins: allplugins.Names(), Attended: true, Extras: []harness.Extra{{File: "testdata/working-directory.mjs"}}})
	project, other := w.Project(nil), harness.NewProject(t, harness.Files{"a.txt": ""})
	chat := w.Start(project)
	expect.Success(t, chat.Call(harness.Tool("working_directory", harness.Args{"path": other.Dir})))

	expect.Failure(t, chat.Call(harness.Write(project.Path("vendor/a.js"), "")), "OUT_OF_SCOPE")
	expect.Failure(t, chat.Call(harness.Bash("mkdir -p "+project.Path("vendor")+" && touch "+project.Path("vendor/a.js"))), "OUT_OF_SCOPE")
	expect.Failure(t, chat.Call(download("*.txt", "out")), "outside the project")
	expect.NoFile(t, project, "vendor", "out")
	expect.NoFile(t, other, "out", allplugins.Ledger)
	expect.Success(t, chat.Call(harness.Read(project.Path("copy.txt"))), "[REDACTED:API_KEY]")
	expect.Success(t, chat.Call(harness.Read(project.Path("src/app.js"))), allplugins.Rule)

	expect.Success(t, chat.Call(harness.Tool("working_directory", harness.Args{"path": project.Path("src")})))
	expect.Success(t, chat.Call(download("*.txt", "out")))
	expect.File(t, project, "src/out/notes.txt", "Some notes.\n")
	chat.End()
}
