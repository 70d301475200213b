package tools

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/google/go-github/v66/github"

	"github.com/dshplugins/dsh-plugins/githubsearch/internal/quote"
)

// Limits, in characters, on what one hit shows. github_get gives the rest.
const (
	titleChars       = 256
	descriptionChars = 200
	fragmentChars    = 600
)

// A hit is one search result. Each kind fills the fields that it has.
type hit struct {
	Repo        string   `json:"repo"`
	HTMLURL     string   `json:"htmlUrl"`
	Description string   `json:"description,omitempty"`
	Stars       int      `json:"stars,omitempty"`
	Number      int      `json:"number,omitempty"`
	Title       string   `json:"title,omitempty"`
	State       string   `json:"state,omitempty"`
	PullRequest bool     `json:"pullRequest,omitempty"`
	Path        string   `json:"path,omitempty"`
	Fragments   []string `json:"fragments,omitempty"`

	text string
}

func repositoryHit(r *github.Repository) hit {
	h := hit{Repo: r.GetFullName(), HTMLURL: r.GetHTMLURL(), Description: r.GetDescription(), Stars: r.GetStargazersCount()}
	h.text = quote.Line(cmp.Or(h.HTMLURL, h.Repo)+" "+join(
		counted(h.Stars, "star"), r.GetLanguage(), labelled("pushed", day(r.GetPushedAt())),
		when(r.GetFork(), "fork"), when(r.GetArchived(), "archived"), when(r.GetPrivate(), "private"),
	), 500) + when(h.Description != "", ": "+quote.Line(h.Description, descriptionChars))
	return h
}

func issueHit(i *github.Issue) hit {
	_, repo, _ := strings.Cut(i.GetRepositoryURL(), "/repos/")
	h := hit{Repo: repo, HTMLURL: i.GetHTMLURL(), Number: i.GetNumber(), Title: i.GetTitle(), State: stateOf(i), PullRequest: i.IsPullRequest()}
	h.text = quote.Line(fmt.Sprintf("%s %s #%d, %s", h.HTMLURL, nounOf(i), h.Number, join(
		h.State, "by "+author(i.GetUser(), ""), counted(i.GetComments(), "comment"), labelled("updated", day(i.GetUpdatedAt())),
	)), 500) + ": " + quote.Line(h.Title, titleChars)
	return h
}

func codeHit(c *github.CodeResult) hit {
	h := hit{Repo: c.GetRepository().GetFullName(), HTMLURL: c.GetHTMLURL(), Path: c.GetPath()}
	h.text = exact(h.Repo + " " + h.Path)
	for _, match := range c.TextMatches {
		fragment := match.GetFragment()
		if fragment == "" || match.GetProperty() == "path" {
			continue
		}
		h.Fragments = append(h.Fragments, fragment)
		if runes := []rune(fragment); len(runes) > fragmentChars {
			fragment = string(runes[:fragmentChars]) + "…"
		}
		h.text += when(len(h.Fragments) > 1, "\n  …") + "\n  " + strings.ReplaceAll(quote.Reveal(strings.Trim(fragment, "\r\n")), "\n", "\n  ")
	}
	return h
}

func nounOf(i *github.Issue) string {
	if i.IsPullRequest() {
		return "pull request"
	}
	return "issue"
}

func stateOf(i *github.Issue) string {
	switch {
	case !i.GetPullRequestLinks().GetMergedAt().IsZero():
		return "merged"
	case i.GetState() == "open" && i.GetDraft():
		return "open draft"
	case i.GetState() == "closed" && i.GetStateReason() != "":
		return "closed as " + strings.ReplaceAll(i.GetStateReason(), "_", " ")
	}
	return i.GetState()
}

// author names a user, with their standing in the repository if it is given.
func author(user *github.User, association string) string {
	return "@" + cmp.Or(user.GetLogin(), "ghost") + when(association != "", " (association: "+association+")")
}
