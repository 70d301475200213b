package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/google/go-github/v66/github"

	"github.com/dshplugins/dsh-plugins/githubsearch/internal/api"
	"github.com/dshplugins/dsh-plugins/githubsearch/internal/quote"
	"github.com/dshplugins/dsh-plugins/githubsearch/internal/target"
)

func getChecks(ctx context.Context, s *api.Session, to target.Target) (r report, err error) {
	l := listingFor(to)
	if err = addChecks(ctx, s, &r, l, to); err == nil {
		err = l.finish(&r, listingData{Repo: to.Name(), Ref: to.Ref})
	}
	return r, err
}

// addChecks writes the check run that the anchor names, or else every check run and
// commit status of the target's ref.
func addChecks(ctx context.Context, s *api.Session, r *report, l *listing, to target.Target) error {
	if to.Anchor.Kind == target.CheckRun {
		var run github.CheckRun
		if _, err := s.Get(ctx, to.Address("check-runs", fmt.Sprint(to.Anchor.ID)), &run); err != nil {
			return err
		}
		r.add("The linked check run of %s, at %s. Its log cannot be read here.", to.Name(), quote.Line(run.GetHeadSHA(), 64))
		l.add("%s\n%s", describeCheck(&run), strings.TrimSpace(run.GetOutput().GetSummary()+"\n"+run.GetOutput().GetText()))
		r.markdown(l.text.String())
		return nil
	}
	var runs, statuses int
	err := eachPage(ctx, s, r, to.Address("commits", to.Ref, "check-runs")+"?per_page=100", func(page github.ListCheckRunsResults) bool {
		runs = page.GetTotal()
		for _, run := range page.CheckRuns {
			l.add("%s", describeCheck(run))
		}
		return !l.more
	})
	if err != nil {
		return err
	}
	err = eachPage(ctx, s, r, to.Address("commits", to.Ref, "status")+"?per_page=100", func(page github.CombinedStatus) bool {
		statuses = page.GetTotalCount()
		for _, status := range page.Statuses {
			l.add("%s", checkLine(status.GetState(), status.GetContext(), status.GetDescription(), status.GetTargetURL()))
		}
		return !l.more
	})
	outcome := fmt.Sprint("commit statuses: ", statuses)
	if err != nil { // a token may be allowed the one list and not the other
		outcome = fmt.Sprint("commit statuses could not be read: ", api.Classify(err))
	}
	r.add("%s at %s. Check runs: %d; %s", to.Name(), exact(to.Ref), runs, outcome)
	return nil
}

func describeCheck(run *github.CheckRun) string {
	return checkLine(cmp.Or(run.GetConclusion(), run.GetStatus()), run.GetName(), run.GetOutput().GetTitle(), run.GetHTMLURL())
}

func checkLine(state, name, about, link string) string {
	return quote.Line(state+": "+join(name, about), titleChars) + " " + quote.Line(link, 500)
}
