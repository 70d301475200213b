package shell

import (
	"slices"
	"strings"
)

// Source is what [Scan] finds in a program.
type Source struct {
	// Code is the program, byte for byte, with comments and the text of strings
	// blanked. Code inside a string, such as ${x}, is kept.
	Code     string
	Literals []Literal
}

// A Literal is a string in a program. One that is assigned to a variable is
// listed again wherever that variable is an argument.
type Literal struct {
	Text  string // with a [Hole] for each interpolation
	Pos   int    // its offset in the source
	Call  *Call  // the innermost call around it, or nil
	Arg   int    // which of that call's arguments it is in, from 0
	Whole bool   // it is all of that argument, apart from a keyword such as mode=
}

// A Call is a call with parentheses.
type Call struct {
	Name     string   // the last name before them: "readFileSync"
	Receiver string   // the name before that, if any: "fs"
	Args     []string // the last string in each argument, or [Hole] if it has none
	Methods  []string // called on the result, at once or through a variable: "write_text"
	Outer    *Call    // the call around this one, or nil
	Arg      int      // which of Outer's arguments it is in
}

type bracket struct {
	call  *Call // the innermost call, which a list or object inherits
	own   bool  // this bracket is call's own
	binds string
}

type scanner struct {
	lang     Language
	src      string
	code     []byte
	out      []Literal
	open     []bracket
	strings  map[string]string
	results  map[string]*Call
	closed   *Call // the call that ended last
	closedAt int
}

// Scan finds the strings of a program and the calls around them. It reads
// tokens, not grammar, so it accepts any text, in time linear in its length.
func Scan(lang Language, source string) Source {
	s := scanner{lang: lang, src: source, code: []byte(source), strings: map[string]string{}, results: map[string]*Call{}}
	for i := 0; i < len(source); {
		i = s.token(i)
	}
	return Source{Code: string(s.code), Literals: s.out}
}

