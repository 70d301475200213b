package tools

import (
	"context"
	"fmt"
	"strings"

	"github.com/google/go-github/v66/github"

	"github.com/dshplugins/dsh-plugins/githubsearch/internal/api"
	"github.com/dshplugins/dsh-plugins/githubsearch/internal/quote"
	"github.com/dshplugins/dsh-plugins/githubsearch/internal/target"
)

type issueData struct {
	Repo        string        `json:"repo"`
	Number      int           `json:"number"`
	HTMLURL     string        `json:"htmlUrl"`
	PullRequest bool          `json:"pullRequest"`
	State       string        `json:"state"`
	Author      string        `json:"author"`
	Title       string        `json:"title"`
	Body        string        `json:"body"`
	Comments    []commentData `json:"comments"`
	Truncated   bool          `json:"truncated"`
}

// getIssue reads an issue or pull request with its comments. It shows the whole body by
// default, only its beginning beside a linked comment, and none of it when starting from a
// later comment.
func getIssue(ctx context.Context, s *api.Session, to target.Target, startComment int) (report, error) {
	issue, _, err := s.Issues.Get(ctx, to.Owner, to.Repo, to.Number)
	if err != nil {
		return report{}, err
	}
	if issue.GetNumber() == 0 {
		return report{}, api.ErrMisshapen()
	}
	var r report
	if to = followRename(&r, s, to, issue.GetHTMLURL()); s.Moved {
		to.Number = issue.GetNumber() // a transferred issue has a new one
	}
	r.add("%s", quote.Line(fmt.Sprintf("%s#%d %s, %s %s", to.Name(), issue.GetNumber(), nounOf(issue), stateOf(issue), issue.GetHTMLURL()), 1000))
	r.add("%s", quote.Line(factsOf(issue), 1000))
	lists := []commentList{{fmt.Sprintf("repos/%s/issues/%d/comments", to.Name(), to.Number), issue.GetComments()}}
	var branches string
	if issue.IsPullRequest() {
		pull, _, err := s.PullRequests.Get(ctx, to.Owner, to.Repo, to.Number)
		if err != nil {
			r.add("Its branches and reviews could not be read: %v", api.Classify(err))
		} else {
			r.add("%s", sizeOf(pull))
			branches = "\nBranches: " + quote.Line(pull.GetHead().GetLabel()+" into "+pull.GetBase().GetRef(), 1000)
			address := fmt.Sprintf("repos/%s/pulls/%d", to.Name(), to.Number)
			lists = append(lists, commentList{address + "/comments", pull.GetReviewComments()}, commentList{address + "/reviews", unknownCount})
		}
	}
	text := "Title: " + quote.Line(issue.GetTitle(), 1024) + labelsOf(issue) + branches
	linked, body := findLinked(ctx, s, &r, lists, to.Anchor), quote.Reveal(issue.GetBody())
	if linked != nil {
		body = clip(body, openingPart)
	}
	body = when(startComment == 1 && body != "", "\n\n"+body)
	r.quoted(text + body)
	r.markdown(body)
	showEvent(ctx, s, &r, to)
	showCommitComment(ctx, s, &r, to)

	th := thread{report: &r, start: startComment, data: []commentData{}}
	if linked != nil {
		th.showLinked(linked, lists)
	} else if err := th.read(ctx, s, lists); err != nil {
		return r, err
	}
	r.data = issueData{
		to.Name(), issue.GetNumber(), issue.GetHTMLURL(), issue.IsPullRequest(), stateOf(issue),
		issue.GetUser().GetLogin(), issue.GetTitle(), issue.GetBody(), th.data, th.truncated,
	}
	return r, nil
}

func factsOf(issue *github.Issue) string {
	var assignees []string
	for _, user := range issue.Assignees {
		assignees = append(assignees, author(user, ""))
	}
	return join(
		"by "+author(issue.GetUser(), issue.GetAuthorAssociation()), labelled("opened", day(issue.GetCreatedAt())),
		when(issue.GetState() == "closed", labelled("closed", day(issue.GetClosedAt()))),
		when(issue.GetState() != "closed", labelled("updated", day(issue.GetUpdatedAt()))),
		labelled("assigned to", strings.Join(assignees, " ")), when(issue.GetLocked(), "locked"), counted(issue.GetComments(), "comment"),
	)
}

func labelsOf(issue *github.Issue) string {
	var names []string
	for _, label := range issue.Labels {
		names = append(names, label.GetName())
	}
	milestone := issue.GetMilestone().GetTitle()
	return when(len(names) > 0, "\nLabels: "+quote.Line(strings.Join(names, ", "), 2000)) +
		when(milestone != "", "\nMilestone: "+quote.Line(milestone, titleChars))
}
