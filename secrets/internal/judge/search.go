package judge

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/shared/toolcall"
	"github.com/dshplugins/dsh-plugins/shared/toolcall/shell"
)

const (
	searchers = "grep egrep fgrep zgrep ggrep rgrep ugrep rg ag ack"
	grepFlags = "-e --regexp -f --file -m --max-count -A -B -C --after-context --before-context --context -d --directories -D " +
		"--include --exclude --exclude-dir --exclude-from --label --binary-files"
	rgFlags = "-e --regexp -f --file -m --max-count -A -B -C --after-context --before-context --context -g --glob --iglob " +
		"-t --type -T --type-not --type-add -d --max-depth -r --replace -j --threads -M --max-columns -E --encoding " +
		"--color --colors --sort --sortr --max-filesize --ignore-file --pre --engine"
	agFlags = "-A -B -C -m -G -g --ignore --ignore-dir --ignore-file --depth --type"
)

// A search is a run of grep or one of its kin.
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
		s.paths = orHere(s.paths)
	}
	return s
}

func (q *inquiry) search(u use, s search) {
	for _, w := range s.args.Values("-f", "--file", "--exclude-from", "--ignore-file") {
		q.file(u, w)
	}
	hint := "Add `--exclude=%s`, or search a narrower folder."
	if s.program == "rg" {
		hint = "Add `-g '!%s'` last, or search a narrower folder."
	}
	for _, w := range s.paths {
		t := q.identify(u.dir, w.Text)
		switch {
		case s.args.Has("--files"), s.namesOnly && !w.Known():
		case strings.HasSuffix(s.program, "grep") && t != nil && !t.registry && !s.grepOpens(path.Base(w.Text)):
		case s.recursive && !s.namesOnly:
			q.tree(u, w, func(h held) bool { return q.opens(s, w.Text, h) }, hint)
		default:
			q.file(u, w)
		}
	}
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

// A walk holds the rules by which ripgrep and fd pick files.
type walk struct {
	hidden      bool
	ignoreFiles []string
	globs       []string
	types       []string
	depth       int // 0 for no limit
}

func (q *inquiry) visits(w walk, start string, h held) bool {
	parts := strings.Split(h.rel, "/")
	if w.depth > 0 && len(parts) > w.depth {
		return false
	}
	var globs []string
	selective := false
	for _, glob := range w.globs {
		globs = append(globs, braces(glob)...)
		selective = selective || !strings.HasPrefix(glob, "!")
	}
	// Outside a repository .gitignore means nothing.
	if q.stat(filepath.Join(toolcall.Root(filepath.Dir(h.path)), ".git")) == nil {
		w.ignoreFiles = slices.DeleteFunc(slices.Clone(w.ignoreFiles), func(f string) bool { return f == ".gitignore" })
	}
	entry := h.path
	if h.registry {
		entry = filepath.Join(entry, "registry.json")
	}
	for i := len(parts); i > 0; i, entry = i-1, filepath.Dir(entry) {
		isDir := i < len(parts)
		rel := path.Join(parts[:i]...)
		if !filepath.IsAbs(start) {
			rel = path.Join(start, rel)
		}
		switch sign := lastMatch(globs, rel, isDir); {
		case sign > 0: // a glob overrides every other rule
		case sign < 0, selective && !isDir, q.ignoredEntry(entry, isDir, w.ignoreFiles...):
			return false
		case !isDir && len(w.types) > 0:
			if !slices.ContainsFunc(w.types, func(t string) bool { return ofType(t, parts[i-1]) }) {
				return false
			}
		case parts[i-1][0] == '.' && !w.hidden:
			return false
		}
	}
	return true
}

// ofType errs towards yes for dotenv files, which a type for shell scripts may cover.
func ofType(kind, base string) bool {
	ext := strings.TrimPrefix(path.Ext(base), ".")
	return kind == "all" || kind == ext || kind == "sh" && ext == "env" || kind == "yaml" && ext == "yml"
}
