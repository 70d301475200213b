package judge

import (
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/shared/toolcall/shell"
)

// An exposure says how much of a file's lines may show at the end of a pipeline.
type exposure int

const (
	namesOnly  exposure = iota // a guarded file that the call names
	wholeLines                 // one that a search comes across: redaction knows whole lines
	ordinary                   // a mixed file: any program may have it, unless it garbles or sends it
)

// leakThrough follows the lines that c prints, and returns the program through which
// a secret would get out, or "" if none would.
func (q *inquiry) leakThrough(c *shell.Command, lines []line, limit exposure) string {
	if !slices.ContainsFunc(lines, line.holdsSecret) {
		return ""
	}
	if q.steps += len(lines); q.steps > maxSteps {
		q.tooLarge("Its pipelines are too long to follow; split it into smaller commands.")
		return ""
	}
	readers := c.To
	switch {
	case c.Out == shell.Null:
		return ""
	case c.Out == shell.Substitution && limit == ordinary:
		readers = q.substitutionUsers(c)
	case c.Out == shell.Substitution, c.Out == shell.Pipe && len(readers) == 0 && limit != ordinary:
		return displayName(c)
	case c.Out != shell.Pipe:
		return leakInOutput(c, lines, limit)
	}
	for _, next := range readers {
		f := q.filterOf(next)
		switch {
		case q.sendsAway(next) || q.untrustedRemote(next) != nil && q.untrustedRemote(next) != q.untrustedRemote(c):
			return displayName(next)
		case f == nil && limit != ordinary, limit == namesOnly && slices.Contains(digests, next.Name), next.Name == "tee" && leakInOutput(next, lines, limit) != "":
			return displayName(next)
		case f == nil && !slices.Contains(outputOnly, next.Name):
			if by := garbledBy(lines); by != "" && !slices.Contains([]string{"sed", "cut", "awk", "grep"}, by) {
				return by
			}
			continue
		case f == nil:
			f = keep
		}
		if by := q.leakThrough(next, f.over(lines), limit); by != "" {
			return by
		}
	}
	return ""
}

const maxSteps = 2_000_000

func garbledBy(lines []line) string {
	if i := slices.IndexFunc(lines, func(l line) bool { return l.alteredBy != "" }); i >= 0 {
		return lines[i].alteredBy
	}
	return ""
}

// fileRewriters are the programs whose output, when saved to a file, is an edit or a backup.
var fileRewriters = slices.Concat(scriptedFilters, []string{"tr", "iconv", "gzip", "bzip2", "xz", "zstd"})

// leakInOutput judges lines with a secret that c prints or saves. It returns the program to blame if
// redaction would not be enough, or else "".
func leakInOutput(c *shell.Command, lines []line, limit exposure) string {
	by := garbledBy(lines)
	switch {
	case limit == namesOnly, slices.ContainsFunc(c.Redirects, func(r shell.Redirect) bool { return r.Write && isPipeOrSocket(r.Target) }),
		c.Name == "tee" && slices.ContainsFunc(c.Args, isPipeOrSocket):
		return displayName(c)
	case limit == ordinary && c.Out == shell.File && slices.Contains(fileRewriters, by):
		return ""
	}
	return by
}

// isPipeOrSocket reports whether what is written to w goes to another program or machine.
func isPipeOrSocket(w shell.Word) bool {
	return w.Text == "/dev/fd/63" || strings.HasPrefix(w.Text, "/dev/tcp/") || strings.HasPrefix(w.Text, "/dev/udp/")
}

// substitutionUsers returns the commands that are given what c prints in a substitution.
func (q *inquiry) substitutionUsers(c *shell.Command) []*shell.Command {
	if q.usedBy == nil {
		q.usedBy = map[*shell.Command][]*shell.Command{}
		for _, user := range q.commands {
			words := user.Args
			if user.Stdin != nil {
				words = append(slices.Clip(words), *user.Stdin)
			}
			for _, w := range words {
				for _, from := range w.From {
					if list := q.usedBy[from]; !user.Wraps && (len(list) == 0 || list[len(list)-1] != user) {
						q.usedBy[from] = append(list, user)
					}
				}
			}
		}
	}
	return q.usedBy[c]
}

// show judges c printing the lines of the file that w names, through f.
func (q *inquiry) show(u use, c *shell.Command, w shell.Word, f filter) {
	t := q.identify(u, w.Text)
	if t != nil {
		q.showNamed(u, c, t, f)
		return
	}
	q.refuseCopiedValue(u, w)
	for _, l := range q.listedIn(u, w) {
		q.showNamed(u, c, l.target, f)
	}
	q.askIfMayMatch(u, w, false)
}

