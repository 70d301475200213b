package vault

import (
	"maps"
	"slices"
	"sync"

	"github.com/dshplugins/dsh-plugins/secrets/internal/discover"
	"github.com/dshplugins/dsh-plugins/secrets/internal/keeper"
	"github.com/dshplugins/dsh-plugins/secrets/internal/redact"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

// A View is what is protected for a conversation in one project, at one moment.
type View struct {
	Root        string // empty if there is no project
	Partial     bool   // the project was too large to search whole
	Files       []File // of the project, of the home folder, and all that the person added or excluded
	Environment File

	vault     *Vault
	homeFiles []string
	keepers   keeper.Keepers
}

// View brings the search of dir's project up to date, and returns what is protected.
// dir is absolute, or empty for no project. It takes no file lock and writes only to
// the cache. Its one error is a damaged registry: values may then be unknown, so the
// caller must withhold what it meant to redact.
func (v *Vault) View(dir string) (*View, error) {
	return v.view(dir, (*discover.Tree).Update)
}

// Glance is a cheaper [Vault.View] for judging a call. It may miss a new file deep in a large project;
// [View.At] and [View.Under] find that file when a call reaches it.
func (v *Vault) Glance(dir string) (*View, error) {
	return v.view(dir, func(t *discover.Tree) discover.Found { return t.Glance(dir) })
}

func (v *Vault) view(dir string, search func(*discover.Tree) discover.Found) (*View, error) {
	var found discover.Found
	if dir != "" {
		found = search(v.tree(v.Root(dir))) // unlocked, so that a large project holds up no other
	}
	w, err := v.viewOf(found)
	if err == nil {
		w.keepers = v.tellKeepers(w.Files...)
	}
	return w, err
}

func (v *Vault) viewOf(found discover.Found) (*View, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	home := v.searchHome()
	w := &View{Root: found.Root, Partial: found.Partial, vault: v, homeFiles: home.all}
	if err := v.readRegistry(); err != nil {
		return nil, err
	}
	w.Environment = v.examineEnvironment()

	decided, inherited := slices.Collect(maps.Keys(v.decisions.added)), map[string]*addition{}
	for _, path := range decided {
		if stamp, _ := discover.StampOf(path); w.Root == "" || stamp.Kind != discover.Nothing {
			continue
		}
		for _, moved := range v.movedCopies(found, path, v.decisions.added[path]) {
			inherited[moved] = v.decisions.added[path]
		}
	}
	for subject := range v.decisions.excluded {
		decided = append(decided, subject.Path)
	}
	slices.Sort(decided)
	seen := map[string]bool{"": true}
	for _, path := range slices.Concat(found.Paths, slices.Sorted(maps.Keys(inherited)), home.present, decided) {
		if seen[path] {
			continue
		}
		if f := w.markForeign(v.examine(path, inherited[path])); f.listed() {
			w.Files, seen[path], seen[f.real] = append(w.Files, f), true, true
		}
	}
	return w, nil
}

func (w *View) markForeign(f File) File {
	f.Foreign = !within(w.Root, f.Path)
	return f
}

func within(root, path string) bool {
	_, ok := toolcall.Within(root, path)
	return ok && root != ""
}

// At examines the file at a real path, wherever it lies, and reports whether it is protected.
func (w *View) At(path string) (File, bool) {
	if !discover.Candidate(path) {
		return File{}, false
	}
	if stamp, _ := discover.StampOf(path); !discover.HasSecrets(path, stamp) {
		return File{}, false
	}
	files := w.examine([]string{path})
	if len(files) == 0 {
		return File{}, false
	}
	return files[0], true
}

// Under returns the protected files that are found below a real folder, wherever it
// lies, and false if it was too large to search whole.
func (w *View) Under(folder string) ([]File, bool) {
	if within(w.Root, folder) {
		if found := w.vault.tree(w.Root).Update(); !found.Partial {
			return w.examine(slices.DeleteFunc(slices.Clone(found.Paths), func(path string) bool { return !within(folder, path) })), true
		}
	}
	found := discover.Search(folder)
	return w.examine(found.Paths), !found.Partial
}

// examine returns the protected files among paths. It records in the cache those that the project's search
// does not reach, because another process may redact the output of this call.
func (w *View) examine(paths []string) (files []File) {
	var visited []string
	w.vault.mu.Lock()
	for _, path := range paths {
		if f := w.markForeign(w.vault.examine(path, nil)); f.Protected() {
			if files = append(files, f); f.Foreign || w.Partial {
				visited = append(visited, path)
			}
		}
	}
	w.vault.mu.Unlock()
	if visited != nil {
		w.vault.cache.Visit(visited...)
	}
	return files
}

// Redactor masks every value that the vault has seen, old ones too, and those of
// the other projects that were ever searched.
func (w *View) Redactor() *redact.Redactor {
	v := w.vault
	v.mu.Lock()
	if stamp := v.cache.Stamp(); !v.cacheStamp.Holds(stamp) {
		for _, found := range v.cache.All() {
			for _, path := range found.Paths {
				v.examine(path, nil)
			}
		}
		v.cacheStamp = stamp
	}
	v.mu.Unlock()
	return v.currentRedactor()
}

func (v *Vault) currentRedactor() *redact.Redactor {
	v.mu.Lock()
	if v.redactor == nil {
		secrets := slices.Clip(v.secrets)
		v.redactor = sync.OnceValue(func() *redact.Redactor { return redact.New(secrets) })
	}
	build := v.redactor
	v.mu.Unlock()
	return build()
}
