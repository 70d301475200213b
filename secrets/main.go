// Secrets gives an agent the use of a key without showing it to the model.
package main

import (
	"os"

	"github.com/dshplugins/dsh-plugins/secrets/internal/command"
	"github.com/dshplugins/dsh-plugins/secrets/internal/vault"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

func main() {
	os.Exit(command.Main(plugin.Plugin[vault.Config]{
		Name: "secrets", Bundle: "dsh-secrets", Row: "dsh-secrets",
		Summary: "Give an agent the use of a key without showing it to the model",
		New:     func(vault.Config) (plugin.Features, error) { return plugin.Features{}, nil },
	}))
}
