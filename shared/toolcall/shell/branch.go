package shell

import "mvdan.cc/sh/v3/syntax"

// branches returns the frames for success and failure of cond, which was just
// walked. They differ if it is a lone test of whether a file exists.
func (p *walker) branches(cond []*syntax.Stmt, f frame, states []state) (then, otherwise frame) {
	then, otherwise = f, f
	if len(cond) != 1 || len(cond[0].Redirs) > 0 || len(states) != 1 || len(p.commands) == 0 {
		return then, otherwise
	}
	c, negated := p.commands[len(p.commands)-1], cond[0].Negated
	args := c.Args
	switch cmd := cond[0].Cmd.(type) {
	case *syntax.CallExpr:
		if c.Wraps || len(c.Via) != len(f.via) || c.Name != "test" && c.Name != "[" {
			return then, otherwise
		}
		if c.Name == "[" {
			args = args[:max(0, len(args)-1)]
		}
	case *syntax.TestClause:
		var operators []Word
		for test, ok := cmd.X.(*syntax.UnaryTest); ok; test, ok = test.X.(*syntax.UnaryTest) {
			operators = append(operators, Word{Text: test.Op.String()})
		}
		if args = append(operators, args...); len(operators) == 0 {
			return then, otherwise
		}
	default:
		return then, otherwise
	}
	if len(args) > 0 && args[0].Text == "!" {
		args, negated = args[1:], !negated
	}
	if len(args) == 2 && (args[0].Text == "-f" || args[0].Text == "-e") {
		if path, _ := c.Path(args[1]); negated {
			then.absent = path
		} else {
			otherwise.absent = path
		}
	}
	return then, otherwise
}
