package judge

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dshplugins/dsh-plugins/shared/toolcall/shell"
)

// scriptOf splits the arguments of sed, awk or jq into program text and files.
func scriptOf(c *shell.Command) (args shell.Args, scripts, files []shell.Word) {
	words, spec := c.Args, "-e --expression -f --file -i? -l"
	switch {
	case strings.HasSuffix(c.Name, "awk"):
		spec = "-e -f --file -F -v -i"
	case strings.HasSuffix(c.Name, "q"):
		spec, words = "-f --from-file --indent -o -p", nil
		for i := 0; i < len(c.Args); i++ {
			switch w := c.Args[i]; {
			case among(w.Text, "--rawfile --slurpfile") && i+2 < len(c.Args):
				files = append(files, c.Args[i+2])
				i += 2
			case among(w.Text, "--arg --argjson"):
				i += 2
			case w.Text != "-e" && (i > 0 || !among(w.Text, "e eval ea eval-all")):
				words = append(words, w)
			}
		}
	}
	args = shell.Getopt(words, spec)
	operands := slices.DeleteFunc(args.Operands, func(w shell.Word) bool { return w.Text == "" }) // sed -i ''
	if scripts = args.Values("-e", "--expression"); len(scripts) == 0 && len(operands) > 0 && !args.Has("-f", "--file", "--from-file") {
		scripts, operands = operands[:1], operands[1:]
	}
	return args, scripts, slices.Concat(files, args.Values("-f", "--file", "--from-file"), operands)
}

var scriptFile = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(?:^|[;{/\d$])\s*[rRwW] +(\S+)\s*$|[<>]\s*"([^"]+)"`)
})

func (q *inquiry) scripted(u use, c *shell.Command) {
	args, scripts, files := scriptOf(c)
	if args.Has("-i", "--in-place") {
		u.act = change
	}
	q.each(u, files)
	for _, script := range scripts {
		for _, m := range scriptFile().FindAllStringSubmatch(script.Text, -1) {
			if strings.HasSuffix(c.Name, "sed") {
				q.file(u, shell.Word{Text: m[1]})
			} else if strings.HasSuffix(c.Name, "awk") {
				q.file(u, shell.Word{Text: m[2]})
			}
		}
	}
}

// container judges what goes into a container. Paths in the command that it runs are its own.
func (q *inquiry) container(u use, c *shell.Command) {
	at := slices.IndexFunc(c.Args, func(w shell.Word) bool { return among(w.Text, "run exec cp") })
	switch {
	case at < 0:
		q.unknown(u, c.Args)
	case c.Args[at].Text == "cp":
		source, rest := shift(shell.Getopt(c.Args[at+1:], "-c -n").Operands)
		q.tree(u, source, nil, narrower)
		q.each(u.to(change), rest)
	default:
		// A mounted folder is ordinary, unless the command goes on to name the file in it.
		mount := func(source shell.Word) {
			q.tree(u, source, func(h held) bool {
				for i, w := range c.Args[1:] {
					if strings.HasSuffix("/"+w.Text, "/"+h.rel) && !among(c.Args[i].Text, harmlessFlags) {
						return true
					}
				}
				return false
			}, "")
		}
		for _, w := range shell.Getopt(c.Args[at+1:], "-v --volume --mount").Values("-v", "--volume", "--mount") {
			source, _, _ := strings.Cut(w.Text, ":")
			for field := range strings.SplitSeq(source, ",") {
				if key, value, ok := strings.Cut(field, "="); !ok {
					mount(retext(w, field))
				} else if among(key, "source src") {
					mount(retext(w, value))
				}
			}
		}
	}
}

// upload judges the cloud tools that copy whole folders.
func (q *inquiry) upload(u use, c *shell.Command) {
	q.unknown(u, c.Args)
	args := shell.Getopt(c.Args, "--exclude --include -x --profile --region")
	at := slices.IndexFunc(args.Operands, func(w shell.Word) bool { return among(w.Text, "sync rsync copy cp mv") })
	if at < 0 || at+1 == len(args.Operands) || args.Has("--dryrun", "--dry-run") {
		return
	}
	if !among(args.Operands[at].Text, "cp mv") || args.Has("-r", "-R", "--recursive") {
		q.tree(u, args.Operands[at+1], func(h held) bool { return !excluded(args.Values("--exclude", "-x"), h.rel) }, "Add `--exclude %s`.")
	}
}
