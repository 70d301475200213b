package weaktests

import (
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/prgate/internal/filekind"
	"github.com/dshplugins/dsh-plugins/prgate/internal/lexer"
)

// findNewExpectations reports the tests that now expect another value of the same code. The change must hold
// nothing that could explain the new value: apart from documents, it may only touch the inside of tests.
func (c *comparison) findNewExpectations() {
	for _, f := range c.files {
		if !isProse(f.Path) && (!f.Existed || !f.Exists || len(f.now.units) == 0 || !onlyTestsDiffer(f)) {
			return
		}
	}
	reported := map[string]bool{}
	for _, f := range c.found {
		reported[f.Path] = true
	}
	for _, f := range c.files {
		for _, u := range f.now.units {
			if line := newExpectation(u); line > 0 && !reported[f.Path] {
				c.report(expectation, f.Path, line, u.label()+" expects another value, but no code changed")
			}
		}
	}
}

// isProse reports whether a file is a document that no test is likely to depend on, as one may on requirements.txt.
func isProse(path string) bool {
	return filekind.IsDocument(path) && !strings.HasSuffix(path, ".txt") && !filekind.IsFixture(path) && !filekind.IsTest(path)
}

// onlyTestsDiffer reports whether all that a file holds outside its tests is as it was. In Rust that includes
// the code under test.
func onlyTestsDiffer(f *file) bool {
	return slices.EqualFunc(f.old.outsideTests(), f.now.outsideTests(), sameToken)
}

func (s *source) outsideTests() (tokens []token) {
	from := 0
	for _, u := range s.units {
		if u.role != helper && u.from >= from {
			tokens, from = append(tokens, s.slice(from, u.from)...), u.body.to
		}
	}
	return append(tokens, s.slice(from, len(s.tokens))...)
}

func sameToken(a, b token) bool { return a.kind == b.kind && a.text == b.text }

// newExpectation returns the line of the first expected value that changed in a unit, or 0 if none did or
// anything else in the unit did too.
func newExpectation(now *unit) (line int) {
	old := now.other
	if old == nil || now.product || old.name != now.name || len(now.added) == 0 || old.body.to-old.from != now.body.to-now.from {
		return 0
	}
	checks := slices.SortedFunc(slices.Values(now.added), func(a, b *check) int { return a.to - b.to })
	for i := now.from; i < now.body.to; i++ {
		was, is := old.src.at(i-now.from+old.from), now.src.at(i)
		if sameToken(was, is) {
			continue
		}
		for len(checks) > 0 && checks[0].to <= i {
			checks = checks[1:]
		}
		if len(checks) == 0 || i < checks[0].from {
			if now.src.isFailureMessage(i) {
				continue // it often repeats the value
			}
			return 0
		}
		if !isConstant(was) || !isConstant(is) || !now.src.isExpected(checks[0], i) {
			return 0
		}
		if line == 0 {
			line = int(is.line)
		}
	}
	return line
}

func isConstant(t token) bool {
	return t.kind == number || t.kind == quoted || t.in("true", "false", "True", "False", "nil", "null", "None", "undefined")
}

func (s *source) isFailureMessage(i int) bool {
	open := s.enclosing(i, max(0, i-maxLookaround))
	return open >= 0 && s.isGoFailure(open-1)
}

// enclosing returns the innermost bracket at or after from that is open at i, or -1.
func (s *source) enclosing(i, from int) int {
	for i--; i >= from; i-- {
		if t := s.at(i); t.opens() {
			return i
		} else if t.closes() {
			i = min(i, s.partner(i))
		}
	}
	return -1
}

// isExpected reports whether the literal at i is what a check compares with, and neither an input to the code
// under test nor a message.
func (s *source) isExpected(k *check, i int) bool {
	if k.to-k.from > maxLookaround {
		return false
	}
	if k.form == row { // the result comes last
		end := i + 1
		for end < k.to && (s.at(end).closes() || s.at(end).is(",")) {
			end++
		}
		return end == k.to && k.to-k.from > 3
	}
	if k.form == delegated || k.strength == unknown {
		return false
	}
	for open := s.enclosing(i, k.from); open >= 0; open = s.enclosing(open, k.from) {
		callee := s.at(open - 1)
		if callee.is("!") {
			callee = s.at(open - 2)
		}
		switch {
		case s.at(open).is("{"), callee.kind == mark && !callee.closes(), callee.in("vec", "Some", "Ok"):
			// a list, a map or a group
		case !isAssertionWord(callee.text) || callee.in("expect", "Expect", "assertThat") && k.strength != listed:
			return false
		case s.isMessage(s.items(open+1, s.partner(open)), i):
			return false
		}
	}
	if s.enclosing(i, k.from) < 0 && (s.lang == lexer.Python || s.lang == lexer.Ruby) {
		return !s.isMessage(s.items(k.from+1, k.to), i)
	}
	return true
}

// isMessage reports whether the token at i is a text that an assertion's arguments add to its operands.
func (s *source) isMessage(args []span, i int) bool {
	if s.lang == lexer.Go && len(args) > 0 && s.at(args[0].from).is("t") {
		args = args[1:]
	}
	n := slices.IndexFunc(args, func(p span) bool { return p.from <= i && i < p.to })
	if n < 0 || s.at(i).kind != quoted {
		return false
	}
	first := s.slice(args[0].from, args[0].to)
	return n > 1 || n == 1 && has(first, "==", "===", "!=", "!==", "in", "is", "<", ">", "<=", ">=") || n == 0 && s.lang == lexer.Java && len(args) > 2 && s.at(args[2].from).kind != quoted
}
