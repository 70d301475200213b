package raw

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/action"
	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/api"
	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/display"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// maxNodes is the most ids that GitHub looks up at once.
const maxNodes = 100

const nodesQuery = `query($ids: [ID!]!) { nodes(ids: $ids) { __typename
	... on UniformResourceLocatable { url } ... on IssueComment { url } ... on PullRequestReview { url } ... on PullRequestReviewComment { url }
	... on Discussion { url } ... on DiscussionComment { url } ... on Label { url } ... on ProjectV2 { url }
	... on PullRequestReviewThread { path within: pullRequest { url } } ... on Ref { name within: repository { url } }
	... on ProjectV2Item { within: project { url } } ... on ProjectV2FieldCommon { name within: project { url } }
} }`

// quotedID matches a string in the form of a node id: the present one, or the base64 that came before.
var quotedID = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"([A-Z][A-Za-z]{0,7}_[kl][\w-]{5,100}|M[DTj][A-Za-z0-9+/]{10,100}={0,2})"`)
})

// nodeNames says what the node ids in an operation stand for, which the person cannot tell from an id.
func nodeNames(ctx context.Context, client *api.Client, op operation) []plugin.Passage {
	var ids []string
	for _, match := range quotedID().FindAllStringSubmatch(op.Query+compact(op.Variables), -1) {
		ids = append(ids, match[1])
	}
	if ids = slices.Compact(slices.Sorted(slices.Values(ids))); len(ids) == 0 {
		return nil
	}
	var data struct {
		Nodes []struct {
			Type            string `json:"__typename"`
			URL, Name, Path string
			Within          struct{ URL string }
		}
	}
	// An id that GitHub does not know is an error, and a null in its place among the others.
	_ = client.GraphQL(ctx, nodesQuery, map[string]any{"ids": ids[:min(len(ids), maxNodes)]}, &data)
	lines := make([]string, len(ids))
	for i, id := range ids {
		var name string
		if i < len(data.Nodes) {
			n := data.Nodes[i]
			name = display.Line(strings.Join([]string{n.Type, n.Name, n.Path, n.URL, n.Within.URL}, " "), 500)
		}
		lines[i] = id + ": " + cmp.Or(strings.TrimSpace(name), "could not be looked up")
	}
	return action.Text("What its ids name", strings.Join(lines, "\n"))
}
