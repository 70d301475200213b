package allplugins

import (
	"fmt"

	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

// Work makes ten ordinary calls, one a step, in a project of [World.Project]: four read, two write,
// one edits, one searches and two run a command. Each round has files of its own.
func (w *World) Work(chat *harness.Conversation, round int) {
	file, doc := fmt.Sprintf("src/item%d.js", round), fmt.Sprintf("docs/item%d.md", round)
	for _, call := range []harness.Call{
		harness.Read("src/app.js"),
		harness.Tool("grep", harness.Args{"pattern": "total", "path": "src/app.js"}),
		harness.Write(file, "export const price = 1\n"),
		harness.Read(file),
		harness.Edit(file, "1", "2"),
		harness.Bash("wc -l " + file + " && ls src | head -3"),
		harness.Write(doc, "# Item\n"),
		harness.Read(doc),
		harness.Read("copy.txt"),
		harness.Bash("git status --short | tail -3"),
	} {
		if result := chat.Call(call); result.Failed() {
			w.t.Fatalf("%v gave %s", call, result.Text)
		}
	}
}
