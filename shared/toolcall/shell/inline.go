package shell

import "strings"

// A Language is that of an inline program.
type Language string

// The languages. TypeScript counts as JavaScript.
const (
	JavaScript Language = "javascript"
	Python     Language = "python"
	Ruby       Language = "ruby"
	Perl       Language = "perl"
	PHP        Language = "php"
)

// Inline is a program given on the command line, on standard input, or in a file
// that the same command line wrote. See [Scan] for its contents.
type Inline struct {
	Language Language
	Source   Word
	Args     Args // the interpreter's flags, and the operands that the program gets
}

// Inline returns the program that c gives to node, tsx, bun, deno, python, ruby, perl or php.
func (c *Command) Inline() (Inline, bool) {
	var in Inline
	var spec, eval string
	words := c.Args
	switch strings.TrimRight(c.Name, "0123456789.") {
	case "node", "nodejs", "tsx", "ts-node", "bun":
		// -p takes no value of its own: node -pe CODE and node -p CODE are alike.
		in.Language, eval = JavaScript, "-e --eval"
		spec = "-e --eval -r --require --import --loader --env-file --env-file-if-exists --input-type -C --conditions"
	case "deno":
		if len(words) == 0 || words[0].Text != "eval" && words[0].Text != "run" {
			return in, false
		}
		in.Language, spec, words = JavaScript, "--ext --config -c", words[1:]
	case "python", "pypy", "py":
		in.Language, spec, eval = Python, "-c -m -W -X", "-c"
	case "ruby":
		in.Language, spec, eval = Ruby, "-e -r -I -C -E -i? -F? -0?", "-e"
	case "perl":
		in.Language, spec, eval = Perl, "-e -E -I -M? -m? -i? -F? -C?", "-e -E"
	case "php":
		in.Language, spec, eval = PHP, "-r -d -c -f -S -t", "-r"
	default:
		return in, false
	}
	in.Args = Getopt(words, "+ "+spec)
	operands := in.Args.Operands
	if texts := in.Args.Values(strings.Fields(eval)...); len(texts) > 0 {
		in.Source = join(texts, "\n")
		return in, true
	}
	text := c.script(operands)
	prints := in.Language == JavaScript && (in.Args.Has("-p", "--print") || c.Name == "deno" && c.Args[0].Text == "eval")
	if attached := join(in.Args.Values("--print"), ""); attached.Text != "" {
		in.Source = attached
		return in, true
	}
	if prints && len(operands) > 0 {
		text = &operands[0]
	}
	if text == nil || in.Language == Python && in.Args.Has("-m") {
		return in, false
	}
	in.Source, in.Args.Operands = *text, operands[min(1, len(operands)):]
	return in, true
}
