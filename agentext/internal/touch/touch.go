// Package touch finds the files that a tool call reads or writes, which are those that fire rules.
package touch

import (
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

// Files are the files of one or more calls.
type Files struct {
	Paths []string // absolute
	Wrote bool     // at least one of them is written
}

// Add adds the files of a call for which the host reports the folder dir. before is the folder
// that it reported last time. A call that cannot be understood has no files, and a shell
// command has only those that exist, so add it after it has run.
func (f *Files) Add(call plugin.ToolCall, dir, before string) {
	action, _ := toolcall.Describe(call.Tool, call.Args, dir)
	if action.Script != nil {
		f.addScript(*action.Script, dir, before)
	}
	given := action.Reads
	for _, change := range action.Changes {
		given, f.Wrote = append(given, change.Path), true
	}
	for _, path := range given {
		if found, err := toolcall.Locate(dir, path); err == nil {
			f.Paths = append(f.Paths, found.Spelled)
		}
	}
}
