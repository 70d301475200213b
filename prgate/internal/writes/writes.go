// Package writes predicts which paths a bash command line changes, and whether it gets
// round git's hooks. It runs nothing, and leaves out whatever it cannot know.
package writes

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/shared/toolcall"
	"github.com/dshplugins/dsh-plugins/shared/toolcall/shell"
)

// An Op is what happens to a path.
type Op int

// The operations.
const (
	Change  Op = iota // the file, or what a link there leads to
	Replace           // the name itself, even if it is a link
	Remove
	Restore // git puts back a version that it holds
)

// An Extent says which files a write changes when its path is a folder.
type Extent int

// The extents.
const (
	SingleFile         Extent = iota // the path is a file
	Folder                           // none of them, or some that cannot be named
	All                              // with [Write.From], all of that folder's
	Modified                         // those that differ from what git holds
	Untracked                        // those that git neither tracks nor ignores
	UntrackedOrIgnored               // those that git does not track
	Ignored                          // those that git ignores
)

// A Write is one path that a command changes.
type Write struct {
	Path    string // absolute and clean
	Spelled string // absolute, with any ".." as the command gave it
	Op      Op
	Extent  Extent
	From    string   // the source of a copy or a move
	Except  []string // names below Path that are left alone
	Text    string   // what is written, where the command line holds it
	Append  bool
	Shallow bool // folders in which git tracks nothing are left alone
	Empties bool // the file is cut to nothing
	Implied bool // the command names no file here, and Path only bounds those that git picks
	Guess   bool // a limit hides the paths, and this may be one of them
}

// A Prediction is what a command line is seen to do.
type Prediction struct {
	Writes []Write // in the order of the commands
	Dir    string  // where the shell is afterwards; empty if unknown
	Err    error   // why the rest of the line could not be followed
	// Limits has a clause for each limit past which any write may have been missed.
	Limits   []string
	Bypasses []Bypass
	Steps    []Step // in the order of the commands
}

// endMark is appended as a command, to learn where the shell ends up.
const endMark = "prgate-end-of-line"

// Predict reads a command line that starts in dir, which is absolute, or empty if unknown.
func Predict(text, dir string, policy Policy) Prediction {
	env := map[string]string{}
	for _, name := range []string{"HOME", "TMPDIR"} {
		if value := os.Getenv(name); value != "" {
			env[name] = value
		}
	}
	commands, err := shell.Parse(text+"\n\n"+endMark, shell.Options{Dir: dir, Env: env})
	l := &line{
		start: dir, policy: policy, folders: map[string]bool{}, texts: map[string]string{}, found: map[search][]string{},
		seen: map[writeKey]bool{}, guesses: map[guessKey]bool{}, exported: map[string]bool{},
	}
	if errors.Is(err, shell.ErrSkipped) {
		l.noteLimit("it is too long or too deeply nested to read to its end")
	}
	var ends []string
	for _, c := range commands {
		if c.Name == endMark {
			ends = append(ends, c.Dir)
			call{l, c}.noteExportedVariables()
			continue
		}
		if _, err := os.Lstat(c.Absent); c.Absent != "" && err == nil && len(l.writes) == 0 {
			continue // as in "[ -f x ] || touch x", where x is there
		}
		l.cut = isCutByLimit(c)
		for _, each := range l.perFoundName(c) {
			call{l, each}.redirects()
			call{l, each}.run()
		}
	}
	p := Prediction{Writes: l.writes, Err: err, Limits: l.limits, Bypasses: slices.Compact(l.bypasses), Steps: l.steps}
	if ends = slices.Compact(ends); len(ends) == 1 {
		p.Dir = ends[0]
	}
	return p
}

