// Githubsearch searches and reads GitHub for an agent, read-only, with no set-up.
package main

import (
	"os"

	"github.com/dshplugins/dsh-plugins/githubsearch/internal/tools"
)

func main() { os.Exit(tools.Plugin().Main()) }
