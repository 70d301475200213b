package judge

import (
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/secrets/internal/lazy"
	"github.com/dshplugins/dsh-plugins/shared/toolcall/shell"
)

// filePrinters print the files that are named in their operands.
var filePrinters = slices.Concat(linePrinters, []string{"cut", "base64", "base32", "xxd", "od", "hexdump", "hd", "rev", "fold"})

// curlFieldFlags take a field of the request.
var curlFieldFlags = []string{"-d", "--data", "--data-raw", "--data-binary", "--data-urlencode", "-F", "--form", "-H", "--header"}

// program judges c by the rule for its program.
func (q *inquiry) program(u use, c *shell.Command) {
	if c.Name != "tee" && slices.Contains(filePrinters, c.Name) {
		q.printFiles(u, c)
		return
	}
	switch c.Name {
	case "cp", "mv", "ln", "install", "scp", "rsync":
		q.copy(u, c)
	case "tar", "gtar", "bsdtar":
		q.tar(u, c)
	case "zip", "7z", "7za", "7zz":
		q.zip(u, c)
	case "cpio", "pax", "parallel":
		q.listOnStdin(u, c, false)
		q.unknown(u, c.Args)
	case "diff", "colordiff":
		q.diff(u, c)
	case "rm", "unlink", "shred", "truncate", "trash", "trash-put", "rimraf", "gzip", "tee", "sponge":
		q.remove(u, c)
	case "chmod":
		if mode, _ := shift(shell.Getopt(c.Args, "").Operands); privateMode().MatchString(mode.Text) {
			u.act = name
		} else {
			u.act = change
		}
		q.eachFile(u, c.Args)
	case "find":
		q.findDelete(u, c)
	case "fd", "fdfind":
		q.fdExec(u, c)
	case "sed", "gsed", "awk", "gawk", "mawk", "jq", "yq":
		q.scripted(u, c)
	case "docker", "podman", "nerdctl", "docker-compose", "podman-compose", "kubectl", "oc":
		q.container(u, c)
	case "aws", "gsutil", "rclone", "gcloud":
		q.upload(u, c)
	case "dotenv", "dotenvx":
		q.dotenvCLI(u, c)
	case q.Agent.Program:
		if hasWord(c.Args, "remove", "rm", "uninstall", "disable") &&
			slices.ContainsFunc(texts(c.Args), namesThisPlugin) {
			q.refuseControl("Removing the secrets plugin")
		}
		q.unknown(u, c.Args)
	case "gh":
		q.gh(u, c)
	case "unzip":
		at := slices.Index(append(texts(c.Args), "-x"), "-x")
		if args := shell.Getopt(c.Args[:at], "-d -P"); !args.Has("-l", "-p", "-t") {
			q.eachFile(u.in(chdir(u.dir, args.Values("-d"))).to(change), args.Operands)
		}
	case "curl":
		q.curl(u, c)
	case "pytest", "jest", "vitest", "mocha":
		q.unknown(u, withoutFlags(c.Args, "-k", "-t", "-g", "--testNamePattern"))
	case "foreman", "honcho", "nf", "flask", "heroku":
		q.unknown(u, withoutFlags(c.Args, "-e"))
	case "sqlite3", "duckdb", "psql", "mysql":
		// Their statements name files: .import x, \copy t from 'x'.
		q.unknown(u, c.Args)
		for _, w := range c.Args {
			for word := range strings.FieldsFuncSeq(w.Text, func(r rune) bool { return strings.ContainsRune(" '\"();", r) }) {
				q.file(u, shell.Word{Text: word})
			}
		}
	case "pwsh", "powershell":
		q.powerShell(strings.Join(texts(c.Args), " "), c.Dir)
	default:
		if in, ok := c.Inline(); ok {
			q.inlineFiles(u, in.Language, in.Source.Text)
			q.unknown(u, in.Args.Operands)
		} else {
			q.unknown(u, c.Args)
		}
	}
}

