// Package releases is the tool github_release.
package releases

import "github.com/dshplugins/dsh-plugins/githubtoolkit/internal/action"

// Tool returns the table of github_release.
func Tool() action.Tool {
	return action.Tool{Name: "github_release", Doc: "GitHub releases, drafts included.", Actions: []action.Action{
		action.Read("list", "", list),
		action.Read("view", "Notes and assets; without tag, the latest.", view),
		action.Local("download", "Saves assets; never overwrites.", download),
		action.Write("create", "Publishes unless draft.", create),
		action.Write("edit", "Changes only what is given; draft: false publishes.", edit),
		action.Write("upload", "Adds assets; never replaces.", upload),
		action.Write("delete", "", remove),
	}}
}