func isName(c byte) bool {
	return c == '_' || c == '$' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// before returns the code shortly before i, without trailing blanks.
func (s *scanner) before(i int) string {
	return strings.TrimRight(string(s.code[max(0, i-80):i]), " \t\r\n")
}

// next returns the first byte from i on that is no space, or a newline at the end.
func (s *scanner) next(i int) byte {
	if rest := strings.TrimLeft(s.src[i:], " \t\r"); rest != "" {
		return rest[0]
	}
	return '\n'
}

func lastName(text string) (rest, name string) {
	i := len(text)
	for i > 0 && isName(text[i-1]) {
		i--
	}
	return text[:i], text[i:]
}

// assignee returns the variable that text ends by assigning to.
func assignee(text string) string {
	text, ok := strings.CutSuffix(strings.TrimRight(text, " "), "=")
	if !ok {
		return ""
	}
	_, name := lastName(strings.TrimRight(text, " "))
	return name
}

func (s *scanner) top() bracket {
	if len(s.open) == 0 {
		return bracket{}
	}
	return s.open[len(s.open)-1]
}

func (s *scanner) blank(from, to int) int {
	to = min(to, len(s.code))
	for i := from; i < to; i++ {
		if s.code[i] != '\n' {
			s.code[i] = ' '
		}
	}
	return to
}

func (s *scanner) skipTo(i int, end string) int {
	n := strings.Index(s.src[i+1:], end)
	if n < 0 {
		n = len(s.src)
	}
	return s.blank(i, i+1+n+len(end))
}

func (s *scanner) token(i int) int {
	rest := s.src[i:]
	slashes := s.lang == JavaScript || s.lang == PHP
	switch c := rest[0]; {
	case c == '#' && s.lang != JavaScript && (i == 0 || s.src[i-1] != '$'), slashes && strings.HasPrefix(rest, "//"):
		return s.skipTo(i, "\n")
	case slashes && strings.HasPrefix(rest, "/*"):
		return s.skipTo(i, "*/")
	case c == '/' && s.lang != Python && s.lang != PHP && strings.ContainsAny(last(s.before(i)), "(,=:~"):
		return s.regexp(i)
	case c == '\'' || c == '"' || c == '`':
		return s.literal(i)
	case c == '(':
		s.call(i)
	case c == '[' || c == '{':
		s.open = append(s.open, bracket{call: s.top().call})
	case (c == ')' || c == ']' || c == '}') && len(s.open) > 0:
		if top := s.top(); top.own {
			s.closed, s.closedAt = top.call, i+1
			if top.binds != "" && s.next(i+1) != '.' {
				s.results[top.binds] = top.call
			}
		}
		s.open = s.open[:len(s.open)-1]
	case c == ',' && s.top().own:
		s.top().call.Args = append(s.top().call.Args, Hole)
	case isName(c):
		return s.name(i)
	}
	return i + 1
}

func last(text string) string { return text[max(0, len(text)-1):] }

func (s *scanner) regexp(start int) int {
	for i := start + 1; i < min(len(s.src), start+256) && s.src[i] != '\n'; i++ {
		switch s.src[i] {
		case '\\':
			i++
		case '/':
			return s.blank(start+1, i) + 1
		}
	}
	return start + 1
}

func (s *scanner) name(start int) int {
	end := start
	for end < len(s.src) && isName(s.src[end]) {
		end++
	}
	name := s.src[start:end]
	if start > 0 && s.src[start-1] == '.' {
		return end
	}
	if s.next(end) == '=' && !s.top().own {
		delete(s.strings, name)
		delete(s.results, name)
	} else if text, ok := s.strings[name]; ok && s.top().call != nil && s.next(end) != '=' {
		s.add(text, start, end)
	}
	return end
}

func (s *scanner) call(i int) {
	before := s.before(i)
	rest, name := lastName(before)
	outer := s.top().call
	if name == "" || slices.Contains([]string{"if", "for", "while", "in", "and", "or", "not", "return"}, name) {
		s.open = append(s.open, bracket{call: outer})
		return
	}
	c := &Call{Name: name, Args: []string{Hole}, Outer: outer}
	if outer != nil {
		c.Arg = len(outer.Args) - 1
	}
	for _, dot := range []string{".", "::", "->"} {
		head, ok := strings.CutSuffix(rest, dot)
		if !ok {
			continue
		}
		rest, c.Receiver = lastName(head)
		on := s.results[c.Receiver]
		if c.Receiver == "" && s.closed != nil && strings.TrimSpace(s.src[max(s.closedAt, i-80):i]) == dot+name {
			on = s.closed
		}
		if on != nil {
			on.Methods = append(on.Methods, name)
		}
		break
	}
	s.open = append(s.open, bracket{call: c, own: true, binds: assignee(rest)})
}

func (s *scanner) literal(start int) int {
	quote := s.src[start : start+1]
	if triple := strings.Repeat(quote, 3); s.lang == Python && strings.HasPrefix(s.src[start:], triple) {
		quote = triple
	}
	prefix := ""
	if s.lang == Python {
		_, prefix = lastName(s.src[max(0, start-3):start])
		if strings.Trim(prefix, "rRbBfFuU") != "" {
			prefix = ""
		}
	}
	opener := ""
	switch {
	case s.lang == JavaScript && quote == "`":
		opener = "${"
	case strings.ContainsAny(prefix, "fF"):
		opener = "{"
	case s.lang == Ruby && quote != "'":
		opener = "#{"
	case (s.lang == Perl || s.lang == PHP) && quote != "'":
		opener = "$"
	}
	var text []byte
	i := start + len(quote)
	for i < len(s.src) && !strings.HasPrefix(s.src[i:], quote) {
		switch c := s.src[i]; {
		case c == '\\' && i+1 < len(s.src):
			if e := strings.IndexByte("nt\\'\"`/$", s.src[i+1]); e >= 0 && !strings.ContainsAny(prefix, "rR") {
				text = append(text, "\n\t\\'\"`/$"[e])
			} else {
				text = append(text, s.src[i:i+2]...)
			}
			i = s.blank(i, i+2)
		case opener != "" && strings.HasPrefix(s.src[i:], opener):
			text, i = append(text, Hole...), s.interpolation(i+len(opener), opener)
		default:
			text, i = append(text, c), s.blank(i, i+1)
		}
	}
	end := min(i+len(quote), len(s.src))
	start -= len(prefix)
	s.add(string(text), start, end)
	if name := assignee(s.before(start)); name != "" && !s.top().own && strings.IndexByte("\n;,#", s.next(end)) >= 0 {
		s.strings[name] = string(text)
	}
	return end
}

// interpolation returns the end of the code that starts at i inside a string.
func (s *scanner) interpolation(i int, opener string) int {
	if opener == "$" {
		for i < len(s.src) && isName(s.src[i]) {
			i++
		}
		if i == len(s.src) || s.src[i] != '{' && s.src[i] != '[' {
			return i
		}
	}
	if n := strings.IndexAny(s.src[i:min(len(s.src), i+256)], "}\n"); n >= 0 {
		return i + n + 1
	}
	return i
}

func (s *scanner) add(text string, start, end int) {
	top := s.top()
	lit := Literal{Text: text, Pos: start, Call: top.call}
	if top.call != nil {
		lit.Arg = len(top.call.Args) - 1
		top.call.Args[lit.Arg] = text
		lit.Whole = top.own && strings.ContainsAny(last(s.before(start)), "(,=:") && strings.IndexByte(",)\n", s.next(end)) >= 0
	}
	s.out = append(s.out, lit)
}
