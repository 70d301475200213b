package judge

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/shared/toolcall"
	"github.com/dshplugins/dsh-plugins/shared/toolcall/shell"
)

// A target is a guarded file, or the registry's folder, under one of its spellings.
type target struct {
	path     string
	names    []string
	registry bool
}

func (t *target) base() string { return filepath.Base(t.path) }

func (t *target) label(dir string) string {
	if rel, ok := toolcall.Within(dir, t.path); ok {
		return rel
	}
	return t.path
}

// guarded lists the targets; one that is a link is listed by both ends.
func (q *inquiry) guarded() []*target {
	if q.targets != nil {
		return q.targets
	}
	add := func(t target) {
		t.path = filepath.Clean(t.path)
		q.targets = append(q.targets, &t)
		if end := q.real(t.path); end != t.path {
			q.targets = append(q.targets, &target{end, t.names, t.registry})
		}
	}
	for _, f := range q.Files {
		add(target{path: f.Path, names: f.Names})
	}
	if q.Registry != "" {
		add(target{path: q.Registry, registry: true})
	}
	return q.targets
}

// stat returns nil for what does not exist.
func (q *inquiry) stat(path string) fs.FileInfo {
	info, ok := q.stats[path]
	if !ok {
		info, _ = os.Stat(path)
		q.stats[path] = info
	}
	return info
}

func (q *inquiry) isDir(path string) bool {
	info := q.stat(path)
	return info != nil && info.IsDir()
}

// same compares by identity, which covers links, hard links and letter case wherever the filesystem folds it.
func (q *inquiry) same(a, b string) bool {
	return a == b || q.stat(a) != nil && q.stat(b) != nil && os.SameFile(q.stat(a), q.stat(b))
}

// real resolves the links in a clean absolute path, which need not exist.
func (q *inquiry) real(path string) string {
	dir := filepath.Dir(path)
	if end, ok := q.reals[path]; ok {
		return end
	}
	if dir == path {
		return path
	}
	end := filepath.Join(q.real(dir), filepath.Base(path))
	info, err := os.Lstat(path)
	if err != nil || info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) == 0 {
		q.stats[path] = info
	} else if located, err := toolcall.Locate(dir, path); err == nil {
		end = located.Real
	}
	q.reals[path] = end
	return end
}

const maxPath = 4096

// spellings returns where text may lead from dir: programs differ on ".." after a link.
func spellings(dir, text string) []string {
	rooted := filepath.IsAbs(text) || strings.HasPrefix(text, "/")
	if text == "" || len(text) > maxPath || strings.ContainsAny(text, "\x00\n"+shell.Hole) || dir == "" && !rooted {
		return nil
	}
	if rest, ok := strings.CutPrefix(text, "/proc/self/cwd/"); ok && dir != "" {
		text, rooted = "./"+rest, false
	}
	paths := []string{filepath.Join(dir, text)}
	if rooted {
		paths[0] = filepath.Clean(text)
	}
	if strings.Contains(text, "..") {
		if located, err := toolcall.Locate(dir, text); err == nil {
			paths = append(paths, located.Also...)
		}
	}
	return paths
}

// identify returns the target that text names from dir, or nil.
func (q *inquiry) identify(dir, text string) *target {
	for _, path := range spellings(dir, text) {
		end := q.real(path)
		for _, t := range q.guarded() {
			if end == t.path || q.same(path, t.path) {
				return t
			}
			// The registry's folder is as deep in any spelling of a real path.
			if n := len(t.path); t.registry && len(end) > n && end[n] == filepath.Separator &&
				strings.EqualFold(end[:n], t.path) && q.same(end[:n], t.path) {
				return t
			}
		}
	}
	return nil
}

// A held target lies in a folder, at rel (with slashes).
type held struct {
	*target
	rel string
}

// inside returns the existing targets below the folder that text names.
func (q *inquiry) inside(dir, text string) (found []held) {
	for _, folder := range spellings(dir, text) {
		if !q.isDir(folder) {
			continue
		}
		for _, t := range q.guarded() {
			for at := t.path; q.stat(t.path) != nil && at != filepath.Dir(at); {
				if at = filepath.Dir(at); !q.same(at, folder) {
					continue
				}
				rel, _ := toolcall.Within(at, t.path)
				if t.registry {
					rel += "/registry.json"
				}
				found = append(found, held{t, rel})
				break
			}
		}
	}
	return found
}

// file judges u on the file that w names.
func (q *inquiry) file(u use, w shell.Word) {
	if t := q.identify(u.dir, w.Text); t != nil {
		q.refuse(u, t, "")
		return
	}
	if u.act == name || w.Known() && (u.dir != "" || filepath.IsAbs(w.Text)) {
		return
	}
	if !w.Known() {
		for _, l := range q.listedBy(w.From) {
			if !l.folder && strings.HasSuffix(w.Text, shell.Hole) {
				q.refuse(u, l.target, fmt.Sprintf("Leave it out of the list, as with `! -name %s` for find.", l.base()))
			}
		}
	}
	if temporary(w) || q.scratch && w.Known() {
		return
	}
	for _, t := range q.guarded() {
		if t.resembles(w) {
			q.ask(fmt.Sprintf("Allow %s to use a path that may be %s, which holds secrets?", u.who, t.label(u.dir)),
				fmt.Sprintf("%s is given a path that may be %s, which holds secrets. Spell the path out. %s", u.who, t.label(u.dir), toUse))
		}
	}
}

func temporary(w shell.Word) bool {
	return slices.ContainsFunc(w.From, func(c *shell.Command) bool { return c.Name == "mktemp" }) ||
		slices.ContainsFunc(w.Vars, func(v shell.Var) bool { return strings.Contains(v.Name, "TMP") || strings.Contains(v.Name, "TEMP") })
}

// resembles reports whether w, whose folder is unknown, spells out t's own name and could be t.
func (t *target) resembles(w shell.Word) bool {
	full, own := filepath.ToSlash(t.path), "/"+t.base()
	if t.registry {
		full, own = full+"/registry.json", own+"/registry.json"
	}
	text := strings.TrimRight(w.Text, shell.Hole)
	if strings.ContainsAny(text, " \n") || strings.Contains(text, ":/") || !strings.HasSuffix("/"+text, own) {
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

// tree judges u on w and, if it is a folder, on each target in it that reaches
// accepts (nil accepts all). A "%s" in the hint becomes the file's name.
func (q *inquiry) tree(u use, w shell.Word, reaches func(held) bool, hint string) {
	q.file(u, w)
	for _, h := range q.inside(u.dir, w.Text) {
		if reaches == nil || reaches(h) {
			q.refuse(u, h.target, strings.ReplaceAll(hint, "%s", h.base()))
		}
	}
	if w.Text == shell.Hole || strings.HasSuffix(w.Text, "/"+shell.Hole) {
		for _, l := range q.listedBy(w.From) {
			if l.folder && (reaches == nil || reaches(held{l.target, l.base()})) {
				q.refuse(u, l.target, "Leave its folder out of the list.")
			}
		}
	}
}
