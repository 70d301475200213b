package writes

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/dshplugins/dsh-plugins/shared/toolcall"
	"github.com/dshplugins/dsh-plugins/shared/toolcall/shell"
)

// git covers the subcommands that name their files or discard uncommitted work.
// What a merge or a switch of branch brings from commits is left to the audit.
func (c call) git(g shell.Git) {
	if g.Globals.Has("--work-tree", "--git-dir") && g.Subcommand != "config" {
		return
	}
	c = c.as("mv", g.Args)
	c.Dir = g.Dir
	c.noteStep(g)
	c.discards(g)
	switch g.Subcommand {
	case "mv":
		if !shell.Getopt(g.Args, "").Has("-n", "--dry-run") {
			c.transfer()
		}
	case "rm":
		if args := shell.Getopt(g.Args, ""); !args.Has("--cached", "-n", "--dry-run") {
			c.each(c.pathspecs(args.Operands), Write{Op: Remove, Extent: All})
		}
	case "restore":
		if args := shell.Getopt(g.Args, "-s --source"); !args.Has("-S", "--staged") || args.Has("-W", "--worktree") {
			c.restore(args.Operands)
		}
	case "checkout":
		c.restore(c.checkoutPaths(shell.Getopt(g.Args, "-b -B --orphan")))
	case "clean":
		c.clean(shell.Getopt(g.Args, "-e --exclude"))
	case "apply", "am":
		c.apply(shell.Getopt(g.Args, "-p -C --directory --whitespace --exclude --include"))
	case "clone":
		c.clone(shell.Getopt(g.Args, "-b --branch -o --origin -c --config -j --jobs --depth --filter --reference").Operands)
	case "diff", "log", "show":
		c.each(shell.Getopt(g.Args, "--output").Values("--output"), Write{})
	case "archive":
		c.each(shell.Getopt(g.Args, "-o --output").Values("-o", "--output"), Write{})
	case "format-patch":
		c.each(shell.Getopt(g.Args, "-o --output-directory").Values("-o", "--output-directory"), Write{Extent: Folder})
	case "config":
		c.config(shell.Getopt(g.Args, "-f --file --type --blob --default --comment --value --url"))
	case "submodule":
		if operands := shell.Getopt(g.Args, "-b --branch --name --depth --reference").Operands; len(operands) > 1 && operands[0].Text == "add" && c.Dir != "" {
			c.clone(operands[1:])
			c.in(literal(toolcall.Root(c.Dir))).add(literal(".gitmodules"), Write{})
		}
	case "init":
		c.makesRepo(append(shell.Getopt(g.Args, "-b --initial-branch --template").Operands, literal("."))[0])
	case "worktree":
		if operands := shell.Getopt(g.Args, "-b -B --reason").Operands; len(operands) > 1 && operands[0].Text == "add" {
			c.makesRepo(operands[1])
		}
	case "bundle":
		if operands := shell.Getopt(g.Args, "").Operands; len(operands) > 1 && operands[0].Text == "create" {
			c.add(operands[1], Write{})
		}
	}
}

func (c call) restore(words []shell.Word) {
	for _, word := range c.pathspecs(words) {
		w := Write{Op: Restore}
		if abs, _ := c.Path(word); c.isFolder(abs) {
			w.Extent = Modified
		}
		c.add(word, w)
	}
}

// checkoutPaths returns the operands of git checkout that are paths.
func (c call) checkoutPaths(args shell.Args) []shell.Word {
	switch {
	case args.Dashes >= 0:
		return args.Operands[args.Dashes:]
	case len(args.Operands) == 0 || args.Has("-b", "-B", "--orphan", "--detach", "-t", "--track"):
		return nil
	default:
		// The first operand is a revision unless it names a file. A lone folder may share a branch's name.
		first := args.Operands[0].Text
		abs, _ := c.Path(args.Operands[0])
		if !c.exists(abs) || c.isFolder(abs) && len(args.Operands) == 1 && !strings.HasPrefix(first, ".") && !strings.HasSuffix(first, "/") {
			args.Operands = args.Operands[1:]
		}
		return args.Operands
	}
}

func (c call) clean(args shell.Args) {
	if !args.Has("-f", "--force") || args.Has("-n", "--dry-run") {
		return
	}
	w := Write{Op: Remove, Extent: Untracked, Except: texts(args.Values("-e", "--exclude"))}
	if args.Has("-x") {
		w.Extent = UntrackedOrIgnored
	} else if args.Has("-X") {
		w.Extent = Ignored
	}
	if len(args.Operands) == 0 {
		w.Shallow = !args.Has("-d")
		args.Operands, w.Implied = []shell.Word{literal(".")}, w.Shallow
	}
	c.each(c.pathspecs(args.Operands), w)
}

func (c call) apply(args shell.Args) {
	if args.Has("--check", "--stat", "--numstat", "--summary") && !args.Has("--apply") || args.Has("--cached", "--exclude", "--include", "--abort", "--continue", "--skip") {
		return
	}
	strip, _ := strconv.Atoi(cmp.Or(lastValue(args, "-p"), "1"))
	if len(args.Operands) == 0 {
		args.Operands = []shell.Word{literal("-")}
	}
	for _, file := range args.Operands {
		text := c.read(file)
		if file.Text == "-" {
			text = c.piped()
		}
		dir := c
		if strings.Contains(text, "diff --git ") && c.Dir != "" {
			dir = c.in(literal(toolcall.Root(c.Dir)))
		}
		dir.in(args.Values("--directory")...).diff(text, strip, args.Has("-R", "--reverse"), "")
	}
}

func (c call) clone(operands []shell.Word) {
	if len(operands) == 1 {
		name := strings.TrimSuffix(path.Base(strings.ReplaceAll(operands[0].Text, ":", "/")), ".git")
		operands = append(operands, literal(name))
	}
	for _, folder := range after(operands, 1) {
		c.add(folder, Write{Extent: Folder})
		c.makesRepo(folder)
	}
}
