package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/google/go-github/v66/github"

	"github.com/dshplugins/dsh-plugins/githubsearch/internal/api"
	"github.com/dshplugins/dsh-plugins/githubsearch/internal/quote"
)

const (
	commentBudget   = 16 << 10 // bytes a call; the first comment is shown whole regardless
	commentsPerPage = 100
	mostPages       = 10 // a call
	unknownCount    = -1
)

// A commentList is one endpoint's share of a thread.
type commentList struct {
	address string
	count   int
}

// A comment is a conversation comment, a line comment, a review or a comment on a commit.
type comment struct {
	User         *github.User
	Association  string           `json:"author_association"`
	CreatedAt    github.Timestamp `json:"created_at"`
	SubmittedAt  github.Timestamp `json:"submitted_at"`
	Body         string
	Path         string
	Line         int
	OriginalLine int `json:"original_line"`
	State        string
	ID           int64
	InReplyTo    int64  `json:"in_reply_to_id"`
	Review       int64  `json:"pull_request_review_id"`
	Commit       string `json:"commit_id"`
	Hunk         string `json:"diff_hunk"`

	number int  // in the thread
	linked bool // the link points to it
}

func (c comment) byline() string {
	verdict := strings.ToLower(strings.ReplaceAll(c.State, "_", " "))
	return join("by "+author(c.User, c.Association), cmp.Or(day(c.CreatedAt), day(c.SubmittedAt)), labelled("review:", verdict))
}

// text is the body, after its place in the code if it has one.
func (c comment) text() string {
	line := cmp.Or(c.Line, c.OriginalLine)
	place := when(c.Path != "", "On "+quote.Line(c.Path, 1000)+when(line > 0, fmt.Sprint(":", line))+when(line != c.Line, " (outdated)")+"\n")
	return place + quote.Reveal(when(c.linked && c.Hunk != "", hunkEnd(c.Hunk)+"\n\n")+c.Body)
}

type commentData struct {
	Author string `json:"author"`
	Body   string `json:"body"`
	Path   string `json:"path,omitempty"`
	Line   int    `json:"line,omitempty"`
	State  string `json:"state,omitempty"`
}

// A thread numbers the comments of its lists in a row, and shows whole ones from
// start on until the budget is spent.
type thread struct {
	report    *report
	start     int
	data      []commentData
	truncated bool

	passed, spent, pages int
}

var errFull = errors.New("the budget is spent")

// read fails only if the call was cancelled: an issue is worth having without its comments.
func (t *thread) read(ctx context.Context, s *api.Session, lists []commentList) error {
	for _, list := range lists {
		err := t.readList(ctx, s, list)
		next := max(t.passed+1, t.start)
		switch {
		case err == nil:
			continue
		case errors.Is(ctx.Err(), context.Canceled):
			return err
		case errors.Is(err, errFull):
			t.report.add("More comments follow: call again with startComment %d.", next)
		default:
			t.report.add("More comments may follow, but those from startComment %d on could not be read: %v", next, api.Classify(err))
		}
		t.truncated = true
		return nil
	}
	if t.start > 1 && len(t.data) == 0 {
		t.report.add("There is no comment from number %d on.", t.start)
	}
	return nil
}

func (t *thread) readList(ctx context.Context, s *api.Session, list commentList) error {
	skip := max(t.start-1-t.passed, 0)
	if list.count != unknownCount && skip >= list.count {
		t.passed += list.count
		return nil
	}
	address := fmt.Sprintf("%s?per_page=%d", list.address, commentsPerPage)
	if whole := skip / commentsPerPage; whole > 0 {
		address += fmt.Sprintf("&page=%d", whole+1)
		t.passed += whole * commentsPerPage
	}
	for address != "" {
		if t.pages++; t.pages > mostPages {
			return errFull
		}
		var comments []comment
		var err error
		if address, err = s.Get(ctx, address, &comments); err != nil {
			return err
		}
		for _, c := range comments {
			c.number = t.passed + 1
			// GitHub wraps each line comment in a review with no words of its own.
			if c.number >= t.start && (c.Body != "" || c.State != "COMMENTED") && !t.show(c) {
				return errFull
			}
			t.passed++
		}
	}
	return nil
}

func (t *thread) show(c comment) (fits bool) {
	text := quote.Line(fmt.Sprintf("Comment %d%s %s", c.number, when(c.linked, ", the linked one,"), c.byline()), 500)
	if c.Body != "" {
		text += "\n" + quote.Block(c.text())
	}
	if t.spent += len(text); t.spent > commentBudget && len(t.data) > 0 {
		return false
	}
	t.report.add("%s", text)
	t.report.markdown(c.Body)
	t.data = append(t.data, commentData{c.User.GetLogin(), c.Body, c.Path, cmp.Or(c.Line, c.OriginalLine), c.State})
	return true
}
