package dsh

import (
	"embed"
	"io/fs"
	"strings"
)

// adapter is the JavaScript that DSH loads. It is the same for every plugin.
//
//go:embed adapter/*.js
var adapter embed.FS

// joinAdapter returns the adapter as one module, which Node loads in a third of the time.
func joinAdapter() []byte { return []byte(joinModules(adapter, "adapter", "adapter/index.js")) }

// JoinClient returns the modules client/*.js as the classic script that DSH's page loads.
func JoinClient(bundle string, modules embed.FS) string {
	return "window.__ModuleLoader__.load({ id: '" + bundle + "', factory(require) {\n'use strict'\n" +
		joinModules(modules, "client", "") + "return browserHalf\n} })\n"
}

// joinModules puts the modules of a folder into one scope. Only the entry keeps its exports.
//
// So an import takes one line and renames nothing, a top-level name is declared or imported
// from Node in one module only, and no top-level statement reads another module's constants.
func joinModules(files embed.FS, folder, entry string) string {
	var script strings.Builder
	names, _ := fs.Glob(files, folder+"/*.js") // embedded files cannot fail to be read
	for _, name := range names {
		source, _ := files.ReadFile(name)
		for line := range strings.Lines(string(source)) {
			switch {
			case strings.HasPrefix(line, "import ") && strings.Contains(line, " from './"), strings.HasPrefix(line, "export {}"):
			case name == entry:
				script.WriteString(line)
			default:
				script.WriteString(strings.TrimPrefix(line, "export "))
			}
		}
	}
	return script.String()
}
