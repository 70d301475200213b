package judge

import (
	"path"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/shared/toolcall"
	"github.com/dshplugins/dsh-plugins/shared/toolcall/shell"
)

func (q *inquiry) git(g shell.Git) {
	u := use{"git " + g.Subcommand, g.Dir, read}
	spec := "-m --message -F --file --author --grep --format --pretty --since --until --exclude -e"
	switch g.Subcommand {
	case "log", "show", "diff", "whatchanged":
		spec = "-S -G -L -n --grep --author --since --until --output"
	case "grep":
		spec = "-e -f -A -B -C -m --max-depth"
	case "add":
		spec = ""
	}
	args := shell.Getopt(g.Args, spec)
	dry := args.Has("-n", "--dry-run")
	for _, w := range args.Values("-F", "--file", "--output", "--pathspec-from-file", "--contents", "--add-file") {
		q.file(u, w)
	}
	switch g.Subcommand {
	case "check-ignore", "check-attr", "ls-files", "ls-tree", "status", "reset", "rev-list", "rev-parse", "branch", "tag",
		"filter-repo", "filter-branch", "shortlog", "sparse-checkout", "push", "pull", "fetch", "switch", "merge", "notes":
	case "config":
		for _, w := range shell.Getopt(g.Args, "-f").Values("-f") {
			q.file(u, w)
		}
	case "update-index":
		if args.Has("--add") {
			q.pathspecs(u, args.Operands, nil, "")
		}
	case "rm":
		if !dry && !args.Has("--cached") {
			q.pathspecs(u.to(change), args.Operands, nil, "")
		}
	case "restore", "checkout":
		if !args.Has("--staged", "-S") || args.Has("--worktree", "-W") {
			q.pathspecs(u.to(change), args.Operands, nil, "")
		}
	case "mv":
		for _, w := range args.Operands {
			q.file(u.to(change), w)
		}
	case "add", "stage":
		specs := args.Operands
		if len(specs) == 0 && args.Has("-A", "--all") {
			specs = []shell.Word{{Text: ":/"}}
		}
		if !dry && !args.Has("-u", "--update") {
			q.pathspecs(u, specs, func(t *target) bool { return args.Has("-f", "--force") || !q.gitIgnores(t) },
				"Keep it out of git: list it in .gitignore, and force only the other files.")
		}
	case "clean":
		if !dry {
			q.gitClean(u.to(change), args)
		}
	case "stash":
		verb, specs := shift(args.Operands)
		if args.Dashes == 0 {
			verb.Text, specs = "push", args.Operands
		}
		if verb.Text == "save" || len(specs) == 0 {
			specs = []shell.Word{{Text: ":/"}}
		}
		if among(verb.Text, " push save") {
			q.pathspecs(u.to(change), specs, func(t *target) bool {
				return args.Has("-a", "--all") || args.Has("-u", "--include-untracked") && !q.gitIgnores(t)
			}, "List it in .gitignore, and use `git stash -u`.")
		}
	case "grep":
		q.gitGrep(u, args)
	case "log", "whatchanged", "show", "diff", "cat-file":
		q.gitShow(u, g.Subcommand, args)
	default:
		for _, w := range args.Operands {
			q.file(u, w)
		}
	}
}

func (q *inquiry) gitClean(u use, args shell.Args) {
	rules := texts(args.Values("-e", "--exclude"))
	q.pathspecs(u, orHere(args.Operands), func(t *target) bool {
		ignored := !args.Has("-x") && q.gitIgnores(t)
		rel, _ := toolcall.Within(toolcall.Root(u.dir), t.path)
		for at := rel; at != "." && at != "/"; at = path.Dir(at) {
			if sign := lastMatch(rules, at, at != rel); sign != 0 {
				ignored = sign > 0
			}
		}
		return ignored == args.Has("-X")
	}, "Use `-x -e %s` to keep it, or name the folders to clean.")
}

func (q *inquiry) gitGrep(u use, args shell.Args) {
	specs := args.Operands
	if !args.Has("-e", "-f") {
		_, specs = shift(specs)
	}
	if args.Has("-l", "-L", "--name-only", "--files-with-matches") {
		return
	}
	q.pathspecs(u, orHere(specs), func(t *target) bool {
		all := args.Has("--no-exclude-standard") || args.Has("--no-index") && !args.Has("--exclude-standard")
		return args.Has("--no-index", "--untracked") && (all || !q.gitIgnores(t))
	}, "Add the pathspec `':!%s'`.")
}

func (q *inquiry) gitShow(u use, verb string, args shell.Args) {
	patch := args.Has("-p", "-u", "--patch", "-U", "--unified", "--word-diff", "--cc")
	summary := args.Has("--stat", "--name-only", "--name-status", "--numstat", "--shortstat", "--quiet", "-s", "--no-patch", "--summary")
	operands := args.Operands
	for _, w := range args.Values("-L") {
		q.file(u, retext(w, w.Text[strings.LastIndexByte(w.Text, ':')+1:]))
	}
	for _, w := range operands {
		i := strings.LastIndexByte(w.Text, ':')
		if i < 0 || verb == "cat-file" && args.Has("-e", "-t", "-s") {
			continue
		}
		// A path after a revision starts at the top of the repository, unless it begins with ./ or ../.
		at, file := u, w.Text[i+1:]
		if u.dir != "" && !strings.HasPrefix(file, "./") && !strings.HasPrefix(file, "../") {
			at.dir = toolcall.Root(u.dir)
		}
		if !strings.HasPrefix(w.Text, ":(") {
			q.file(at, shell.Word{Text: file})
		}
	}
	if patch || !summary && among(verb, "show diff") {
		q.pathspecs(u, operands, func(*target) bool { return args.Has("--no-index") }, narrower)
	}
}

// pathspecs refuses a target that a pathspec names, and one that a folder or
// wildcard covers if sweeps accepts it. Git's own commands pass over untracked files.
func (q *inquiry) pathspecs(u use, specs []shell.Word, sweeps func(*target) bool, hint string) {
	var take, skip []shell.Word
	for _, w := range specs {
		text, negated := w.Text, false
		for _, magic := range []string{":!", ":^", ":(exclude)"} {
			if rest, ok := strings.CutPrefix(text, magic); ok {
				text, negated = rest, true
			}
		}
		if rest, ok := strings.CutPrefix(text, ":/"); ok && u.dir != "" {
			text = path.Join(toolcall.Root(u.dir), rest)
		}
		if negated {
			skip = append(skip, retext(w, text))
		} else {
			take = append(take, retext(w, text))
		}
	}
	if len(skip) > 0 {
		take = orHere(take)
	}
	for _, w := range take {
		glob := "*"
		if strings.ContainsAny(w.Text, "*?") {
			glob, w.Text = path.Clean(w.Text), "."
		}
		q.tree(u, w, func(h held) bool {
			left := slices.ContainsFunc(skip, func(p shell.Word) bool {
				return excluded([]shell.Word{retext(p, path.Clean(p.Text))}, path.Join(w.Text, h.rel))
			})
			return sweeps != nil && !left && wildcard(glob, h.rel) && sweeps(h.target)
		}, hint)
	}
}
