package tools

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/dshplugins/dsh-plugins/githubsearch/internal/api"
	"github.com/dshplugins/dsh-plugins/githubsearch/internal/quote"
	"github.com/dshplugins/dsh-plugins/githubsearch/internal/target"
)

type getInput struct {
	URL          string `json:"url,omitempty" doc:"A GitHub link, in place of the other arguments"`
	Kind         string `json:"kind,omitempty" enum:"repo,issue,file" doc:"issue also reads a pull request; file also lists a directory"`
	Owner        string `json:"owner,omitempty"`
	Repo         string `json:"repo,omitempty"`
	Number       int    `json:"number,omitempty" min:"0" max:"2147483647"`
	Path         string `json:"path,omitempty" doc:"From the repository's root; / lists the root"`
	Ref          string `json:"ref,omitempty" doc:"Branch, tag or commit"`
	StartLine    int    `json:"startLine,omitempty" min:"0" max:"2147483647" doc:"From 1"`
	EndLine      int    `json:"endLine,omitempty" min:"0" max:"2147483647" doc:"Inclusive"`
	StartComment int    `json:"startComment,omitempty" min:"0" max:"1000000" doc:"Continues a long thread"`
}

func (t *tools) get(ctx context.Context, s *api.Session, in getInput) (report, error) {
	to, err := targetOf(in, s.BaseURL)
	if err != nil {
		return report{}, api.Errorf(api.BadArgument, "%v.", err)
	}
	var r report
	name := to.Name()
	switch to.Kind {
	case target.Issue:
		name += fmt.Sprint("#", to.Number)
		r, err = getIssue(ctx, s, to, max(in.StartComment, 1))
	case target.File:
		name += " " + exact(cmp.Or(to.Path, "/"))
		r, err = t.getContents(ctx, s, to)
	default:
		r, err = getRepo(ctx, s, to)
		if to.Path != "" || to.Number != 0 || in.StartLine != 0 {
			r.add("That is only the repository's summary. For a file give kind file and path; for an issue, kind issue and number.")
		}
	}
	if err != nil && api.Classify(err).Code == api.NotFound {
		named := *api.Classify(err) // the original may be shared with other calls
		named.Text = name + ": " + named.Text
		return r, &named
	}
	return r, err
}

// targetOf lets an argument override what the url says.
func targetOf(in getInput, base *url.URL) (to target.Target, err error) {
	if in.URL != "" {
		if to, err = target.Parse(in.URL, base); err != nil {
			return to, err
		}
	}
	if to.Kind == target.Repo || in.Number != 0 || in.Path != "" {
		to.Kind = "" // the other arguments decide
	}
	if in.StartLine != 0 {
		to.EndLine = 0
	}
	return target.Target{
		Kind: cmp.Or(in.Kind, to.Kind), Owner: cmp.Or(in.Owner, to.Owner), Repo: cmp.Or(in.Repo, to.Repo),
		Number: cmp.Or(in.Number, to.Number), Path: cmp.Or(in.Path, pathAt(to, in.Ref)), Ref: cmp.Or(in.Ref, to.Ref),
		StartLine: cmp.Or(in.StartLine, to.StartLine), EndLine: cmp.Or(in.EndLine, to.EndLine),
		Unsplit: to.Unsplit && in.Ref == "" && in.Path == "",
	}.Complete()
}

// pathAt is a link's path, given that ref may tell where the link's own ref ends.
func pathAt(link target.Target, ref string) string {
	if rest, ok := strings.CutPrefix(link.Ref+"/"+link.Path+"/", ref+"/"); ok && link.Unsplit && ref != "" {
		return rest
	}
	return link.Path
}

// follow returns the target under the name that a result's own link shows, and
// tells the model if a redirect changed it.
func follow(r *report, s *api.Session, to target.Target, htmlURL string) target.Target {
	parts := strings.Split(htmlURL, "/") // scheme, nothing, host, owner, repo
	if !s.Moved || len(parts) < 5 {
		return to
	}
	now := to
	now.Owner, now.Repo = parts[3], parts[4]
	if _, err := now.Complete(); err != nil || strings.EqualFold(now.Name(), to.Name()) {
		return to
	}
	r.add("Moved from %s to %s; use the new name.", to.Name(), now.Name())
	return now
}

type repoData struct {
	Repo          string   `json:"repo"`
	HTMLURL       string   `json:"htmlUrl"`
	Description   string   `json:"description"`
	DefaultBranch string   `json:"defaultBranch"`
	Language      string   `json:"language"`
	Stars         int      `json:"stars"`
	Topics        []string `json:"topics,omitempty"`
}

func getRepo(ctx context.Context, s *api.Session, to target.Target) (report, error) {
	repo, _, err := s.Repositories.Get(ctx, to.Owner, to.Repo)
	if err != nil {
		return report{}, err
	}
	if repo.GetFullName() == "" {
		return report{}, api.ErrMisshapen()
	}
	r := report{data: repoData{
		repo.GetFullName(), repo.GetHTMLURL(), repo.GetDescription(), repo.GetDefaultBranch(),
		repo.GetLanguage(), repo.GetStargazersCount(), repo.Topics,
	}}
	follow(&r, s, to, "///"+repo.GetFullName())
	licence := repo.GetLicense().GetSPDXID()
	r.add("%s", quote.Line(repo.GetFullName()+" "+repo.GetHTMLURL(), 500))
	r.add("%s", quote.Line(join(
		when(repo.GetPrivate(), "private"), when(repo.GetArchived(), "archived"), labelled("fork of", repo.GetParent().GetFullName()),
		counted(repo.GetStargazersCount(), "star"), counted(repo.GetForksCount(), "fork"),
		fmt.Sprint(repo.GetOpenIssuesCount(), " open issues and pull requests"), repo.GetLanguage(),
		when(licence != "NOASSERTION", labelled("license", licence)), labelled("default branch", repo.GetDefaultBranch()),
		labelled("created", day(repo.GetCreatedAt())), labelled("pushed", day(repo.GetPushedAt())),
	), 1000))
	about := quote.Reveal(repo.GetDescription()) +
		when(repo.GetHomepage() != "", "\nHomepage: "+quote.Line(repo.GetHomepage(), 500)) +
		when(len(repo.Topics) > 0, "\nTopics: "+quote.Line(strings.Join(repo.Topics, ", "), 2000))
	if about != "" {
		r.quoted(strings.TrimPrefix(about, "\n"))
	}
	return r, nil
}
