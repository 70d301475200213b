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

// Add adds the files of a call. before is the folder that the host reported with the last one.
// A call that cannot be understood has no files, and a shell command has only those that
// exist, so add it after it has run.
func (f *Files) Add(call plugin.Call, before string) {
	action, _ := call.Action()
	if action.Script != nil {
		f.addScript(*action.Script, call.Dir, before)
	}
	given := action.Reads
	for _, change := range action.Changes {
		given, f.Wrote = append(given, change.Path), true
	}
	for _, path := range given {
		if found, err := toolcall.Locate(call.Dir, path); err == nil {
			f.Paths = append(f.Paths, found.Spelled)
		}
	}
}
