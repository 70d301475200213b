package judge

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/toolcall/shell"
)

// searchers are grep and the programs like it.
var searchers = []string{"grep", "egrep", "fgrep", "zgrep", "ggrep", "rgrep", "ugrep", "rg", "ag", "ack"}

// The flags that take a value, as [shell.Getopt] wants them.
const (
	grepFlags = "-e --regexp -f --file -m --max-count -A -B -C --after-context --before-context --context -d --directories -D " +
		"--include --exclude --exclude-dir --exclude-from --label --binary-files"
	rgFlags = "-e --regexp -f --file -m --max-count -A -B -C --after-context --before-context --context -g --glob --iglob " +
		"-t --type -T --type-not --type-add -d --max-depth -r --replace -j --threads -M --max-columns -E --encoding " +
		"--color --colors --sort --sortr --max-filesize --ignore-file --pre --engine"
	agFlags = "-A -B -C -m -G -g --ignore --ignore-dir --ignore-file --depth --type"
)

// A search is a run of grep or a similar program.
type search struct {
	program         string
	args            shell.Args
	patterns, paths []shell.Word
	recursive       bool
	namesOnly       bool
}

func searchOf(c *shell.Command) search {
	s := search{program: c.Name}
	switch c.Name {
	case "rg":
		s.args, s.recursive = shell.Getopt(c.Args, rgFlags), true
	case "ag", "ack":
		s.args, s.recursive = shell.Getopt(c.Args, agFlags), true
	default:
		s.args = shell.Getopt(c.Args, grepFlags)
		s.recursive = c.Name == "rgrep" || s.args.Has("-r", "-R", "--recursive", "--dereference-recursive") ||
			slices.Contains(texts(s.args.Values("-d", "--directories")), "recurse")
	}
	s.patterns, s.paths = s.args.Values("-e", "--regexp"), s.args.Operands
	if len(s.patterns) == 0 && len(s.paths) > 0 && !s.args.Has("-f", "--file", "--files") {
		s.patterns, s.paths = s.paths[:1], s.paths[1:]
	}
	s.namesOnly = s.args.Has("-l", "--files-with-matches", "--files-without-match", "--files") || c.Name != "rg" && s.args.Has("-L")
	piped := c.Stdin != nil || slices.ContainsFunc(c.Redirects, func(r shell.Redirect) bool { return r.Fd == 0 })
	if s.recursive && (!piped || strings.HasSuffix(c.Name, "grep")) && !s.args.Has("--version", "--help", "--type-list") &&
		(len(s.patterns) > 0 || s.args.Has("-f", "--file", "--files")) {
		s.paths = orCurrentDir(s.paths)
	}
	return s
}

func (s search) showsNoLines() bool {
	return s.namesOnly || s.args.Has("-q", "--quiet", "-c", "--count", "--count-matches")
}

// contextFlags make a search print lines that do not match, as does a number such as -3.
var contextFlags = []string{"-A", "-B", "-C", "--after-context", "--before-context", "--context", "--passthru", "--passthrough"}

func (s search) context() bool {
	return slices.ContainsFunc(s.args.Flags, func(f shell.Flag) bool {
		return slices.Contains(contextFlags, f.Name) || len(f.Name) == 2 && f.Name[1] >= '0' && f.Name[1] <= '9'
	})
}

// search judges s, whose output is c's.
func (q *inquiry) search(u use, c *shell.Command, s search) {
	q.eachFile(u, s.args.Values("-f", "--file", "--exclude-from", "--ignore-file"))
	if s.args.Has("--files") {
		return
	}
	f, hint := s.filter(), "Add `--exclude=%s`, or search a narrower folder."
	switch {
	case s.args.Has("--pre"):
		f = garble("another program")
	case s.program == "rg":
		hint = "Add `-g '!%s'` last, or search a narrower folder."
	case !strings.HasSuffix(s.program, "grep"):
		hint = "Add `--ignore %s`, or search a narrower folder."
	}
	for _, w := range s.paths {
		if t := q.identify(u, w.Text); t != nil {
			switch {
			case !t.registry && strings.HasSuffix(s.program, "grep") && !s.grepOpens(path.Base(w.Text)):
			case w.Swept:
				q.searchFiles(u, c, s, f, "", []held{{t, w.Text}}, nil, hint)
			default:
				q.showNamed(u, c, t, f)
			}
			continue
		}
		if strings.HasSuffix(w.Text, shell.Hole) && !s.namesOnly {
			var files []held
			for _, l := range q.listedBy(u, w.From) {
				if !l.folder || s.recursive {
					files = append(files, held{l.target, l.line})
				}
			}
			q.searchFiles(u, c, s, f, "", files, nil, "Leave `%s` out of the list.")
		}
		if !s.showsNoLines() {
			q.askIfMayMatch(u, w, false)
		}
		if s.recursive {
			inside := u
			if s.showsNoLines() {
				inside.act = name
			}
			q.searchFiles(u, c, s, f, w.Text, q.targetsUnder(inside, w.Text), func(h held) bool { return q.opens(s, w.Text, h) }, hint)
		}
	}
}

