package repos

import (
	"context"
	"fmt"
	"net/http"

	"github.com/google/go-github/v66/github"

	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/action"
	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/locate"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

type renameInput struct {
	action.InRepo
	NewName string `json:"newName"`
	action.Gated
}

func rename(ctx context.Context, c *action.Call, in renameInput) (action.Plan, error) {
	if !locate.IsName(in.NewName) {
		return action.Plan{}, fmt.Errorf("newName %.100q must be a name without its owner: letters, digits, '.', '_' and '-'", in.NewName)
	}
	repo, err := c.LoadedRepo(ctx)
	if err != nil {
		return action.Plan{}, err
	}
	return action.Plan{Do: "Change the repository's name", Repo: repo, Text: []string{in.NewName}, Act: func(ctx context.Context) (plugin.Result, error) {
		var renamed github.Repository
		err := repo.API.Send(ctx, http.MethodPatch, repo.Path(), &github.Repository{Name: &in.NewName}, &renamed)
		return plugin.Result{Text: "Renamed to " + renamed.GetFullName()}, err
	}}, nil
}
