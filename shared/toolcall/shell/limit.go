package shell

import (
	"errors"
	"fmt"
	"iter"
	"path"
	"strings"
)

// ErrLimit is wrapped by the error for a command line past any limit. Unless
// the error also wraps [ErrSkipped], every command is still listed, and a word
// that is [Word.Cut] stands for the values that were not followed one by one:
// those of loops and xargs after 10,000 commands, of braces after 1,024 words,
// and of wildcards after 100,000 folder entries.
var ErrLimit = errors.New("the command is too large to follow")

// ErrSkipped is wrapped, beside [ErrLimit], when some commands are missing from
// the list, so that nothing can be ruled out: past 8 MiB of text, 64 levels of
// nesting, 20,000 commands or 64 MiB of expanded text.
var ErrSkipped = errors.New("part of it was skipped")

const (
	maxText     = 8 << 20
	maxDepth    = 64
	maxExact    = 10_000 // commands, after which loops are abridged
	maxCommands = 20_000
	maxPatterns = 16 // the values of an abridged loop
	maxSequence = 256
	maxBraces   = 1024
	maxEntries  = 100_000
	maxWork     = 64 << 20 // bytes expanded, and a charge for each step
	maxStates   = 8
	maxResumes  = 16
)

// limit reports that values were too many to follow, and that words marked Cut stand for them.
func (p *walker) limit(what string) {
	if p.err == nil {
		p.err = fmt.Errorf("%w: %s; split it into smaller commands", ErrLimit, what)
	}
}

// skip reports a limit past which commands are left out. It outranks other errors.
func (p *walker) skip(what string) {
	if !p.skipped {
		p.skipped = true
		p.err = fmt.Errorf("%w: %s, so %w; split it into smaller commands", ErrLimit, what, ErrSkipped)
	}
}

func (p *walker) exhausted() bool {
	return p.work > maxWork || len(p.commands) >= maxCommands+p.resumes*256
}

// spend charges n units of work and reports whether the walk may go on.
func (p *walker) spend(n int) bool {
	p.work += n
	if p.exhausted() {
		p.skip("it expands to too much")
		return false
	}
	return true
}

// resume gives the next top-level statement a small budget of work, after an earlier one used it up.
func (p *walker) resume() {
	if p.exhausted() && p.resumes < maxResumes {
		p.resumes++
		p.work = min(p.work, maxWork-1<<20)
	}
}

// rounds yields the values of a loop one by one up to the limit, and then a few patterns that cover the rest.
func (p *walker) rounds(values []Word) iter.Seq[Word] {
	return func(yield func(Word) bool) {
		for len(values) > 0 && (len(values) <= maxPatterns || len(p.commands) < maxExact && p.work < maxWork/2) {
			if !p.spend(0) || !yield(values[0]) {
				return
			}
			values = values[1:]
		}
		if len(values) > 0 {
			p.limit("its loops run over 10,000 commands")
		}
		for _, covering := range summarize(values) {
			if !p.spend(0) || !yield(covering) {
				return
			}
		}
	}
}

// summarize returns a few words that together stand for all the values. Names are
// kept apart by extension and leading dot, so that one odd name is not lost among many.
func summarize(values []Word) (few []Word) {
	places := map[string]int{}
	for _, w := range values {
		kind := path.Ext(w.Text)
		if strings.HasPrefix(path.Base(w.Text), ".") {
			kind = "." + kind
		}
		i, ok := places[kind]
		switch {
		case ok:
			few[i] = generalize(few[i], w)
		case len(few) < maxPatterns:
			places[kind], few = len(few), append(few, w)
		default:
			few[maxPatterns-1] = generalize(few[maxPatterns-1], w)
		}
	}
	return few
}

// generalize returns a pattern that fits both words: their common start and end, with a hole between.
func generalize(a, b Word) Word {
	known := a.Known() || b.Known()
	if a.absorb(b); a.Text == b.Text {
		return a
	}
	x, y := []rune(a.Text), []rune(b.Text)
	start, end, most := 0, 0, min(len(x), len(y))
	for start < most && x[start] == y[start] && string(x[start]) != Hole {
		start++
	}
	for start+end < most && x[len(x)-1-end] == y[len(y)-1-end] && string(x[len(x)-1-end]) != Hole {
		end++
	}
	a = a.with(string(x[:start]) + Hole + string(x[len(x)-end:]))
	a.Cut = a.Cut || known
	return a
}

// Fits reports whether text is one of the texts that w could stand for.
func (w Word) Fits(text string) bool {
	parts := w.Parts()
	if len(parts) == 1 {
		return text == w.Text
	}
	text, ok := strings.CutPrefix(text, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		if !ok {
			break
		}
		_, text, ok = strings.Cut(text, part)
	}
	return ok && strings.HasSuffix(text, parts[len(parts)-1])
}