func (q *inquiry) showNamed(u use, c *shell.Command, t *target, f filter) {
	switch {
	case !t.registry && c.Out == shell.Null && (c.Name == "jq" || c.Name == "yq"): // a check of the syntax
	case t.registry, f == nil && !t.readable():
		q.refuse(u, t, "")
	case t.readable():
		if f == nil {
			f = keep
		}
		if q.leakThrough(c, f.over(anyLine()), ordinary) != "" {
			q.refuseLines(u, t, q.leakThrough(c, f.over(q.lines(t)), ordinary), "")
		}
	case q.showsValues(c, t, f):
		q.refuse(u, t, "")
	}
}

// showsValues reports whether the pipeline would show more of t than names and counts. It ignores which
// lines a pattern selects, so that the verdict reveals nothing about the values.
func (q *inquiry) showsValues(c *shell.Command, t *target, f filter) bool {
	if q.leakThrough(c, f.over(anyLine()), namesOnly) == "" {
		return false
	}
	cuts := func(c *shell.Command) bool {
		return slices.Contains(scriptedFilters, c.Name) || c.Name == "cut" || slices.Contains(searchers, c.Name) && searchOf(c).args.Has("-o", "--only-matching")
	}
	for at := c; !cuts(at); at = at.To[0] {
		if len(at.To) != 1 {
			return true
		}
	}
	lines := append(q.lines(t), line{text: "NAME=value", secret: len("NAME=")})
	return q.leakThrough(c, f.over(lines), namesOnly) != ""
}

func (q *inquiry) refuseLines(u use, t *target, by, hint string) {
	if by != "" {
		q.deny("%s would pass secret lines of %s to %s, which could show or send them where redaction does not reach. %s",
			u.who, t.label(u.dir), by, strings.TrimSpace("Print whole lines, names or counts instead. "+hint))
	}
}

// printFiles judges the programs that print the files that they are given.
func (q *inquiry) printFiles(u use, c *shell.Command) {
	spec := map[string]string{
		"cut": "-d --delimiter -f --fields -c --characters -b --bytes", "head": "-n -c", "tail": "-n -c",
		"sort": "-o --output -k -t --files0-from", "shuf": "-o --output -n", "paste": "-d", "column": "-s -c", "less": "-o -O",
	}[c.Name]
	args := shell.Getopt(c.Args, spec)
	files, saved := args.Operands, args.Values("--output", "--files0-from")
	if slices.Contains([]string{"sort", "shuf", "less"}, c.Name) {
		saved = append(saved, args.Values("-o", "-O")...)
	}
	if c.Name == "uniq" && len(files) == 2 {
		saved = files[1:]
	}
	q.eachFile(u.to(change), saved)
	for _, w := range files {
		if len(saved) > 0 {
			q.file(u, w)
		} else {
			q.show(u, c, w, q.filterOf(c))
		}
	}
}

// askIfUnredactable asks if the output of a program that has secrets reaches the model in a form that redaction does not know.
func (q *inquiry) askIfUnredactable(c *shell.Command, seen map[*shell.Command]bool, by string) {
	readers := c.To
	if c.Out == shell.Substitution {
		readers = q.substitutionUsers(c)
	}
	if c.Out == shell.Terminal && by != "" {
		q.ask("Allow "+by+" to change output that may hold secrets, so that they cannot be redacted?",
			by+" would change the output of a program that has secrets, so that redaction could miss them. "+
				"Leave it out, or send the result to a file.")
	}
	for _, next := range readers {
		if seen[next] || slices.Contains(summarizers, next.Name) || slices.Contains(searchers, next.Name) && searchOf(next).showsNoLines() {
			continue
		}
		seen[next] = true
		switch {
		case defeatsRedaction(next):
			q.askIfUnredactable(next, seen, displayName(next))
		case slices.Contains(outputOnly, next.Name) || slices.Contains(linePrinters, next.Name):
			q.askIfUnredactable(next, seen, by)
		}
	}
}

// defeatsRedaction reports whether c, given unknown text, is likely to cut or encode a value. Selecting
// fields and trimming long lines usually leave values whole, so they do not count.
func defeatsRedaction(c *shell.Command) bool {
	const wide = 80
	switch {
	case c.Name == "cut":
		list, _ := shift(shell.Getopt(c.Args, "-d -f -c --characters -b --bytes").Values("-c", "--characters", "-b", "--bytes"))
		first, last, ok := parseCutRange(list.Text)
		return list.Text != "" && (!ok || last-first < wide-1)
	case slices.Contains(searchers, c.Name):
		s := searchOf(c)
		return s.args.Has("-o", "--only-matching") && slices.ContainsFunc(texts(s.patterns), func(p string) bool {
			return strings.HasSuffix(p, "..") || p == "." || strings.Contains(p, `.\{`) || strings.Contains(p, ".{")
		})
	}
	return garbles(c) && !slices.Contains([]string{"gzip", "bzip2", "xz", "zstd", "iconv", "dd"}, c.Name)
}
