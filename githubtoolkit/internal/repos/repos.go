// Package repos is the tool github_repo.
package repos

import "github.com/dshplugins/dsh-plugins/githubtoolkit/internal/action"

// Tool returns the table of github_repo.
func Tool() action.Tool {
	return action.Tool{Name: "github_repo", Doc: "GitHub repositories.", Actions: []action.Action{
		action.Read("branches", "", branches),
		action.Write("rename", "", rename),
	}}
}
