// Agentext gives an agent the slash commands, skills and path-scoped rules that
// a project and its user keep as Markdown files.
package main

import (
	"os"

	"github.com/dshplugins/dsh-plugins/agentext/internal/command"
	"github.com/dshplugins/dsh-plugins/agentext/internal/extension"
)

func main() {
	p := extension.Plugin()
	p.Commands = command.All()
	os.Exit(p.Main())
}
