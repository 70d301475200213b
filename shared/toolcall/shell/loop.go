package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// while walks the body once, or once a line when the input is known text.
func (p *walker) while(cmd *syntax.WhileClause, f frame, s state) outcome {
	inputs := []*Word{f.stdin}
	if f.stdin != nil && f.stdin.Known() {
		if lines := strings.SplitN(strings.TrimSuffix(f.stdin.Text, "\n"), "\n", maxLoop+1); len(lines) > maxLoop {
			p.limit("a loop has over 256 values")
		} else {
			inputs = nil
			for _, line := range lines {
				inputs = append(inputs, new(f.stdin.with(line)))
			}
		}
	}
	var after []state
	f.breaks = &after
	for _, f.stdin = range inputs {
		cond := p.list(cmd.Cond, f.test(), []state{s})
		if cmd.Until {
			cond.ok, cond.failed = cond.failed, cond.ok
		}
		body := p.all(p.list(cmd.Do, f, cond.ok))
		after = p.merge(p.merge(after, cond.failed), body)
	}
	return either(after...)
}

func (p *walker) loop(cmd *syntax.ForClause, f frame, s state) outcome {
	name, values := "_", []Word{{Text: Hole}}
	if iter, ok := cmd.Loop.(*syntax.WordIter); !ok {
		p.arithmetic(cmd.Loop, f, &s)
	} else if name, values = iter.Name.Value, s.params(); iter.InPos.IsValid() {
		values = p.fields(iter.Items, f, &s)
	}
	if len(values) > maxLoop {
		p.limit("a loop has over 256 values")
		values = append(values[:maxLoop:maxLoop], join(values[maxLoop:], "").with(Hole))
	}
	states := []state{s}
	for _, value := range values {
		var next, left []state
		for _, s := range states {
			s.set(name, value)
			next = append(next, s)
		}
		f.breaks = &left
		body := p.all(p.list(cmd.Do, f, next))
		if states = p.merge(body, left); len(states) == 0 {
			states = []state{s}
		}
	}
	return either(states...)
}
