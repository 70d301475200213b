package shellguard

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/ghcommand"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
	"github.com/dshplugins/dsh-plugins/shared/toolcall/shell"
)

// One question shows this many files, and this many bytes of them.
const (
	maxSources    = 50
	maxShownBytes = 250_000
)

// texts finds the text that a command line sends with gh but does not spell out, so that the
// question can show it. Give it the line's commands in order.
type texts struct {
	script toolcall.Script

	sources  []source
	replaced map[string]bool // the files written so far; false if only added to
	busy     bool            // a command has run that may write any file
}

// A source is a file, or a text on standard input.
type source struct {
	name, path, text string
	caveat           string // why gh may read something else
	unseen           string // why nothing can be shown
}

// ran notes what a command may do to the files that a later one sends.
func (t *texts) ran(c *shell.Command) {
	if t.replaced == nil {
		t.replaced = map[string]bool{}
	}
	for _, r := range c.Redirects {
		if path, ok := r.Path(); r.Write {
			t.replaced[path], t.busy = t.replaced[path] || !r.Append, t.busy || !ok
		}
	}
	var targets []shell.Word
	switch given := shell.Getopt(c.Args, ""); {
	case c.Name == "tee" && !given.Has("-a", "--append"):
		targets = given.Operands
	case (c.Name == "cp" || c.Name == "mv") && len(given.Operands) == 2:
		targets = given.Operands[1:]
	}
	for _, target := range targets {
		if path, ok := c.Path(target); ok {
			t.replaced[path] = true
		}
	}
	git, _ := c.Git()
	writesNothing := c.Wraps || slices.Contains([]string{"", "cd", "cat", "echo", "printf", "export", "set", "test", "[", "[[", "true", "ls"}, c.Name) ||
		slices.Contains([]string{"add", "push", "status", "rev-parse"}, git.Subcommand)
	// PowerShell's redirections are not read.
	t.busy = t.busy || !writesNothing || t.script.Dialect == toolcall.PowerShell
}

// sent notes the sources of a command of gh, whose own arguments are args.
func (t *texts) sent(c *shell.Command, e ghcommand.Effect, args []shell.Word) {
	files, values := e.Texts(args)
	for _, file := range files {
		if file.Text == "-" || file.Text == "/dev/stdin" {
			t.input(c)
		} else {
			t.file(c, file)
		}
	}
	for _, value := range values {
		if !value.Known() {
			t.printedBy(value.From)
		}
	}
}

func (t *texts) input(c *shell.Command) {
	const name = "standard input"
	switch {
	case c.Stdin != nil && c.Stdin.Known():
		if !strings.Contains(t.script.Text, strings.TrimSpace(c.Stdin.Text)) { // else the command shows it
			t.add(source{name: name, text: c.Stdin.Text})
		}
	case c.Stdin == nil && t.redirected(c):
	case c.Stdin == nil || !t.printedBy(c.Stdin.From):
		t.add(source{name: name, unseen: "it is not all known until the command runs"})
	}
}

// printedBy notes the files of $(cat FILE) and cat FILE |. It reports whether the commands print nothing else.
func (t *texts) printedBy(commands []*shell.Command) (only bool) {
	only = len(commands) > 0
	for _, c := range commands {
		if c.Name != "cat" {
			only = false
			continue
		}
		files := shell.Getopt(c.Args, "").Operands
		for _, file := range files {
			t.file(c, file)
		}
		only = (len(files) > 0 || t.redirected(c)) && only
	}
	return only
}

// redirected notes the file on a command's standard input, and reports whether there is one.
func (t *texts) redirected(c *shell.Command) bool {
	for _, r := range slices.Backward(c.Redirects) {
		if r.Read && r.Fd == 0 {
			t.file(&shell.Command{Dir: r.Dir}, r.Target)
			return true
		}
	}
	return false
}

func (t *texts) file(c *shell.Command, name shell.Word) {
	path, known := c.Path(name)
	s := source{name: fmt.Sprintf("%.200q", name.Text), path: path}
	switch replaced, written := t.replaced[path]; {
	case !known || strings.HasPrefix(name.Text, "/dev/fd/"):
		s.name, s.unseen = "a file", "which one is not known until the command runs"
	case replaced:
		s.unseen = "the command writes it first"
	case written:
		s.caveat = ", before the command adds to it"
	case t.busy:
		s.caveat = ", though an earlier part of the command may change it"
	}
	if t.script.Shell != "" && !filepath.IsAbs(name.Text) {
		s.caveat += ", if no earlier cd has left " + t.script.Dir
	}
	t.add(s)
}

func (t *texts) add(s source) {
	if len(t.sources) == maxSources {
		s = source{name: "further files", unseen: "there are too many"}
	}
	if len(t.sources) <= maxSources && !slices.Contains(t.sources, s) {
		t.sources = append(t.sources, s)
	}
}

// show adds each source to a question, or says there why it cannot.
func (t *texts) show(question *plugin.Verdict, files reader) {
	room := maxShownBytes
	for _, s := range t.sources {
		label := "Text of " + s.name
		if s.unseen == "" && s.path != "" {
			label += " as it is now" + s.caveat
			s.text, s.unseen = files.read(s.path)
		}
		if len(s.text) > room {
			s.unseen = "it is too long"
		}
		if s.unseen != "" {
			question.Reason += fmt.Sprintf(" It sends the text of %s, which is not shown: %s.", s.name, s.unseen)
			continue
		}
		room -= len(s.text)
		question.Passages = append(question.Passages, plugin.Passage{Label: label, Text: strings.TrimSuffix(s.text, "\n")})
	}
}
