// Secrets gives an agent the use of a key without showing it to the model.
package main

import (
	"embed"
	"os"

	"github.com/dshplugins/dsh-plugins/secrets/internal/command"
	"github.com/dshplugins/dsh-plugins/secrets/internal/host"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

//go:embed client/*.js
var modules embed.FS

func main() { os.Exit(command.Main(host.Plugin(plugin.JoinClient("dsh-secrets", modules)))) }
