// Secrets gives an agent the use of a key without showing it to the model.
package main

import (
	_ "embed"
	"os"

	"github.com/dshplugins/dsh-plugins/secrets/internal/command"
	"github.com/dshplugins/dsh-plugins/secrets/internal/host"
)

//go:embed client.js
var client string

func main() { os.Exit(command.Main(host.Plugin(client))) }
