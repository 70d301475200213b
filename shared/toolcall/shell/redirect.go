package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// redirect applies r to f.
func (p *walker) redirect(r *syntax.Redirect, f *frame, s *state) {
	red := Redirect{Fd: 1, Dir: s.dir}
	switch r.Op {
	case syntax.RdrIn, syntax.RdrInOut, syntax.DplIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		red.Fd, red.Read, red.Write = 0, true, r.Op == syntax.RdrInOut
	default:
		red.Write, red.Append = true, r.Op == syntax.AppOut || r.Op == syntax.AppAll
	}
	if r.N != nil {
		var err error
		if red.Fd, err = strconv.Atoi(r.N.Value); err != nil {
			red.Fd = 10 // where bash starts to number {name}>
		}
	}
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		f.stdin, f.pipe = new(p.document(r, *f, s)), nil
		return
	case syntax.WordHdoc:
		w := p.word(r.Word, *f, s)
		f.stdin, f.pipe = new(w.with(w.Text+"\n")), nil
		return
	}
	for _, red.Target = range p.fields([]*syntax.Word{r.Word}, *f, s) {
		text := red.Target.Text
		copies := (r.Op == syntax.DplOut || r.Op == syntax.DplIn) && strings.Trim(text, "0123456789-") == ""
		if copies {
			text = "/dev/fd/" + text
		} else {
			f.redirects = append(slices.Clip(f.redirects), red)
		}
		if red.Read {
			if red.Fd == 0 && !copies {
				f.stdin, f.pipe = p.content(s.dir, red.Target), nil
			}
			continue
		}
		to := p.open(text, red, *f)
		all := r.Op == syntax.RdrAll || r.Op == syntax.AppAll || r.Op == syntax.DplOut && !copies
		if red.Fd == 1 {
			f.out = to
		}
		if red.Fd == 2 || all {
			f.errOut = to
		}
	}
}

func (p *walker) open(name string, red Redirect, f frame) *stream {
	switch name {
	case "/dev/null", "/dev/fd/-":
		return &stream{sink: Null}
	case "/dev/stdout", "/dev/fd/1":
		return f.out
	case "/dev/stderr", "/dev/fd/2":
		return f.errOut
	}
	if name == "/dev/tty" || strings.HasPrefix(name, "/dev/fd/") {
		return &stream{sink: Terminal}
	}
	path, _ := red.Path()
	if !red.Append {
		delete(p.written, path)
	}
	return &stream{sink: File, path: path}
}

// content returns what the file named by w holds, if the command line decided it.
func (p *walker) content(dir string, w Word) *Word {
	if w.content != nil || len(p.written) == 0 {
		return w.content
	}
	path, _ := resolve(dir, w)
	if text, ok := p.written[path]; ok {
		return &text
	}
	return nil
}

func (p *walker) document(r *syntax.Redirect, f frame, s *state) Word {
	if r.Hdoc == nil {
		return Word{}
	}
	b := builder{p: p, f: f, s: s}
	if end := r.Word.Lit(); end == "" || strings.Contains(end, `\`) {
		b.literal(r.Hdoc.Lit(), true)
	} else {
		b.parts(r.Hdoc.Parts, inDocument)
	}
	w := b.word()
	if r.Op == syntax.DashHdoc {
		lines := strings.Split(w.Text, "\n")
		for i, line := range lines {
			lines[i] = strings.TrimLeft(line, "\t")
		}
		w.Text = strings.Join(lines, "\n")
	}
	return w
}
