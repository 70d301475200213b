package repos

import (
	"context"
	"fmt"
	"strings"

	"github.com/google/go-github/v66/github"

	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/action"
	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/api"
	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/prose"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

type branchesInput struct {
	action.InRepo
	Limit int `json:"limit" default:"30" min:"1" max:"1000"`
}

type branch struct {
	Name      string `json:"name"`
	SHA       string `json:"sha"`
	Protected bool   `json:"protected"`
}

func branchOf(b *github.Branch) branch {
	return branch{b.GetName(), b.GetCommit().GetSHA(), b.GetProtected()}
}

func (b branch) String() string {
	text := fmt.Sprintf("%s %.7s", prose.Line(b.Name, 0), b.SHA)
	if b.Protected {
		text += " protected"
	}
	return text
}

func branches(ctx context.Context, c *action.Call, in branchesInput) (plugin.Result, error) {
	repo, err := c.Repo(ctx)
	if err != nil {
		return plugin.Result{}, err
	}
	found, more, err := api.List(ctx, repo.API, api.Listing[*github.Branch]{Path: repo.Path("branches"), Limit: in.Limit})
	if err != nil {
		return plugin.Result{}, err
	}
	data := struct {
		Branches []branch `json:"branches"`
		More     bool     `json:"more"`
	}{[]branch{}, more}
	lines := []string{prose.Count(len(found), "branch", "branches") + " in " + repo.String()}
	for _, b := range found {
		data.Branches, lines = append(data.Branches, branchOf(b)), append(lines, branchOf(b).String())
	}
	if more {
		lines = append(lines, "More exist; raise limit.")
	}
	return plugin.Result{Text: strings.Join(lines, "\n"), Data: data}, nil
}