// remove judges the programs that delete or overwrite their operands.
func (q *inquiry) remove(u use, c *shell.Command) {
	args := shell.Getopt(c.Args, "")
	if !args.Has("-r", "-R", "--recursive") && !slices.Contains([]string{"trash", "trash-put", "rimraf"}, c.Name) {
		q.eachFile(u.to(change), args.Operands)
		return
	}
	for _, w := range args.Operands {
		q.tree(u.to(change), w, nil, narrowerHint)
	}
}

// findDelete judges find -delete. The commands that find runs with -exec are judged separately.
func (q *inquiry) findDelete(u use, c *shell.Command) {
	q.eachFile(u.to(name), c.Args[:min(1, len(c.Args))])
	if !hasWord(c.Args, "-delete") {
		return
	}
	for _, l := range q.findResults(u.to(change), c, "-delete") {
		if !l.folder {
			q.refuse(u.to(change), l.target, "Add `! -name "+l.base()+"` before -delete.")
		}
	}
}

// fdExec judges the command that fd runs on each file that it finds.
func (q *inquiry) fdExec(u use, c *shell.Command) {
	if _, runs := fdArgs(c); len(runs) > 0 && !slices.Contains(takesNoFile, runs[0].Text) && !slices.Contains(metadataReaders, runs[0].Text) {
		found := shell.Word{Text: shell.Hole, From: []*shell.Command{c}}
		if inner := (&shell.Command{Name: runs[0].Text, Args: append(slices.Clone(runs[1:]), found)}); slices.Contains(searchers, inner.Name) {
			q.search(u, c, searchOf(inner))
		} else {
			q.file(u, found)
		}
	}
}

// dotenvCLI judges the subcommands of dotenv and dotenvx that print or edit a file.
func (q *inquiry) dotenvCLI(u use, c *shell.Command) {
	args := shell.Getopt(c.Args, "-f --file -e --env-file")
	verb, _ := shift(args.Operands)
	files := args.Values("-f", "--file", "-e", "--env-file")
	if len(files) == 0 {
		files = []shell.Word{{Text: ".env"}}
	}
	if slices.Contains([]string{"set", "unset", "encrypt", "decrypt"}, verb.Text) {
		q.eachFile(u.to(change), files)
	} else if verb.Text == "list" || verb.Text == "get" || args.Has("-p") {
		q.eachFile(u, files)
	}
}

// gh judges the files that gh would upload.
func (q *inquiry) gh(u use, c *shell.Command) {
	// Unlike other programs, gh uploads the values of its --env-file.
	args := shell.Getopt(c.Args, "--env-file -F -t --title -b --body -n --notes -S --search -q --jq -l --label --desc --description")
	q.eachFile(u, args.Values("--env-file"))
	q.unknown(u, args.Operands)
	for _, f := range args.Flags {
		if slices.Contains([]string{"--body-file", "--notes-file", "--input", "--field", "-F"}, f.Name) {
			q.unknown(u, []shell.Word{f.Value})
		}
	}
}

// curl judges the files that curl would read.
func (q *inquiry) curl(u use, c *shell.Command) {
	// A field is sent as text, unless it has an @ or a <.
	args := slices.Clone(c.Args)
	for i := 1; i < len(args); i++ {
		if slices.Contains(curlFieldFlags, args[i-1].Text) && !strings.ContainsAny(args[i].Text, "@<") ||
			args[i-1].Text == "-E" {
			args[i] = shell.Word{}
		}
	}
	q.unknown(u, args)
}

var privateMode = lazy.Regexp(`^(0?[46]00|(,?(u[=+]rw?|[go]+(-[rwx]+|=)))+)$`)

// namesThisPlugin reports whether an operand is this plugin's bundle, which may be followed by @ and a version or a marketplace.
func namesThisPlugin(operand string) bool {
	return strings.HasSuffix(operand, "dsh-secrets") || strings.Contains(operand, "dsh-secrets@")
}
