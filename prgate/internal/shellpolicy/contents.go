package shellpolicy

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/prgate/internal/git"
	"github.com/dshplugins/dsh-plugins/prgate/internal/policy"
	"github.com/dshplugins/dsh-plugins/prgate/internal/writes"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

// The limits for one folder.
const (
	maxListed = 1000 // the most files listed as refused, and the most as needing approval
	// After this many entries, asking git whether the rest is ignored costs less than reading it.
	quickEntries = 2000
	maxAllowed   = 200 // the most allowed files that are listed, so that the ledger records them
)

// A folder holds the state of judging the files below one folder that a command writes.
type folder struct {
	*judge
	top                     Target
	name                    string
	refused, asked, allowed int
	ignored                 map[string]bool // nil until git was asked; a folder's name ends in a slash
}

// contents judges the files in t's folder. It reports whether their rulings replace the folder's own.
func (j *judge) contents(t Target) bool {
	name, inside := j.project.Name(t.Ruling)
	if _, above := toolcall.Within(t.Write.Path, j.project.Root()); !inside && above && t.Write.Op == writes.Remove {
		name = "."
	} else if !inside {
		return false
	}
	f := &folder{judge: j, top: t, name: name}
	if t.Write.Extent != writes.All {
		f.fromStatus()
		return true
	}
	// An ignored folder is not entered, but the ledger may be in one.
	if ledger, ok := toolcall.Within(j.project.Root(), j.ledger); ok && t.Write.From == "" && (name == "." || strings.HasPrefix(ledger, name+"/")) {
		if _, err := os.Lstat(j.ledger); err == nil {
			f.add(j.project.DecideName(ledger))
		}
	}
	return f.walk()
}

func (f *folder) add(r policy.Ruling) {
	switch r.Decision {
	case plugin.Deny:
		f.refused++
	case plugin.Ask:
		if f.asked++; f.asked > maxListed {
			f.noteLimit("over 1,000 of its files need approval")
			return
		}
	case plugin.Allow:
		if f.allowed++; !f.listsAllowed() {
			return
		}
	}
	if f.refused >= maxListed {
		f.noteLimit("over 1,000 of its files are refused") // the listed ones may all be excused later, and would then hide the rest
	}
	f.targets = append(f.targets, Target{Ruling: r, Write: f.top.Write, Inside: true})
}

func (f *folder) listsAllowed() bool {
	return f.allowed <= maxAllowed && (f.top.Write.Op != writes.Remove || f.top.Write.Extent != writes.All)
}

func (f *folder) walk() (filled bool) {
	visited, removes := 0, f.top.Write.Op == writes.Remove
	from := cmp.Or(f.top.Write.From, filepath.Join(f.project.Root(), f.name))
	_ = fs.WalkDir(os.DirFS(from), ".", func(below string, d fs.DirEntry, err error) error {
		if visited++; f.refused >= maxListed || f.ctx.Err() != nil {
			return fs.SkipAll
		} else if err != nil {
			return nil
		}
		name := path.Join(f.name, below)
		gitsOwn := strings.HasPrefix(name, ".git/") && !strings.HasPrefix(f.name, ".git/") && writes.IsGitsOwn(name)
		switch {
		case !d.IsDir() && gitsOwn:
			return nil
		case !d.IsDir():
		case gitsOwn, removes && f.ignored[name+"/"] && !f.project.DeniesIn(name), visited > writes.ReadAll && !f.project.MayObjectIn(name):
			return fs.SkipDir
		case removes && name != ".git" && path.Base(name) == ".git": // a nested repository is removed, and its hooks do not guard this project
			return fs.SkipDir
		case visited > writes.MaxRead:
			f.noteLimit("it changes a folder of over 600,000 files")
			return fs.SkipAll
		default:
			return nil
		}
		filled = true
		r := f.project.DecideName(name)
		if r.Decision != plugin.Allow || removes && visited > quickEntries {
			switch holder := f.outermostIgnored(name); {
			case removes && strings.HasSuffix(holder, "/") && !f.project.DeniesIn(strings.TrimSuffix(holder, "/")):
				if strings.HasPrefix(f.name+"/", holder) {
					return fs.SkipAll
				}
				return fs.SkipDir
			case holder != "" && r.Decision != plugin.Allow:
				r = f.project.Exempt().DecideName(name)
			}
		}
		f.add(r)
		return nil
	})
	return filled
}

// outermostIgnored returns the outermost path that git ignores among name and the folders above it, or ""
// if git ignores none. A folder ends in a slash.
func (f *folder) outermostIgnored(name string) (holder string) {
	if f.ignored == nil {
		f.ignored = map[string]bool{}
		if repo := (git.Repo{Root: f.project.Root()}); repo.Exists() {
			// If git fails, nothing counts as ignored.
			if whole, _ := repo.Ignored(f.ctx, []string{f.name + "/"}); whole[f.name+"/"] && f.name != "." {
				f.ignored = whole
			} else if f.top.Write.From == "" {
				status, _ := repo.Status(f.ctx, f.name)
				for _, name := range status.Ignored {
					f.ignored[name] = true
				}
			}
		}
	}
	if f.ignored[name] {
		holder = name
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if f.ignored[dir+"/"] {
			holder = dir + "/"
		}
	}
	return holder
}

// fromStatus judges the files that git restore or git clean would pick, which only git knows.
func (f *folder) fromStatus() {
	w := f.top.Write
	repo := git.Repo{Root: f.project.Root()}
	if !repo.Exists() {
		return
	}
	status, err := repo.Status(f.ctx, f.name)
	var entered map[string]bool
	if err == nil && w.Shallow {
		entered, err = repo.TrackedFolders(f.ctx, f.name)
		entered[f.name] = true
	}
	if err != nil && f.project.MayObjectIn(f.name) {
		f.noteLimit("git could not say which files it changes (" + err.Error() + ")")
	}
	spared := func(name string) bool {
		return f.refused >= maxListed || w.Shallow && !entered[path.Dir(name)] || slices.ContainsFunc(w.Except, func(pattern string) bool {
			pattern = strings.Trim(pattern, "/")
			return strings.HasPrefix(name+"/", pattern+"/") || slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
				ok, _ := path.Match(pattern, part)
				return ok
			})
		})
	}
	for _, name := range slices.Sorted(maps.Keys(status.Dirty)) {
		if w.Extent != writes.Ignored && status.Dirty[name].Tracked == (w.Extent == writes.Modified) && !spared(name) {
			f.add(f.project.DecideName(name))
		}
	}
	if w.Extent != writes.Ignored && w.Extent != writes.UntrackedOrIgnored {
		return
	}
	ledger, _ := toolcall.Within(f.project.Root(), f.ledger)
	for _, name := range status.Ignored {
		switch dir, isFolder := strings.CutSuffix(name, "/"); {
		case spared(dir), isFolder && w.Shallow:
		case isFolder && strings.HasPrefix(ledger, name):
			f.add(f.project.DecideName(ledger))
		case isFolder && f.project.DeniesIn(dir):
			inner := f.top
			inner.Write.Extent = writes.All
			(&folder{judge: f.judge, top: inner, name: dir, ignored: map[string]bool{name: true}}).walk()
		default:
			f.add(f.project.Exempt().DecideName(dir))
		}
	}
}
