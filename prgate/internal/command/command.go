// Package command holds prgate's own commands.
package command

import (
	"github.com/dshplugins/dsh-plugins/prgate/internal/gate"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// All returns the commands.
func All() []plugin.Command[gate.Config] {
	return []plugin.Command[gate.Config]{
		{Use: "check PATH...", Doc: "Say whether the agent may write these paths", Run: check},
		{Use: "scan FILE...", Doc: "List the residue in these files", Run: scan},
		logCommand(),
	}
}
