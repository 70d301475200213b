package touch

import (
	"os"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/shared/toolcall"
	"github.com/dshplugins/dsh-plugins/shared/toolcall/shell"
)

// maxNames is how many different names of one command line are looked up on disk.
const maxNames = 5000

func (f *Files) addScript(script toolcall.Script, dir, before string) {
	commands := parse(script, script.Dir)
	// Claude Code reports the folder in which a command ended. A line that leads there from the
	// last folder must have started in that one.
	if before != dir && script.Dir == dir {
		if moved := parse(script, before); slices.ContainsFunc(moved, func(c *shell.Command) bool { return c.Dir == dir }) {
			commands = moved
		}
	}
	isFile := map[string]bool{}
	add := func(path string, written bool) {
		if _, seen := isFile[path]; !seen && len(isFile) < maxNames {
			info, err := os.Stat(path)
			if isFile[path] = err == nil && info.Mode().IsRegular(); isFile[path] {
				f.Paths = append(f.Paths, path)
			}
		}
		f.Wrote = f.Wrote || written && isFile[path]
	}
	for _, c := range commands {
		names, written := named(c)
		for _, name := range names {
			if path, ok := c.Path(name); ok {
				add(path, written)
			}
		}
		for _, r := range c.Redirects {
			if path, ok := r.Path(); ok && (r.Write || prints(c.Name)) {
				add(path, r.Write)
			}
		}
	}
}

// parse lists a script's commands, and then one more that runs in the folder where the script ends.
func parse(script toolcall.Script, dir string) []*shell.Command {
	if script.Dialect == toolcall.PowerShell { // its plain commands are written like bash's
		script.Text = strings.ReplaceAll(script.Text, `\`, "/")
	}
	options := shell.Options{Dir: dir}
	if home, err := os.UserHomeDir(); err == nil {
		options.Env = map[string]string{"HOME": home}
	}
	commands, _ := shell.Parse(script.Text+"\n:", options) // what could be followed is enough
	return commands
}

// prints reports whether a program prints the text of the files that it is given. One that searches or counts does not.
func prints(program string) bool {
	return slices.Contains([]string{
		"cat", "tac", "nl", "head", "tail", "less", "more", "bat", "batcat", "sed", "gsed", "awk", "gawk", "cut", "jq", "yq", "diff", "get-content", "gc", "type",
	}, program)
}

// named returns the words that may name the files that c reads or writes. Flags and scripts are
// left among them, since no file has such a name.
func named(c *shell.Command) (names []shell.Word, written bool) {
	if inline, ok := c.Inline(); ok {
		return inProgram(inline)
	}
	if git, ok := c.Git(); ok && git.Subcommand == "apply" {
		return inPatch(c.Stdin), true
	}
	switch c.Name {
	case "sed", "gsed", "yq":
		return c.Args, shell.Getopt(c.Args, "-e -f -i?").Has("-i", "--in-place", "--inplace")
	case "tee", "set-content", "add-content", "out-file":
		return c.Args, true
	case "cp", "mv":
		return c.Args[max(0, len(c.Args)-1):], true
	case "patch", "apply_patch":
		return inPatch(c.Stdin), true
	}
	if prints(c.Name) {
		return c.Args, false
	}
	return nil, false
}

// inProgram returns the operands and strings of a program such as that of python -c.
func inProgram(inline shell.Inline) (names []shell.Word, written bool) {
	source := shell.Scan(inline.Language, inline.Source.Text)
	names = slices.Clone(inline.Args.Operands)
	for _, literal := range source.Literals {
		names = append(names, shell.Word{Text: literal.Text})
	}
	return names, inline.Args.Has("-i") || strings.Contains(source.Code, "write")
}

// inPatch returns the files that a unified diff or one of apply_patch changes.
func inPatch(patch *shell.Word) (names []shell.Word) {
	if patch == nil {
		return nil
	}
	for line := range strings.Lines(patch.Text) {
		for _, prefix := range []string{"+++ b/", "+++ ", "*** Add File: ", "*** Update File: ", "*** Move to: "} {
			if rest, ok := strings.CutPrefix(line, prefix); ok {
				name, _, _ := strings.Cut(rest, "\t") // a time may follow
				names = append(names, shell.Word{Text: strings.TrimSpace(name)})
			}
		}
	}
	return names
}
