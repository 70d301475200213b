package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// A state is one possible set of the shell's folder, options and variables. A subshell gets a copy.
type state struct {
	dir, oldDir                string
	pushed                     *pushedDir
	vars                       *binding
	errexit, dotglob, globstar bool
	dirCut                     bool // see Command.DirCut
}

type pushedDir struct {
	dir  string
	next *pushedDir
}

// A binding is the head of an immutable list. A function's name ends in "()",
// and the positional parameters are the array "@".
type binding struct {
	name   string
	values []Word
	body   *syntax.Stmt
	next   *binding
	length int
}

func (b *binding) find(name string) *binding {
	for b != nil && b.name != name {
		b = b.next
	}
	return b
}

func (b *binding) len() int {
	if b == nil {
		return 0
	}
	return b.length
}

func (s *state) set(name string, values ...Word) {
	next := s.vars
	if next != nil && next.name == name { // so that a loop does not lengthen the list
		next = next.next
	}
	s.vars = &binding{name: name, values: values, next: next, length: next.len() + 1}
}

func (s *state) params() []Word {
	if b := s.vars.find("@"); b != nil {
		return b.values
	}
	return []Word{{Text: Hole}}
}

// An outcome holds the states after success and after failure.
type outcome struct{ ok, failed []state }

func either(states ...state) outcome { return outcome{states, states} }

func (p *walker) all(o outcome) []state { return p.merge(o.ok, o.failed) }

func (p *walker) both(a, b outcome) outcome {
	return outcome{p.merge(a.ok, b.ok), p.merge(a.failed, b.failed)}
}

// merge unites two sets of states. Past maxStates it makes one of all those in the
// same folder, and if that is not enough, one of all.
func (p *walker) merge(a, b []state) []state {
	if len(a) == 0 && len(b) <= maxStates {
		return b
	}
	a = slices.Clip(a)
	for _, s := range b {
		if !slices.Contains(a, s) {
			a = append(a, s)
		}
	}
	if len(a) <= maxStates {
		return a
	}
	var few []state
	for _, s := range a {
		i := slices.IndexFunc(few, func(t state) bool { return t.dir == s.dir })
		switch {
		case i >= 0:
			few[i] = p.blur(few[i], s)
		case len(few) < maxStates:
			few = append(few, s)
		default:
			few[maxStates-1] = p.blur(few[maxStates-1], s)
			few[maxStates-1].dir, few[maxStates-1].dirCut = "", true
		}
	}
	return few
}

// blur returns a state in which whatever a and b disagree on is unknown.
func (p *walker) blur(a, b state) state {
	out := a
	seen := map[string]bool{}
	for x, y := a.vars, b.vars; x != y && p.spend(64+a.vars.len()); {
		if x.len() < y.len() {
			x, y = y, x
		}
		latest := x
		x = x.next
		if seen[latest.name] {
			continue
		}
		seen[latest.name] = true
		if latest.body != nil {
			out.set(latest.name)
			out.vars.body = latest.body
			continue
		}
		v, w := (&Command{vars: a.vars}).Lookup(latest.name), (&Command{vars: b.vars}).Lookup(latest.name)
		if (v.Text != w.Text || !v.Known()) && p.spend(len(v.Text)+len(w.Text)) {
			out.set(latest.name, generalize(v, w))
		}
	}
	return out
}

// A stream is the far end of a descriptor.
type stream struct {
	sink    Sink
	path    string // of a File, if known
	writers []*Command
	readers []*Command
	texts   []Word // what each writer prints
}

// text returns all that was written.
func (s *stream) text() Word {
	w := join(s.texts, "")
	w.From = union(s.writers, w.From)
	return w
}

// A frame is what a command inherits from the constructs around it.
type frame struct {
	stdin       *Word
	pipe        *stream // behind stdin
	out, errOut *stream
	redirects   []Redirect
	assigns     []Assign
	via         []*Command
	holes       Word     // the origin of the holes in the text being walked
	returns     *[]state // collects the states at return
	breaks      *[]state // and at break and continue
	absent      string   // see Command.Absent
	tested      bool     // failure here does not trigger set -e
	depth       int
}
