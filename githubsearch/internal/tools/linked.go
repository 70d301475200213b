package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-github/v66/github"

	"github.com/dshplugins/dsh-plugins/githubsearch/internal/api"
	"github.com/dshplugins/dsh-plugins/githubsearch/internal/quote"
	"github.com/dshplugins/dsh-plugins/githubsearch/internal/target"
)

const (
	hunkLines   = 8       // of the code that a linked line comment is on
	openingPart = 2 << 10 // bytes of an issue's body beside a linked comment
)

// These are the indexes of a pull request's comment lists in its thread. An issue has only the
// first.
const (
	conversation = iota
	lineComments
	reviews
)

// findLinked returns the comment that an anchor names, then those that go with it: the
// ones after it, the rest of its discussion, or a review's line comments. If there are
// none it says why, and the thread is to be read from its start.
func findLinked(ctx context.Context, s *api.Session, r *report, lists []commentList, anchor target.Anchor) []comment {
	index, ok := map[target.AnchorKind]int{target.Comment: conversation, target.LineComment: lineComments, target.Review: reviews}[anchor.Kind]
	if !ok {
		return nil
	}
	isLinked := func(c comment) bool { return c.ID == anchor.ID }
	all, err := readUntil(ctx, s, r, lists, index, func(c comment) bool { return index != lineComments && isLinked(c) })
	at := slices.IndexFunc(all, isLinked)
	if at < 0 {
		why := "is not in this thread; it may have been deleted"
		if err != nil {
			why = fmt.Sprint("could not be read: ", api.Classify(err))
		}
		r.add("The linked %s, %d, %s\nThe thread follows from its start.", anchor.Kind, anchor.ID, why)
		return nil
	}
	linked, rest := all[at], all[at+1:]
	linked.linked = true
	switch index {
	case lineComments:
		root := cmp.Or(linked.InReplyTo, linked.ID)
		rest = slices.DeleteFunc(all, func(c comment) bool { return isLinked(c) || cmp.Or(c.InReplyTo, c.ID) != root })
	case reviews:
		rest, err = readUntil(ctx, s, r, lists, lineComments, func(comment) bool { return false })
		rest = slices.DeleteFunc(rest, func(c comment) bool { return c.Review != linked.ID })
	}
	if err != nil {
		r.add("Some comments that go with the linked one could not be read: %v", api.Classify(err))
	}
	return append([]comment{linked}, rest...)
}

// readUntil reads one of a thread's lists up to the page that has last, and numbers
// the comments as a [thread] does.
func readUntil(ctx context.Context, s *api.Session, r *report, lists []commentList, index int, last func(comment) bool) (all []comment, err error) {
	if index >= len(lists) {
		return nil, nil
	}
	before := 0
	for _, list := range lists[:index] {
		before += list.count
	}
	err = eachPage(ctx, s, r, fmt.Sprintf("%s?per_page=%d", lists[index].address, commentsPerPage), func(page []comment) bool {
		for _, c := range page {
			c.number = before + len(all) + 1
			all = append(all, c)
		}
		return !slices.ContainsFunc(page, last)
	})
	return all, err
}

// showLinked shows what [findLinked] gave, as far as the budget goes.
func (t *thread) showLinked(comments []comment, lists []commentList) {
	t.truncated = true
	next := comments[len(comments)-1].number + 1
	for _, c := range comments {
		if !t.show(c) {
			next = c.number
			t.report.add("More comments go with the linked one.")
			break
		}
	}
	more := len(lists) > 1 || next <= lists[conversation].count
	t.report.add("That is the linked part of the thread. Add startComment 1 for the whole of it%s.", when(more, fmt.Sprintf(", or startComment %d to read on", next)))
}

// hunkEnd returns the last lines of a line comment's diff, where the commented line is.
func hunkEnd(hunk string) string {
	lines := strings.Split(hunk, "\n")
	return clip(strings.Join(lines[max(len(lines)-hunkLines, 0):], "\n"), openingPart)
}

// showCommitComment adds the comment that a target's anchor names, if it names one.
func showCommitComment(ctx context.Context, s *api.Session, r *report, to target.Target) {
	if to.Anchor.Kind != target.CommitComment {
		return
	}
	var c comment
	if _, err := s.Get(ctx, to.Address("comments", fmt.Sprint(to.Anchor.ID)), &c); err != nil {
		r.add("The linked commit comment could not be read: %v", api.Classify(err))
		return
	}
	r.add("%s", quote.Line(fmt.Sprintf("The linked comment, on commit %s, %s", short(c.Commit), c.byline()), 500))
	r.quoted(c.text())
	r.markdown(c.Body)
}

// showEvent adds the event that a target's anchor names, if it names one.
func showEvent(ctx context.Context, s *api.Session, r *report, to target.Target) {
	if to.Anchor.Kind != target.Event {
		return
	}
	var e github.IssueEvent
	_, err := s.Get(ctx, to.Address("issues", "events", fmt.Sprint(to.Anchor.ID)), &e)
	if number := e.GetIssue().GetNumber(); err == nil && number != 0 && number != to.Number {
		err = api.Errorf(api.NotFound, "it belongs to #%d.", number)
	}
	if err != nil {
		r.add("The linked event could not be read: %v", api.Classify(err))
		return
	}
	r.add("The linked event: %s", quote.Line(join(e.GetEvent()+" by "+author(e.GetActor(), ""), day(e.GetCreatedAt()), labelled("commit", e.GetCommitID())), 500))
	details := join(
		labelled("label", e.GetLabel().GetName()), labelled("assignee", e.GetAssignee().GetLogin()), labelled("milestone", e.GetMilestone().GetTitle()),
		labelled("reviewer", cmp.Or(e.GetRequestedReviewer().GetLogin(), e.GetRequestedTeam().GetName())), e.GetLockReason(),
		labelled("from", e.GetRename().GetFrom()), labelled("to", e.GetRename().GetTo()), e.GetDismissedReview().GetDismissalMessage(),
	)
	if details != "" {
		r.quoted(quote.Line(details, 2000))
	}
}
