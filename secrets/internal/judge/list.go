package judge

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dshplugins/dsh-plugins/shared/toolcall/shell"
)

// A listed target is one whose name a command prints, for xargs or a substitution to pass on.
type listed struct {
	*target
	line   string
	folder bool // the line names a folder that holds it
}

func (q *inquiry) listedBy(commands []*shell.Command) (all []listed) {
	for _, c := range commands {
		found, ok := q.lists[c]
		if !ok {
			q.lists[c] = nil
			found = q.listing(c)
			q.lists[c] = found
		}
		for _, l := range found {
			if !slices.Contains(all, l) {
				all = append(all, l)
			}
		}
	}
	return all
}

func (q *inquiry) listing(c *shell.Command) (found []listed) {
	under := func(dir string, starts []shell.Word, picks func(start string, h held) bool) {
		for _, start := range orHere(starts) {
			if t := q.identify(dir, start.Text); t != nil {
				found = append(found, listed{target: t, line: start.Text})
			}
			for _, h := range q.inside(dir, start.Text) {
				if picks(start.Text, h) {
					found = append(found, listed{target: h.target, line: path.Join(start.Text, h.rel)})
				}
			}
		}
	}
	var piped []listed
	if c.Stdin != nil {
		piped = q.listedBy(c.Stdin.From)
	}
	switch {
	case c.Name == "find":
		return q.found(c, "")
	case c.Name == "ls":
		args := shell.Getopt(c.Args, "-I")
		under(c.Dir, args.Operands, func(_ string, h held) bool {
			return !strings.Contains(h.rel, "/") && !args.Has("-d") && (h.rel[0] != '.' || args.Has("-a", "-A", "--all", "--almost-all"))
		})
	case c.Name == "fd" || c.Name == "fdfind":
		args, _ := fdArgs(c)
		pattern, starts := shift(args.Operands)
		under(c.Dir, starts, func(start string, h held) bool { return q.fdPicks(args, pattern, start, h) })
	case c.Name == "git":
		g, _ := c.Git()
		if args := shell.Getopt(g.Args, "-x -X"); g.Subcommand == "ls-files" && args.Has("-o", "--others") {
			under(g.Dir, args.Operands, func(_ string, h held) bool {
				return !args.Has("--exclude-standard") || q.gitIgnores(h.target) == args.Has("-i", "--ignored")
			})
		}
	case among(c.Name, searchers):
		s := searchOf(c)
		if len(s.paths) == 0 {
			return slices.DeleteFunc(piped, func(l listed) bool { return !grepMatches(c.Name, s.args, s.patterns, l.line) })
		}
		if s.namesOnly {
			under(c.Dir, s.paths, func(start string, h held) bool { return s.recursive && q.opens(s, start, h) })
			for _, w := range s.paths {
				found = append(found, q.listedBy(w.From)...)
			}
			// The contents are not read, but the names in the file are known.
			return slices.DeleteFunc(found, func(l listed) bool {
				return !s.args.Has("-L", "--files-without-match") &&
					!slices.ContainsFunc(l.names, func(n string) bool { return grepMatches(c.Name, s.args, s.patterns, n+"=x") })
			})
		}
	case among(c.Name, "echo printf realpath readlink basename"):
		for _, w := range c.Args {
			if t := q.identify(c.Dir, w.Text); t != nil {
				found = append(found, listed{target: t, line: w.Text})
			}
			found = append(found, q.listedBy(w.From)...)
		}
	case among(c.Name, "sort uniq head tail cat tee tr sed awk cut tac shuf"):
		return piped
	}
	return found
}

func fdArgs(c *shell.Command) (args shell.Args, runs []shell.Word) {
	own := c.Args
	if i := slices.IndexFunc(own, func(w shell.Word) bool { return among(w.Text, "-x -X --exec --exec-batch") }); i >= 0 {
		own, runs = own[:i], own[i+1:]
	}
	return shell.Getopt(own, "-e --extension -t --type -E --exclude -d --max-depth -S --size"), runs
}

func (q *inquiry) fdPicks(args shell.Args, pattern shell.Word, start string, h held) bool {
	w := walk{hidden: args.Has("-H", "--hidden", "-u"), types: texts(args.Values("-e", "--extension")), depth: depthOf(args.Values("-d", "--max-depth"))}
	if !args.Has("-I", "--no-ignore", "-u") {
		w.ignoreFiles = []string{".fdignore", ".ignore", ".gitignore"}
	}
	named := grepMatches("fd", args, []shell.Word{pattern}, h.base())
	if args.Has("-g", "--glob") {
		named = wildcard(pattern.Text, h.base())
	}
	return named && !excluded(args.Values("-E", "--exclude"), h.rel) && q.visits(w, start, h)
}

func depthOf(values []shell.Word) int {
	w, _ := shift(values)
	n, _ := strconv.Atoi(w.Text)
	return n
}

