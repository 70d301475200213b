package shell

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"
)

// lookup returns a variable's elements; none if it is known to be unset.
func (b *builder) lookup(name string) []Word {
	b.p.spend(b.s.vars.len())
	if n, err := strconv.Atoi(name); err == nil && n > 0 {
		params := b.s.params()
		if n <= len(params) {
			return params[n-1 : n]
		}
		if last := len(params) - 1; last >= 0 && params[last].Text == Hole {
			return params[last:]
		}
		return nil
	}
	switch name {
	case "@", "*":
		return b.s.params()
	case "PWD":
		return []Word{{Text: cmp.Or(b.s.dir, Hole)}}
	case "OLDPWD":
		return []Word{{Text: cmp.Or(b.s.oldDir, Hole)}}
	}
	if v := b.s.vars.find(name); v != nil {
		return v.values
	}
	if !syntax.ValidName(name) {
		return []Word{{Text: Hole}}
	}
	return []Word{inherited(name)}
}

// hidden returns a word that shows only the length or presence of w.
func hidden(w Word, text string) Word {
	out := Word{Text: text}
	for _, v := range w.Vars {
		out.Vars = append(out.Vars, Var{Name: v.Name, Hidden: true})
	}
	return out
}

func (b *builder) param(e *syntax.ParamExp, q quoting) {
	if e.Param == nil || e.Names != 0 {
		b.add(Hole, true)
		return
	}
	name := e.Param.Value
	values := b.lookup(name)
	many := name == "@" || name == "*"
	joined := name == "*"
	if e.Index != nil {
		index := join(b.p.wordsIn(e.Index, b.f, b.s), "+")
		_, plain := e.Index.(*syntax.Word)
		n, numeric := number(index)
		switch {
		case index.Text == "@" || index.Text == "*":
			many, joined = true, index.Text == "*"
		case plain && numeric && n >= 0 && n < len(values):
			values = values[n : n+1]
		default:
			values = []Word{join(values, "").with(Hole)}
		}
	}
	if !many && len(values) > 1 {
		values = values[:1]
	}
	whole := join(values, " ")
	b.p.spend(len(whole.Text))
	if e.Excl {
		if values = []Word{{Text: Hole}}; !many && syntax.ValidName(whole.Text) {
			values = b.lookup(whole.Text)
		}
		whole = join(values, " ")
	}
	if e.Length {
		b.value(hidden(whole, Hole), q)
		return
	}
	if e.Exp != nil && b.fallback(e, whole, len(values) > 0, q) {
		return
	}
	if e.Exp != nil || e.Repl != nil || e.Slice != nil {
		values = b.edit(e, values, many)
	}
	if !many || joined || !b.split {
		b.value(join(values, " "), q)
		return
	}
	for i, v := range values {
		if i > 0 {
			b.flush()
		}
		b.value(v, q)
	}
}

// fallback handles ${x:-y}, ${x:=y} and ${x:+y}, and reports whether it added the result.
func (b *builder) fallback(e *syntax.ParamExp, value Word, set bool, q quoting) bool {
	op := e.Exp.Op.String()
	if strings.HasPrefix(op, ":") {
		op, set = op[1:], value.Text != ""
	}
	if op != "+" && op != "-" && op != "=" {
		return false
	}
	other := b.p.word(e.Exp.Word, b.f, b.s)
	switch {
	case op == "+" && set:
		other.absorb(hidden(value, ""))
	case op == "+":
		other = Word{}
	case set && (value.Text != Hole || other.Text == "" || len(value.From) > 0):
		value.absorb(other)
		other = value
	default:
		other.absorb(value)
	}
	if op == "=" {
		b.s.set(e.Param.Value, other)
	}
	b.value(other, q)
	return true
}

// edit applies a slice, a replacement or a trim to each value.
func (b *builder) edit(e *syntax.ParamExp, values []Word, many bool) []Word {
	change := func(string) string { return Hole }
	var extra Word
	switch {
	case e.Slice != nil:
		for _, x := range []syntax.ArithmExpr{e.Slice.Offset, e.Slice.Length} {
			if x != nil {
				b.p.wordsIn(x, b.f, b.s)
			}
		}
		if w, ok := e.Slice.Offset.(*syntax.Word); ok && e.Slice.Length == nil && many && e.Index == nil {
			if n, err := strconv.Atoi(w.Lit()); err == nil && n > 0 {
				return values[min(n-1, len(values)):]
			}
		}
	case e.Repl != nil:
		re := b.regexp(e.Repl.Orig, "", "")
		extra = b.p.word(e.Repl.With, b.f, b.s)
		if re != nil && len(extra.Text) < 256 {
			change = func(s string) string {
				if at := re.FindStringIndex(s); at != nil && !e.Repl.All {
					return s[:at[0]] + extra.Text + s[at[1]:]
				}
				return re.ReplaceAllLiteralString(s, extra.Text)
			}
		}
	default:
		op := e.Exp.Op.String()
		re := b.regexp(e.Exp.Word, "^", "$")
		switch {
		case op == "?" || op == ":?":
			return values
		case op == ",,":
			change = strings.ToLower
		case op == "^^":
			change = strings.ToUpper
		case re != nil && (op[0] == '#' || op[0] == '%'):
			change = func(s string) string { return trim(s, re, op[0] == '#', len(op) == 2) }
		}
	}
	out := make([]Word, len(values))
	for i, v := range values {
		if out[i] = v.with(Hole); v.Known() && len(v.Text) <= 1024 && b.p.spend(len(v.Text)*len(v.Text)) {
			out[i].Text = change(v.Text)
		}
		out[i].absorb(extra)
	}
	return out
}

// regexp translates a pattern, or returns nil if it is unknown.
func (b *builder) regexp(w *syntax.Word, before, after string) *regexp.Regexp {
	if w == nil {
		return nil
	}
	inner := builder{p: b.p, f: b.f, s: b.s}
	inner.parts(w.Parts, unquoted)
	text := inner.pattern()
	if strings.Contains(text, Hole) || len(text) > 256 || !b.p.spend(4096) {
		return nil
	}
	if before == "" && strings.HasPrefix(text, "#") {
		before, text = "^", text[1:]
	} else if before == "" && strings.HasPrefix(text, "%") {
		after, text = "$", text[1:]
	}
	expr, err := pattern.Regexp(text, 0)
	if err != nil {
		return nil
	}
	re, _ := regexp.Compile(before + expr + after)
	return re
}

func trim(s string, re *regexp.Regexp, prefix, longest bool) string {
	for n := range len(s) + 1 {
		if longest {
			n = len(s) - n
		}
		if prefix && re.MatchString(s[:n]) {
			return s[n:]
		}
		if !prefix && re.MatchString(s[len(s)-n:]) {
			return s[:len(s)-n]
		}
	}
	return s
}
