package judge

import (
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/shared/toolcall/shell"
)

var (
	// These take no file at all.
	takesNoFile = []string{
		"echo", "printf", "print", ":", "true", "false", "export", "declare", "typeset", "local", "readonly", "unset", "set",
		"shift", "read", "return", "exit", "alias", "printenv", "basename", "dirname", "which", "type", "whereis", "man", "help",
		"tr", "seq", "sleep", "expr", "yes", "kill", "pgrep", "pkill", "history",
	}
	// These learn a file's name, size or kind, but no value.
	metadataReaders = []string{
		"ls", "dir", "ll", "eza", "exa", "lsd", "tree", "stat", "test", "[", "[[", "realpath", "readlink", "du", "df", "file",
		"wc", "touch", "mkdir", "rmdir", "cd", "pushd", "lsattr", "getfacl", "namei", "lsof", "fuser", "inotifywait",
	}
	// These treat what they are given as text, and call no route.
	textTools = []string{
		"git", "gh", "sed", "gsed", "awk", "gawk", "jq", "yq", "cat", "tee", "head", "tail", "sort", "uniq", "cut", "diff",
		"patch", "apply_patch",
	}

	// The value of these flags is loaded into a program's environment, names a file to leave out, or is ordinary text.
	harmlessFlags = []string{
		"--env-file", "--env-file-if-exists", "--envfile", "--env_file", "--dotenv", "--env-path", "--dotenv-path",
		"dotenv_config_path", "--env", "ENV_FILE", "ENVFILE", "DOTENV", "--exclude", "--ignore", "--ignore-pattern", "--watch",
		"--watch-path", "--message", "--title", "--body", "--notes", "--description", "--search", "--grep", "--query",
	}
)

// commandFiles judges what c would do to the guarded files.
func (q *inquiry) commandFiles(c *shell.Command) {
	u := use{who: displayName(c), dir: c.Dir, publishes: q.publishes(c)}
	for _, r := range c.Redirects {
		switch {
		case r.Write:
			q.file(use{who: "A redirection", dir: r.Dir, act: change}, r.Target)
		case q.sendsAway(c) || q.remotes[c] != nil && q.remotes[c].otherMachine && !q.staysTrusted(c):
			q.file(u.in(r.Dir).to(send), r.Target)
		case c.Name == "wc":
		case r.Fd != 0 || slices.Contains(summarizers, c.Name) || c.Name == "tee" || c.Wraps && !slices.Contains([]string{"sudo", "env", "timeout"}, c.Name):
			q.file(u.in(r.Dir), r.Target)
		case !c.Wraps:
			q.show(u.in(r.Dir), c, r.Target, q.filterOf(c))
		}
	}
	for _, a := range c.Assigns {
		if (a.Name == "BASH_ENV" || a.Name == "ENV") && c.Wraps {
			q.file(u, a.Value)
		}
	}
	if strings.Contains(c.Program.Text, "/") {
		q.file(u, c.Program)
	}
	if c.Name == "cd" && len(c.Args) > 0 {
		q.inTempDir = isTemporary(c.Args[0])
	}
	g, isGit := c.Git()
	switch {
	case c.Wraps:
		for _, w := range shell.Getopt(c.Args, "-a --arg-file -o --output").Values("--arg-file", "-a", "-o", "--output") {
			if slices.Contains([]string{"xargs", "time", "strace"}, c.Name) {
				q.file(u, w)
			}
		}
	case isGit:
		q.git(c, g)
	case isSecretsCLI(c):
		args := shell.Getopt(c.Args, "--file -f --config --profile --agent --shell")
		if verb, _ := shift(args.Operands); slices.Contains(personOnlyCommands, verb.Text) && !args.Has("--help", "-h") {
			q.refuseControl("`secrets " + verb.Text + "`")
		}
	case c.Name == "" || slices.Contains(takesNoFile, c.Name):
	case slices.Contains(metadataReaders, c.Name):
		q.eachFile(u.to(name), c.Args)
		q.eachFile(u, shell.Getopt(c.Args, "--files0-from").Values("--files0-from"))
	case slices.Contains(searchers, c.Name):
		q.search(u, c, searchOf(c))
	default:
		q.refuseRouteCall(c)
		if q.sendsAway(c) {
			u.act = send
		}
		if !q.loader(u, c) {
			q.program(u, c)
		}
	}
}

func (q *inquiry) eachFile(u use, words []shell.Word) {
	for _, w := range words {
		q.file(u, w)
	}
}

// refuseRouteCall denies a command that calls the plugin's own HTTP routes, which are for the person's
// browser.
func (q *inquiry) refuseRouteCall(c *shell.Command) {
	if slices.Contains(textTools, c.Name) && (c.Name != "gh" || len(c.Args) == 0 || c.Args[0].Text != "api") {
		return
	}
	if slices.ContainsFunc(texts(c.Args), callsRoute) || c.Stdin != nil && callsRoute(c.Stdin.Text) {
		q.refuseRoute()
	}
}

// unknown judges a program that has no rule of its own. It assumes that the program reads any file that an
// argument names, in any of these forms: x, --in=x, -ix, @x, f=@x;type=y.
func (q *inquiry) unknown(u use, args []shell.Word) {
	for i := 0; i < len(args); i++ {
		w := args[i]
		flag, value, attached := strings.Cut(w.Text, "=")
		if slices.Contains(harmlessFlags, flag) {
			if !attached {
				i++
			}
			continue
		}
		u := u
		if loadsFile(flag) && attached || i > 0 && !strings.Contains(args[i-1].Text, "=") && strings.HasPrefix(args[i-1].Text, "-") && loadsFile(args[i-1].Text) {
			u.exempt = func(t *target) bool { return !t.dotenv() }
		}
		if len(w.Text) > maxPath {
			continue
		}
		forms := []string{w.Text, strings.TrimPrefix(w.Text, "file://")}
		if attached {
			forms = append(forms, value, w.Text[strings.LastIndexByte(w.Text, '=')+1:])
		}
		if len(w.Text) > 2 && w.Text[0] == '-' && w.Text[1] != '-' {
			forms = append(forms, w.Text[2:])
		}
		if at := strings.IndexAny(w.Text, "@<"); at >= 0 {
			file, _, _ := strings.Cut(w.Text[at+1:], ";")
			forms = append(forms, file)
		}
		if file, _, ok := strings.Cut(w.Text, "#"); ok {
			forms = append(forms, file)
		}
		for _, form := range slices.Compact(forms) {
			q.file(u, withText(w, form))
		}
	}
}