// searchFiles judges a search that comes across files without naming them. If opens is not nil, only the
// files that it accepts count. Their content is read only if the pipeline could print part of a line.
func (q *inquiry) searchFiles(u use, c *shell.Command, s search, f filter, start string, files []held, opens func(held) bool, hint string) {
	if len(files) == 0 || s.namesOnly {
		return
	}
	printed := func(name string, lines []line) (out []line) {
		lines = f.over(lines)
		for _, prefix := range s.prefixes(c, name) {
			for _, l := range lines {
				if out = append(out, l.withPrefix(prefix)); s.context() {
					out = append(out, l.withPrefix(strings.ReplaceAll(prefix, ":", "-")))
				}
			}
		}
		return out
	}
	whole := q.leakThrough(c, printed("file", anyLine()), wholeLines) == ""
	pattern := sync.OnceValue(func() matcher { return matcherOf(s.program, s.args, s.patterns) })
	var closed []held
	for _, h := range files {
		switch {
		case !h.registry && (whole && !h.Unread || s.showsNoLines()), opens != nil && !opens(h), !q.exists(h.target):
		case h.registry || h.Unread:
			closed = append(closed, h)
		case q.verdict.Decision != plugin.Deny:
			limit, lines := wholeLines, q.lines(h.target)
			if h.Mixed {
				limit = ordinary
			}
			if !s.args.Has("--passthru", "--passthrough") && !slices.ContainsFunc(lines, func(l line) bool { return l.unknown || pattern().passes(l.text) }) {
				continue
			}
			name := h.rel
			if start != "" {
				name = strings.TrimSuffix(start, "/") + "/" + name
			}
			q.refuseLines(u, h.target, q.leakThrough(c, printed(name, lines), limit), strings.ReplaceAll(hint, "%s", h.base()))
		}
	}
	q.refuseAll(u, closed, hint)
}

// prefixes returns what s may put before a line of the named file.
func (s search) prefixes(c *shell.Command, name string) []string {
	number := ""
	if s.args.Has("-n", "--line-number", "--vimgrep") || s.program == "ag" || s.program == "ack" {
		number = "1:"
	}
	if s.args.Has("--no-filename", "--heading") || s.args.Has("-h") && s.program != "rg" || s.args.Has("-I") && s.program == "rg" {
		return []string{number}
	}
	all := []string{name + ":" + number}
	if bare, ok := strings.CutPrefix(name, "./"); ok {
		all = append(all, bare+":"+number)
	}
	// Given one file at a time, it prints no name.
	alone := len(s.paths) == 1 && s.paths[0].Text == name
	if !s.args.Has("-H", "--with-filename") && (alone || !s.recursive && slices.ContainsFunc(c.Via, func(w *shell.Command) bool {
		return w.Name == "find" && slices.Contains(texts(w.Args), ";") || w.Name == "xargs" && shell.Getopt(w.Args, "-I -n -L").Has("-I", "-n", "-L")
	})) {
		all = append(all, number)
	}
	return all
}

// opens reports whether a recursive search from start would open h.
func (q *inquiry) opens(s search, start string, h held) bool {
	a := s.args
	switch s.program {
	case "rg":
		unrestricted := len(a.Values("-u", "--unrestricted"))
		w := walk{
			hidden: unrestricted > 1 || a.Has("--hidden", "-."), globs: texts(a.Values("-g", "--glob", "--iglob")),
			types: texts(a.Values("-t", "--type")), depth: depthOf(a.Values("-d", "--max-depth")),
		}
		if unrestricted == 0 && !a.Has("--no-ignore") {
			w.ignoreFiles = []string{".rgignore", ".ignore", ".gitignore"}
			if a.Has("--no-ignore-vcs") {
				w.ignoreFiles = w.ignoreFiles[:2]
			}
		}
		for _, glob := range a.Values("--iglob") {
			w.globs = append(w.globs, strings.ToLower(glob.Text))
		}
		return q.visits(w, start, h)
	case "ag", "ack":
		w := walk{hidden: s.program == "ack" || a.Has("--hidden", "-u", "--unrestricted"), types: texts(a.Values("--type"))}
		if s.program == "ag" && !a.Has("-u", "--unrestricted", "-U", "--skip-vcs-ignores") {
			w.ignoreFiles = []string{".ignore", ".gitignore"}
		}
		return !excluded(a.Values("--ignore", "--ignore-dir"), h.rel) && q.visits(w, start, h)
	}
	if dir := path.Dir(h.rel); dir != "." && excluded(a.Values("--exclude-dir"), dir) {
		return false
	}
	return s.grepOpens(path.Base(h.rel))
}

// grepOpens follows GNU grep: the last --include or --exclude that matches wins,
// and if none does the file is opened unless the first of them is an --include.
func (s search) grepOpens(base string) bool {
	opens, first := true, true
	for _, f := range s.args.Flags {
		if f.Name != "--include" && f.Name != "--exclude" {
			continue
		}
		if first {
			opens, first = f.Name == "--exclude", false
		}
		if wildcard(f.Value.Text, base) {
			opens = f.Name == "--include"
		}
	}
	return opens
}
