package tools

import (
	"context"
	"fmt"
	"strconv"

	"github.com/google/go-github/v66/github"

	"github.com/dshplugins/dsh-plugins/githubsearch/internal/api"
	"github.com/dshplugins/dsh-plugins/githubsearch/internal/quote"
	"github.com/dshplugins/dsh-plugins/githubsearch/internal/target"
)

func getRelease(ctx context.Context, s *api.Session, to target.Target) (r report, err error) {
	address := to.Address("releases", "latest")
	if to.Ref != "" {
		address = to.Address("releases", "tags", to.Ref)
	} else if to.Number != 0 {
		address = to.Address("releases", strconv.Itoa(to.Number))
	}
	var release github.RepositoryRelease
	if _, err := s.Get(ctx, address, &release); err != nil {
		if failure := api.Classify(err); failure.Code == api.NotFound {
			return r, api.Errorf(api.NotFound, "HTTP %d. No such release is published, or the repository is private or misspelt. "+
				"A tag need not have a release: read it with kind commit. A prerelease is never the latest.", failure.Status)
		}
		return r, err
	}
	if release.GetTagName() == "" {
		return r, api.ErrMisshapen()
	}
	to = followRename(&r, s, to, release.GetHTMLURL())
	r.add("%s", quote.Line(fmt.Sprintf("%s release %s %s", to.Name(), release.GetTagName(), release.GetHTMLURL()), 1000))
	r.add("%s", quote.Line(join(
		"by "+author(release.GetAuthor(), ""), when(release.GetDraft(), "draft"), when(release.GetPrerelease(), "prerelease"),
		labelled("published", day(release.GetPublishedAt())), counted(len(release.Assets), "asset"),
	), 1000))
	l := listingFor(to)
	if to.Anchor.Kind == target.Asset {
		showAsset(&r, l, release.Assets, to.Anchor.Name)
	}
	l.add("Title: %s\n\n%s\n", quote.Line(release.GetName(), 1024), release.GetBody())
	for _, asset := range release.Assets {
		l.add("Asset: %s", describeAsset(asset))
	}
	r.markdown(l.text.String())
	err = l.finish(&r, listingData{Repo: to.Name(), HTMLURL: release.GetHTMLURL(), Ref: release.GetTagName()})
	return r, err
}

func showAsset(r *report, l *listing, assets []*github.ReleaseAsset, name string) {
	for _, asset := range assets {
		if asset.GetName() == name {
			r.add("The link downloads an asset, which is named first. Its content cannot be read here.")
			l.add("Linked asset: %s", describeAsset(asset))
			return
		}
	}
	r.add("The release has no asset %.200q, which the link names.", name)
}

func describeAsset(asset *github.ReleaseAsset) string {
	return fmt.Sprintf("%s (%s)", exact(asset.GetName()), counted(asset.GetSize(), "byte"))
}
