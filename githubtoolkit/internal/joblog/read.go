package joblog

import (
	"io"
	"regexp"
)

// A Page is a part of a log.
type Page struct {
	Lines   []Line
	Total   int // lines in the log
	Matches int // lines that were asked for, shown or not
	Next    int // the first of them that did not fit, or 0
	Cut     int // lines in the range that were over LongestLine
}

// A Query picks the lines From to To that hold Match. A zero field sets no bound.
type Query struct {
	From, To int
	Match    *regexp.Regexp
}

// Read returns the lines that q picks, as far as [Format] fits them in budget bytes.
// Long lines are clipped, but a line that is asked for alone may fill the budget.
func Read(r io.Reader, q Query, budget int) (page Page, err error) {
	width := min(500, budget/2)
	if q.From == q.To && q.From > 0 {
		width = max(width, budget-100)
	}
	page.Total, err = scan(r, func(e entry) {
		if e.Number < q.From || q.To > 0 && e.Number > q.To {
			return
		}
		if e.cut {
			page.Cut++
		}
		focus := 0
		if q.Match != nil {
			at := q.Match.FindStringIndex(e.Text)
			if at == nil {
				return
			}
			focus = at[0]
		}
		if page.Matches++; page.Next > 0 {
			return
		}
		line := clip(e.Line, width, focus)
		if budget -= line.cost(); budget < 0 {
			page.Next = e.Number
			return
		}
		page.Lines = append(page.Lines, line)
	})
	return page, err
}
