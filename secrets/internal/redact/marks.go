package redact

import (
	"cmp"
	"slices"
)

// A rank says how a span was found. Of those that overlap, the lowest gives the name.
type rank int

const (
	byValue rank = iota // a known value
	byToken             // a token's own shape
	byPlace             // what stands before it
)

// A mark is a span that may yet be joined to others.
type mark struct {
	start, end int
	name       string
	rank       rank
	namedAt    int // the start of the part that gave the name
}

func (m *mark) shift(n int) { m.start, m.end, m.namedAt = m.start-n, m.end-n, m.namedAt-n }

type marks []mark

func (found *marks) add(start, end int, name string, r rank) {
	*found = append(*found, mark{start, end, name, r, start})
}

// join sorts the marks and makes one of those that overlap. The result does not depend on the order in which they came.
func (found *marks) join() {
	slices.SortFunc(*found, func(a, b mark) int { return cmp.Compare(a.start, b.start) })
	joined := (*found)[:0]
	for _, next := range *found {
		if len(joined) == 0 || next.start >= joined[len(joined)-1].end {
			joined = append(joined, next)
			continue
		}
		last := &joined[len(joined)-1]
		last.end = max(last.end, next.end)
		if cmp.Or(cmp.Compare(next.rank, last.rank), cmp.Compare(next.namedAt, last.namedAt), cmp.Compare(next.name, last.name)) < 0 {
			last.name, last.rank, last.namedAt = next.name, next.rank, next.namedAt
		}
	}
	*found = joined
}

// spans returns the joined marks as places in the text that had the codes.
func (found marks) spans(codes []colourCode) []Span {
	var spans []Span
	skipped := 0 // the size of the codes so far
	for _, m := range found {
		for ; len(codes) > 0 && codes[0].at <= m.start; codes = codes[1:] {
			skipped += len(codes[0].text)
		}
		start := m.start + skipped
		for ; len(codes) > 0 && codes[0].at < m.end; codes = codes[1:] {
			skipped += len(codes[0].text)
		}
		spans = append(spans, Span{start, m.end + skipped, m.name, m.rank != byValue})
	}
	return spans
}

// Join returns the spans that several redactors found in one text, in order and without overlap.
func Join(spans []Span) []Span {
	var found marks
	for _, s := range spans {
		r := byValue
		if s.Shape {
			r = byToken
		}
		found.add(s.Start, s.End, s.Name, r)
	}
	found.join()
	return found.spans(nil)
}
