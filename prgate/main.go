// Prgate checks each file that an agent writes against the repository's policy.
package main

import (
	"os"

	"github.com/dshplugins/dsh-plugins/prgate/internal/command"
	"github.com/dshplugins/dsh-plugins/prgate/internal/gate"
)

func main() {
	p := gate.Plugin()
	p.Commands = command.All()
	os.Exit(p.Main())
}