// Paths returns the written paths, sorted, and relative to root where they are
// below it. Of git's own folder, only the hooks and the config are listed.
func (p Prediction) Paths(root string) []string {
	paths := []string{}
	for _, w := range p.Writes {
		rel, ok := toolcall.Within(root, w.Path)
		if !ok {
			rel = w.Path
		}
		if !w.Implied && !w.Guess && !IsGitsOwn(rel) {
			paths = append(paths, rel)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// A line holds what the commands of one command line have done so far.
type line struct {
	writes  []Write
	seen    map[writeKey]bool
	folders map[string]bool   // paths that were made or removed, and whether each is now a folder
	texts   map[string]string // the files whose text is known
	found   map[search][]string

	bypasses []Bypass
	steps    []Step
	repos    []string // the folders of the repositories that the line makes
	exported map[string]bool

	start           string
	policy          Policy
	visited, listed int  // the entries that searches have read, and found
	thorough        bool // the present search feeds a command that writes elsewhere, so it may skip nothing
	limits          []string
	cut             bool // a limit hides part of the present command
	guesses         map[guessKey]bool
}

// A writeKey identifies a write. The parser repeats a compound command's redirection for each command in
// it, and the key keeps that from counting twice.
type writeKey struct {
	path, text string
	append     bool
}

func (l *line) isFolder(path string) bool {
	if folder, ok := l.folders[path]; ok {
		return folder
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (l *line) exists(path string) bool {
	_, made := l.folders[path]
	_, err := os.Lstat(path)
	return made || err == nil
}

// A call is one command on a line.
type call struct {
	*line
	*shell.Command
}

func literal(text string) shell.Word { return shell.Word{Text: text} }

// in returns the call as if it ran in another folder.
func (c call) in(dirs ...shell.Word) call {
	moved := *c.Command
	for _, dir := range dirs {
		moved.Dir, _ = moved.Path(dir)
	}
	return call{c.line, &moved}
}

// as returns the call of another program in the same place.
func (c call) as(name string, args []shell.Word) call {
	other := *c.Command
	other.Name, other.Args = name, args
	return call{c.line, &other}
}

// add notes w for the path that word names, if that is known and can be a file.
func (c call) add(word shell.Word, w Write) {
	path, ok := c.Path(word)
	if !ok && c.cut && word.Text != "" {
		c.guess(word, w)
	}
	if !ok || word.Text == "" || word.Text == "-" || isDevice(path) {
		return
	}
	if (strings.Contains(word.Text, "*") || strings.Contains(word.Text, "?") && w.Op == Remove) && !c.exists(path) && w.Text == "" {
		return // a wildcard that matched nothing, or one that the program expands
	}
	w.Path, w.Spelled = path, path
	if strings.Contains(word.Text, "..") {
		if w.Spelled = word.Text; !filepath.IsAbs(word.Text) {
			w.Spelled = c.Dir + string(filepath.Separator) + word.Text
		}
	}
	folder := c.isFolder(path)
	switch {
	case w.Op == Remove:
		if folder && w.Extent == SingleFile {
			w.Extent = Folder
		}
		if w.Extent <= All {
			c.folders[path] = false
		}
	case w.Extent == SingleFile && folder && w.Op != Replace:
		w.Extent = Folder
	case w.Extent == SingleFile:
		c.folders[path] = false
	case w.Extent == Folder || w.From != "":
		for ; !c.isFolder(path) && path != filepath.Dir(path); path = filepath.Dir(path) {
			c.folders[path] = true
		}
	}
	if w.Append {
		c.texts[w.Path] += w.Text
	} else if w.Text != "" {
		c.texts[w.Path] = w.Text
	}
	c.writes = append(c.writes, w)
}

func (c call) each(words []shell.Word, w Write) {
	for _, word := range words {
		c.add(word, w)
	}
}

func isDevice(path string) bool {
	path = filepath.ToSlash(path[len(filepath.VolumeName(path)):])
	return strings.HasPrefix(path, "/dev/") || strings.HasPrefix(path, "/proc/")
}

func (c call) redirects() {
	for _, r := range c.Redirects {
		if !r.Write {
			continue
		}
		w := Write{Append: r.Append}
		if r.Fd == 1 && c.Out == shell.File {
			w.Text, w.Empties = c.printed(), !r.Append && c.printsNothing()
		}
		path, _ := r.Path()
		if k := (writeKey{path, w.Text, w.Append}); !c.seen[k] || !c.wasLastWrite(path) {
			c.seen[k] = true
			call{c.line, &shell.Command{Dir: r.Dir}}.add(r.Target, w)
		}
	}
}

// wasLastWrite reports whether the latest write was to path.
func (l *line) wasLastWrite(path string) bool {
	return len(l.writes) > 0 && l.writes[len(l.writes)-1].Path == path && l.writes[len(l.writes)-1].Op == Change
}

// printed returns the text that the command passes on from the command line.
func (c call) printed() string {
	switch c.Name {
	case "cat", "tee":
		operands := shell.Getopt(c.Args, "").Operands
		if c.Name == "tee" || len(operands) == 0 || len(operands) == 1 && operands[0].Text == "-" {
			return c.input()
		}
	case "echo":
		if args := shell.Getopt(c.Args, "+"); len(args.Flags) == 0 {
			return strings.Join(texts(args.Operands), " ") + "\n"
		}
	}
	return ""
}

func (c call) printsNothing() bool {
	words := strings.Join(texts(c.Args), " ")
	return c.Name == "" || slices.Contains([]string{":", "true"}, c.Name) || c.Name == "cat" && words == "/dev/null" ||
		slices.Contains([]string{"echo", "printf"}, c.Name) && slices.Contains([]string{"", "-n"}, strings.TrimSpace(words))
}

func (c call) input() string {
	if c.Stdin == nil || c.Stdin.Text == shell.Hole {
		return ""
	}
	return c.Stdin.Text
}

func texts(words []shell.Word) []string {
	found := make([]string, len(words))
	for i, w := range words {
		found[i] = w.Text
	}
	return found
}

// lastValue returns the last value of any of the flags, or "".
func lastValue(args shell.Args, flags ...string) string {
	found := args.Values(flags...)
	if len(found) == 0 {
		return ""
	}
	return found[len(found)-1].Text
}

func after(words []shell.Word, n int) []shell.Word { return words[min(n, len(words)):] }
