package shell

import (
	"slices"
	"strings"
)

// Args are a command's arguments, sorted by [Getopt].
type Args struct {
	Flags    []Flag
	Operands []Word
	Dashes   int // how many operands came before "--", or -1 without one
}

// A Flag is one option, named with its dashes: "-r" and "-f" for -rf.
type Flag struct {
	Name  string
	Value Word
}

// Getopt sorts args into flags and operands. The spec lists, between spaces, the
// flags that take a value: "-e -f --regexp". Any other flag takes none, unless
// written --flag=value. Further entries of a spec:
//
//	"+"       first: flags end at the first operand, as for a wrapper
//	-i?       takes a value only when attached, as in sed -i.bak
//	-name     a long flag with one dash, which takes a value
//	-print!   a long flag with one dash, which takes none
func Getopt(args []Word, spec string) Args {
	out := Args{Dashes: -1}
	has := func(name, suffix string) bool {
		for entry := range strings.SplitSeq(spec, " ") {
			if rest, ok := strings.CutPrefix(entry, name); ok && rest == suffix {
				return true
			}
		}
		return false
	}
	for i := 0; i < len(args); i++ {
		w := args[i]
		next := func() Word {
			if i++; i < len(args) {
				return args[i]
			}
			return Word{}
		}
		name, value, attached := strings.Cut(w.Text, "=")
		switch {
		case w.Text == "--":
			out.Dashes = len(out.Operands)
			out.Operands = append(out.Operands, args[i+1:]...)
			return out
		case len(w.Text) < 2 || w.Text[0] != '-':
			if strings.HasPrefix(spec, "+") {
				out.Operands = args[i:]
				return out
			}
			out.Operands = append(out.Operands, w)
		case w.Text[1] == '-' || len(name) > 2 && (has(name, "") || has(name, "!")):
			flag := Flag{Name: name}
			if attached {
				flag.Value = w.with(value)
			} else if has(name, "") {
				flag.Value = next()
			}
			out.Flags = append(out.Flags, flag)
		default:
			for j, r := range w.Text[1:] {
				flag := Flag{Name: "-" + string(r)}
				required := has(flag.Name, "")
				if !required && !has(flag.Name, "?") {
					out.Flags = append(out.Flags, flag)
					continue
				}
				if flag.Value = w.with(w.Text[min(j+2, len(w.Text)):]); required && flag.Value.Text == "" {
					flag.Value = next()
				}
				out.Flags = append(out.Flags, flag)
				break
			}
		}
	}
	return out
}

// Has reports whether any of the named flags was given.
func (a Args) Has(names ...string) bool {
	return slices.ContainsFunc(a.Flags, func(f Flag) bool { return slices.Contains(names, f.Name) })
}

// Values returns the values of the named flags, in order.
func (a Args) Values(names ...string) []Word {
	var values []Word
	for _, f := range a.Flags {
		if slices.Contains(names, f.Name) {
			values = append(values, f.Value)
		}
	}
	return values
}
