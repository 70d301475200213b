// Package raw is the tool github_api.
package raw

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/google/go-github/v66/github"

	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/action"
	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/api"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

const graphQL = "graphql"

// Tool returns the table of github_api.
func Tool() action.Tool {
	return action.Tool{Name: action.RawTool, Doc: "GitHub's API, for what no other github tool does.", Actions: []action.Action{
		action.PerCall[readingInput]("request", "All but GET, HEAD and GraphQL queries are writes", "Reads only", input.writes, plan),
	}}
}

type target struct {
	Path     string `json:"path" doc:"Such as repos/o/r/labels, or graphql"`
	Query    string `json:"query,omitempty" loose:"true" doc:"As in a=1&b=2"`
	Body     string `json:"body,omitempty" loose:"true" doc:"JSON text; for graphql {query,variables}"`
	Paginate bool   `json:"paginate,omitempty" doc:"Up to 10 pages"`
	action.Timed
}

type readingInput struct {
	target
	Method string `json:"method,omitempty" enum:"GET,HEAD"`
}

type input struct {
	target
	Method string `json:"method,omitempty" enum:"GET,HEAD,POST,PATCH,PUT,DELETE"`
	action.Gated
}

func (in input) isGraphQL() bool {
	path, _, _ := strings.Cut(in.Path, "?")
	return strings.EqualFold(strings.Trim(path, "/ "), graphQL)
}

func (in input) writes() bool {
	if in.isGraphQL() {
		op, err := parseOperation(in.Body)
		return err == nil && api.Mutates(op.Query) // an error ends the plan
	}
	return in.Method != "" && in.Method != http.MethodGet && in.Method != http.MethodHead
}

func plan(ctx context.Context, c *action.Call, in input) (action.Plan, error) {
	request, err := in.request()
	if err != nil {
		return action.Plan{}, err
	}
	if in.isGraphQL() {
		return planGraphQL(ctx, c, in, request)
	}
	client, repo, err := clientFor(ctx, c, &request, in.writes())
	if err != nil {
		return action.Plan{}, err
	}
	p := action.Plan{Do: fmt.Sprintf("Send %s /%s to %s", request.Method, request.Path, client.Host.Name), Repo: repo}
	p.Act = func(ctx context.Context) (plugin.Result, error) {
		if in.Paginate {
			return paginate(ctx, client, request)
		}
		var body []byte
		resp, err := client.Do(ctx, request, &body)
		if err != nil {
			return plugin.Result{}, err
		}
		return answer{Status: resp.StatusCode, More: api.NextLink(resp.Header) != ""}.with(body, resp.Header.Get("Content-Type")), nil
	}
	if in.Paginate {
		p.Timeout = c.Config.WatchTimeout()
	}
	if !in.writes() {
		return p, nil
	}
	path, _ := url.PathUnescape(string(request.Path))                                    // it was checked
	query, _ := url.QueryUnescape(strings.ReplaceAll(request.Query.Encode(), "&", "\n")) // it was just escaped
	p.Shown, p.Text = []string{path}, append(action.Text("Query", query), passages("Body", request.Body)...)
	return p, action.NeedToken(client)
}

// clientFor returns the client for a request. It fills in repos/{owner}/{repo}, and rewrites
// the path of a write to use its repository's present name.
func clientFor(ctx context.Context, c *action.Call, request *api.Request, writes bool) (client *api.Client, repo *action.Repo, err error) {
	parts := strings.Split(string(request.Path), "/")
	under := strings.ToLower(parts[0])
	if client, err = c.Client(ctx, c.Chain.Home); err != nil {
		return nil, nil, err
	}
	switch {
	case under == "repos" && len(parts) >= 3 && api.Path(parts[1]+"/"+parts[2]) == api.At("{owner}", "{repo}"):
		repo, err = c.Repo(ctx)
		parts = parts[3:]
	case under == "repos" && len(parts) >= 3 && writes:
		repo, err = c.Named(ctx, "the repository in path", "https://"+c.Chain.Home.Name+"/"+parts[1]+"/"+parts[2])
		parts = parts[3:]
	case under == "repositories" && len(parts) >= 2 && writes:
		var info github.Repository
		if err = client.Get(ctx, api.Path("repositories/"+parts[1]), nil, &info); err == nil {
			repo, err = c.Named(ctx, "the repository in path", info.GetFullName())
		}
		parts = parts[2:]
	default:
		return client, nil, nil
	}
	if err == nil && writes {
		err = repo.Load(ctx)
	}
	if err != nil {
		return nil, nil, err
	}
	request.Path = api.Path(strings.Join(slices.Insert(parts, 0, string(repo.Path())), "/"))
	return repo.API, repo, nil
}

func planGraphQL(ctx context.Context, c *action.Call, in input, request api.Request) (action.Plan, error) {
	if len(request.Query) > 0 || in.Paginate || !slices.Contains([]string{"", http.MethodGet, http.MethodPost}, in.Method) {
		return action.Plan{}, errors.New("graphql takes only body; page with a cursor in its variables")
	}
	op, err := parseOperation(in.Body)
	if err != nil {
		return action.Plan{}, err
	}
	client, err := c.Client(ctx, c.Chain.Home)
	if err != nil {
		return action.Plan{}, err
	}
	p := action.Plan{Do: "Run a GraphQL query on " + client.Host.Name}
	if in.writes() {
		p.Do = "Run this GraphQL mutation on " + client.Host.Name
		if p.Text = action.Text("Mutation", op.Query); len(op.Variables) > 0 {
			p.Text = append(p.Text, passages("Variables", op.Variables)...)
		}
		p.Text = append(p.Text, nodeNames(ctx, client, op)...)
	}
	p.Act = func(ctx context.Context) (plugin.Result, error) {
		var data json.RawMessage
		err := client.GraphQL(ctx, op.Query, op.Variables, &data)
		if err != nil && (len(data) == 0 || string(data) == "null") {
			return plugin.Result{}, err
		}
		result := answer{Status: http.StatusOK}.with(data, "application/json")
		if err != nil {
			result.Text, result.Failed = err.Error()+"\nPartial data: "+result.Text, true
		}
		return result, nil
	}
	return p, action.NeedToken(client)
}
