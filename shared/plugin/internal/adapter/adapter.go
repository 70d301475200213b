// Package adapter holds the JavaScript that DSH loads. It is the same for every
// plugin: it starts the binary that package.json names and relays to it.
package adapter

import (
	"embed"
	"io/fs"
)

//go:embed js/*.js
var files embed.FS

// Files returns the adapter's modules. The entry point is index.js.
func Files() (fs.FS, error) { return fs.Sub(files, "js") }
