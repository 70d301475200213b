package judge

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/shared/toolcall/shell"
)

// file judges u on the file that w names.
func (q *inquiry) file(u use, w shell.Word) {
	if t := q.identify(u, w.Text); t != nil {
		q.refuse(u, t, "")
		return
	}
	if u.act == name {
		return
	}
	q.refuseCopiedValue(u, w)
	for _, l := range q.listedIn(u, w) {
		q.refuse(u, l.target, fmt.Sprintf("Leave it out of the list, as with `! -name %s` for find.", l.base()))
	}
	q.askIfMayMatch(u, w, false)
}

// listedIn returns the files that w may name because another command listed them.
func (q *inquiry) listedIn(u use, w shell.Word) []listed {
	if !strings.HasSuffix(w.Text, shell.Hole) {
		return nil
	}
	return slices.DeleteFunc(q.listedBy(u, w.From), func(l listed) bool { return l.folder })
}

// askIfMayMatch asks the person if w is only partly known and may name a target. With deep, it also asks if
// w may name a folder that holds one.
func (q *inquiry) askIfMayMatch(u use, w shell.Word, deep bool) {
	if w.Known() && (u.dir != "" || filepath.IsAbs(w.Text)) || isTemporary(w) || q.inTempDir && w.Known() {
		return
	}
	why, fits := "Spell the path out.", func(t *target) bool { return !t.Foreign && t.resembles(w) }
	if w.Cut || q.dirCut && u.dir == "" {
		why = "The command is too large to follow whole; split it into smaller ones."
		fits = q.truncatedMatcher(u, w, deep)
	}
	for _, t := range q.guarded() {
		if !u.isHarmlessTo(t) && fits(t) {
			q.ask(fmt.Sprintf("Allow %s to use a path that may be %s, which holds secrets?", u.who, t.label(u.dir)),
				fmt.Sprintf("%s is given a path that may be %s, which holds secrets. %s", u.who, t.label(u.dir), why))
			return
		}
	}
}

// truncatedMatcher is for a word that the parser shortened at one of its limits. It returns a test of
// whether the word could name a target or, with deep, a folder above one.
func (q *inquiry) truncatedMatcher(u use, w shell.Word, deep bool) func(*target) bool {
	whole := shell.Word{Text: path.Clean(w.Text)}
	switch {
	case filepath.IsAbs(w.Text):
	case u.dir == "":
		whole.Text = path.Join(shell.Hole, w.Text)
	default:
		whole.Text = path.Join(filepath.ToSlash(u.dir), w.Text)
	}
	if folder, _, _ := strings.Cut(whole.Text, shell.Hole); strings.Contains(folder, "/") {
		q.targetsUnder(u, path.Dir(folder))
	}
	return func(t *target) bool {
		for at := filepath.ToSlash(t.Path); len(at) > len(path.Dir(at)); at = path.Dir(at) {
			if whole.Fits(at) || strings.HasPrefix(w.Text, shell.Hole) && w.Fits(at) && !t.Foreign && !t.registry {
				return true
			}
			if !deep {
				break
			}
		}
		return false
	}
}

func isTemporary(w shell.Word) bool {
	return slices.ContainsFunc(w.From, func(c *shell.Command) bool { return c.Name == "mktemp" }) ||
		slices.ContainsFunc(w.Vars, func(v shell.Var) bool { return strings.Contains(v.Name, "TMP") || strings.Contains(v.Name, "TEMP") })
}

// resembles reports whether w, whose folder is unknown, spells out t's own name and could be t.
func (t *target) resembles(w shell.Word) bool {
	full, own := filepath.ToSlash(t.Path), "/"+t.base()
	if t.registry {
		full, own = full+"/registry.json", own+"/registry.json"
	}
	text := strings.TrimRight(w.Text, shell.Hole)
	if !strings.HasSuffix("/"+text, own) || strings.ContainsAny(text, " \n") || strings.Contains(text, ":/") {
		return false
	}
	if first := w.Parts()[0]; filepath.IsAbs(first) && !strings.HasPrefix(full, first) {
		return false
	}
	parts := strings.Split(text, shell.Hole)
	tail := parts[len(parts)-1]
	if i := strings.LastIndex(tail, "./"); i >= 0 {
		tail = tail[i+1:]
	}
	return strings.HasSuffix(full, tail)
}

// tree judges u on w. If w is a folder, it also judges each target in it for which reaches is true, or
// every target if reaches is nil. See [inquiry.refuseAll] for the hint.
func (q *inquiry) tree(u use, w shell.Word, reaches func(held) bool, hint string) {
	q.file(u, w)
	q.askIfMayMatch(u, w, true)
	q.refuseAll(u, q.reached(u, w.Text, func(h held) bool { return !u.isHarmlessTo(h.target) && (reaches == nil || reaches(h)) }), hint)
	if w.Text == shell.Hole || strings.HasSuffix(w.Text, "/"+shell.Hole) {
		for _, l := range q.listedBy(u, w.From) {
			if l.folder && (reaches == nil || reaches(held{l.target, l.base()})) {
				q.refuse(u, l.target, "Leave its folder out of the list.")
			}
		}
	}
}

// refuseAll denies u on the files of a folder. The part of the hint in backquotes that has
// a "%s" is repeated with each file's name, so that one retry is enough.
func (q *inquiry) refuseAll(u use, all []held, hint string) {
	parts := strings.Split(hint, "`")
	if i := slices.IndexFunc(parts, func(part string) bool { return strings.Contains(part, "%s") }); i >= 0 {
		var flags []string
		for _, h := range all {
			if flag := strings.ReplaceAll(parts[i], "%s", h.base()); len(flags) < 20 && !slices.Contains(flags, flag) {
				flags = append(flags, flag)
			}
		}
		parts[i] = strings.Join(flags, " ")
	}
	for _, h := range all {
		q.refuse(u, h.target, strings.Join(parts, "`"))
	}
}