// found returns the targets, and the folders around them, on which find may take
// the given action; with "", any that prints or runs something.
func (q *inquiry) found(c *shell.Command, action string) (found []listed) {
	expr := texts(c.Args)
	for len(expr) > 0 && among(expr[0], "-H -L -P -E") {
		expr = expr[1:]
	}
	var starts []string
	for len(expr) > 0 && expr[0] != "" && !strings.Contains("-(!", expr[0][:1]) {
		starts, expr = append(starts, expr[0]), expr[1:]
	}
	if starts == nil {
		starts = []string{"."}
	}
	depth := func(flag string, unset int) int {
		if i := slices.Index(expr, flag); i >= 0 && i+1 < len(expr) {
			if n, err := strconv.Atoi(expr[i+1]); err == nil {
				return n
			}
		}
		return unset
	}
	least, most := depth("-mindepth", 0), depth("-maxdepth", maxPath)
	for _, start := range starts {
		targets := q.inside(c.Dir, start)
		if t := q.identify(c.Dir, start); t != nil {
			targets = append(targets, held{target: t})
		}
		for _, h := range targets {
			names := strings.FieldsFunc(h.rel, func(r rune) bool { return r == '/' })
			for level, at := 0, start; level <= min(len(names), most); level++ {
				if level > 0 {
					at = strings.TrimSuffix(at, "/") + "/" + names[level-1]
				}
				if level < least {
					continue
				}
				e := finder{rest: expr, path: at, isDir: level < len(names), wanted: action}
				if result := e.or(yes); e.acted || !e.explicit && action == "" && result != no {
					found = append(found, listed{h.target, at, e.isDir})
				}
				if e.pruned {
					break
				}
			}
		}
	}
	return found
}

// A truth is ordered so that min is "and" and max is "or".
type truth int

const (
	no truth = iota
	maybe
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

// A finder evaluates find's expression on one entry. Each method is told whether find gets that far.
type finder struct {
	rest                    []string
	path, wanted            string
	isDir                   bool
	acted, explicit, pruned bool
}

func (e *finder) next() string {
	if len(e.rest) == 0 {
		return ""
	}
	word := e.rest[0]
	e.rest = e.rest[1:]
	return word
}

func (e *finder) or(reached truth) truth {
	result := no
	for {
		all := yes
		for len(e.rest) > 0 && !among(e.rest[0], "-o -or )") {
			all = min(all, e.primary(min(reached, yes-result, all)))
		}
		if result = max(result, all); !among(e.next(), "-o -or") {
			return result
		}
	}
}

func (e *finder) primary(reached truth) truth {
	word := e.next()
	switch word {
	case "(":
		return e.or(reached)
	case "!", "-not":
		return yes - e.primary(reached)
	case "-a", "-and", "-true", "-depth", "-xdev", "-mount", "-follow", ",":
		return yes
	case "-maxdepth", "-mindepth", "-regextype":
		e.next()
		return yes
	case "-false", "-empty", "-executable":
		return no
	case "-readable", "-writable", "-nouser", "-nogroup":
		return maybe
	case "-prune":
		e.pruned = e.pruned || reached == yes
		return yes
	case "-type":
		kinds := e.next()
		return truthOf(strings.Contains(kinds, "d") && e.isDir || strings.Contains(kinds, "f") && !e.isDir)
	case "-name", "-iname", "-path", "-ipath", "-wholename", "-regex", "-iregex":
		return e.test(word, e.next())
	case "-exec", "-execdir", "-ok", "-okdir", "-print", "-print0", "-printf", "-ls", "-delete", "-quit":
		e.explicit = e.explicit || word != "-quit"
		if reached != no && word != "-quit" && (word == "-delete") == (e.wanted == "-delete") {
			e.acted = true
		}
		if word == "-printf" {
			e.next()
		}
		if !among(word, "-exec -execdir -ok -okdir") {
			return yes
		}
		for len(e.rest) > 0 && !among(e.next(), "; +") {
			continue
		}
		return maybe
	}
	e.next()
	return maybe
}

func (e *finder) test(kind, pattern string) truth {
	subject := e.path
	if among(kind, "-name -iname") {
		subject = path.Base(subject)
	}
	if kind[1] == 'i' {
		pattern, subject = strings.ToLower(pattern), strings.ToLower(subject)
	}
	if strings.Contains(pattern, shell.Hole) {
		return min(maybe, truthOf(wildcard(strings.ReplaceAll(pattern, shell.Hole, "*"), subject)))
	}
	if !strings.HasSuffix(kind, "regex") {
		return truthOf(wildcard(pattern, subject))
	}
	re, err := regexp.Compile("^(?:" + strings.NewReplacer(`\(`, "(", `\)`, ")", `\|`, "|").Replace(pattern) + ")$")
	if err != nil {
		return maybe
	}
	return truthOf(re.MatchString(subject))
}
