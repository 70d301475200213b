package raw_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/githubtoolkit/testkit/fakegithub"
	"github.com/dshplugins/dsh-plugins/githubtoolkit/testkit/world"
	"github.com/dshplugins/dsh-plugins/shared/plugintest"
)

func TestRawRequestsStayOnTheirHostAndPath(t *testing.T) {
	t.Parallel()
	w := world.New(t, nil)
	for _, path := range []string{
		w.Fake.URL + "/user", strings.TrimPrefix(w.Fake.URL, "http:") + "/user", "repos/../user", "repos/%2e%2E/user", "repos/o%2F..%2F../user",
		`repos\..\user`, "repos//r", "repos/o/r#x", "repos/%zz", "",
	} {
		w.Fails(world.APITool, world.RawRequest(path, nil), "path")
	}
	w.Fails(world.APITool, world.RawRequest("user", args{"body": "{}"}), "would ignore body")
	w.Fails(world.APITool, world.RawRequest("repos/o/r", args{"method": "PATCH", "body": "{} x", "confirm": true}), "not usable JSON")
	if got := w.Fake.Requests(); len(got) > 0 {
		t.Errorf("%s was requested", got[0].URL)
	}
}

func TestARawWriteNamesARenamedRepository(t *testing.T) {
	t.Parallel()
	w := world.New(t, nil)
	w.Repo.FormerName, w.Repo.Private = "o/old", true
	for path, label := range map[string]string{
		"/repos/o/old": "o/r (private, renamed from o/old)", "repositories/1000": "o/r (private)", "repos/{owner}/{repo}": "o/r (private)",
	} {
		w.OK(world.APITool, world.RawRequest(path, args{"method": "patch", "body": `{"description": "first", "description": "a<b ` + path + `"}`, "confirm": true}))
		w.Asked("Send PATCH /repos/o/r to github.com in "+label, `"description": "a<b `+path)
		w.OK(world.RepoTool, args{"action": "view"}, "a<b "+path)
	}
}

func TestGraphQLIsGatedByItsOperation(t *testing.T) {
	t.Parallel()
	w := world.New(t, nil)
	w.Repo.Issues[1] = &fakegithub.Issue{Title: "T", Body: `mutation \u001b`}
	query := `{"query": "query($n: Int!) { repository(owner: \"o\", name: \"r\") { mutation: issue(number: $n) { body } } }", "variables": {"n": 1}}`
	w.OK(world.APITool, world.RawRequest("graphql", args{"method": "POST", "body": query}), `"body":"mutation \\u001b"`)
	mutation := `{"query": "# query\nmutation { markPullRequestReadyForReview(input: {pullRequestId: \"x\"}) { clientMutationId } }"}`
	w.Fails(world.APITool, world.RawRequest("/graphql/", args{"method": "GET", "body": mutation}), "confirm: true")
	w.Answer = plugintest.No
	w.Fails(world.APITool, world.RawRequest("graphql", args{"body": mutation, "confirm": true}), "declined")
	w.Asked("GraphQL mutation on github.com", "markPullRequestReadyForReview")
	if w.NoWrites("declined"); len(w.Questions()) != 1 {
		t.Errorf("asked %q", w.Questions())
	}
}

func TestAMutationsIDsAreNamed(t *testing.T) {
	t.Parallel()
	w := world.New(t, nil)
	w.Answer = plugintest.No
	mutation := world.RawRequest("graphql", args{"confirm": true, "body": `{"variables": {"to": "MDU6TGFiZWwx", "state": "IN_PROGRESS"},
		"query": "mutation($to: ID!) { addLabelsToLabelable(input: {labelableId: \"I_kwDOAAAB\", labelIds: [$to]}) { clientMutationId } }"}`})
	w.Fake.Handle(fakegithub.Query, func(r *fakegithub.Request) fakegithub.Response {
		if !strings.Contains(string(r.Body), `"ids":["I_kwDOAAAB","MDU6TGFiZWwx"]`) {
			w.Fake.Breach("other ids were looked up: %s", r.Body)
		}
		return fakegithub.Response{JSON: fakegithub.Object{
			"data":   fakegithub.Object{"nodes": []any{fakegithub.Object{"__typename": "Issue", "url": "https://github.com/o/r/issues/4"}, nil}},
			"errors": []fakegithub.Object{{"type": "NOT_FOUND", "path": []any{"nodes", 1}, "message": "Could not resolve to a node"}},
		}}
	})
	w.Fails(world.APITool, mutation, "declined")
	w.Asked("I_kwDOAAAB: Issue https://github.com/o/r/issues/4", "MDU6TGFiZWwx: could not be looked up")

	w.Fake.Handle(fakegithub.Query, func(*fakegithub.Request) fakegithub.Response { return fakegithub.GraphQLError("FORBIDDEN", "No") })
	w.Fails(world.APITool, mutation, "declined")
	w.Asked("I_kwDOAAAB: could not be looked up")
	w.NoWrites("declined")
}

func TestRawPagingIsCappedAndLongOutputSpills(t *testing.T) {
	t.Parallel()
	w := world.New(t, config{"maxOutputBytes": 1024})
	for i := range 40 {
		w.Repo.Refs[fmt.Sprintf("b%02d", i)] = fakegithub.Tree{}
	}
	w.OK(world.APITool, world.RawRequest("repos/o/r/branches?per_page=2", nil), "More pages exist")
	reply := w.OK(world.APITool, world.RawRequest("repos/o/r/branches", args{"query": args{"per_page": 3}, "paginate": true}), "Stopped after 10 pages")
	if items := world.DataOf[struct{ Body []any }](t, reply).Body; len(items) != 30 || !reply.Truncated || len(reply.Text) > 1024 {
		t.Errorf("got %d items and %d bytes", len(items), len(reply.Text))
	}
	world.ExpectText(t, world.ReadFile(t, reply.SpillPath), `"b00"`, `"b29"`)
	if info, err := os.Stat(reply.SpillPath); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the spill file is not private: %v, %v", info, err)
	}
}
