// Package discover finds the files below a folder that hold secrets, and keeps
// that list current without searching again.
//
// A [Tree] remembers a [Stamp] for each folder and each file worth opening. To catch
// up it compares those, and reads only what differs. A [Cache] keeps the stamps on
// disk for the next process. A long-running process lets the kernel report changes
// instead, where it can. Nothing here keeps a value, or anything computed from one.
package discover

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dshplugins/dsh-plugins/secrets/internal/detect"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

const (
	// Comparing this many stamps takes a fraction of a millisecond. A tree is watched once its sweeps add up to more.
	minWatched = 200
	// The kernel does not report what another machine writes to a shared folder, so stamps are compared this often anyway.
	sweepInterval = 10 * time.Second
)

// Found is the result of a search.
type Found struct {
	Root    string   `json:"root"`
	Paths   []string `json:"paths"`             // absolute; a path may be a link
	Plain   []string `json:"plain,omitempty"`   // files such as .env in which no secret was seen
	Partial bool     `json:"partial,omitempty"` // a limit ended the search
}

func (f Found) equal(other Found) bool {
	return f.Partial == other.Partial && slices.Equal(f.Paths, other.Paths) && slices.Equal(f.Plain, other.Plain)
}

// A Tree is the search of one folder. It is safe for concurrent use.
type Tree struct {
	maxDepth, maxItems int
	cache              *Cache

	mu       sync.Mutex
	top      *folder // nil until the first search
	found    Found
	items    int
	compared int // stamps, in all sweeps
	swept    time.Time
	watch    *watcher
	watched  bool // a watcher is running, or cannot be had
}

// Search searches a real, absolute folder once.
func Search(root string) Found {
	return (&Tree{maxDepth: MaxDepth, maxItems: MaxItems, found: Found{Root: root}}).Update()
}

// Project returns the tree of a project's real, absolute root. Of the home folder
// and the top of a disk only the files that lie right there are examined.
func Project(root, home string, cache *Cache) *Tree {
	t := &Tree{maxDepth: MaxDepth, maxItems: MaxItems, cache: cache, found: Found{Root: root}}
	if root == home || root == filepath.Dir(root) {
		t.maxDepth = 0
	}
	return t
}

// Update returns the files that hold secrets now.
func (t *Tree) Update() Found {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.update()
}

// Glance calls [Tree.Update] if that is very cheap or the tree has never been searched. Otherwise it
// returns the last result, plus the credential files that are now in the absolute folder dir or the root.
func (t *Tree) Glance(dir string) Found {
	t.mu.Lock()
	defer t.mu.Unlock()
	found, known := t.found, t.top != nil
	if !known {
		found, known = t.cache.found(t.found.Root)
	}
	if !known || t.top != nil && (t.items < minWatched || t.watch != nil) {
		return t.update()
	}
	if located, err := toolcall.Locate(dir, dir); err == nil {
		dir = located.Real
	}
	found.Paths = slices.Clone(found.Paths)
	for _, folder := range slices.Compact([]string{found.Root, dir}) {
		entries, _ := os.ReadDir(folder) // as in a walk
		for _, entry := range entries {
			if path := join(folder, entry.Name()); detect.ByName(path) && !slices.Contains(found.Paths, path) {
				found.Paths = append(found.Paths, path)
			}
		}
	}
	return found
}

// Close stops watching the folders.
func (t *Tree) Close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.watch.close()
	t.watch, t.watched = nil, true
}

func (t *Tree) update() Found {
	root, first := t.found.Root, t.top == nil
	changes, trusted := t.watch.changes()
	switch {
	case first:
		t.top = t.cache.load(root)
	case t.watch != nil && !trusted:
		t.watch.close()
		t.watch, t.watched = nil, false
	case !t.watched && t.compared >= minWatched: // never at the first search, which is all that most processes make
		t.watch, t.watched = newWatcher(), true
		t.top.each(root, func(_ *folder, path string) { t.watch.add(path) })
		if _, ok := t.watch.changes(); !ok {
			t.watch.close()
			t.watch = nil
		}
	}
	sweep := !trusted || time.Since(t.swept) > sweepInterval
	if !sweep && len(changes) == 0 {
		return t.found
	}
	changed := t.apply(changes)
	if sweep {
		t.swept = time.Now()
		w := newWalk(t.maxDepth, t.maxItems, t.watch.add)
		w.update(t.top, root, 0, true)
		w.group.Wait()
		changed = changed || w.changed.Load()
	}
	if changed || first {
		before := t.found
		t.collect()
		// Old stamps only cost the next process time, so they are not written at every change.
		if first && changed {
			t.cache.saveStamps(root, t.top)
		}
		if first || !before.equal(t.found) {
			t.cache.saveFound(t.found)
		}
	}
	if sweep {
		t.compared += t.items
	}
	return t.found
}

// A change reports that something changed in a folder. If subfolder is set, that one was made, removed or
// replaced.
type change struct{ folder, subfolder string }

func (t *Tree) apply(changes []change) (changed bool) {
	dirty := map[string]bool{}
	for _, c := range changes {
		dirty[c.folder] = true
		f, _ := t.at(c.folder)
		if f == nil || c.subfolder == "" {
			continue
		}
		if i, ok := f.find(c.subfolder); ok {
			f.Folders[i].each(join(c.folder, c.subfolder), func(_ *folder, path string) { t.watch.remove(path) })
			f.Folders, f.Stamp.Settled = slices.Delete(f.Folders, i, i+1), false
		}
	}
	for path := range dirty {
		if f, depth := t.at(path); f != nil {
			w := newWalk(t.maxDepth, t.maxItems-t.items+len(f.Files)+len(f.Folders), t.watch.add)
			w.update(f, path, depth, false)
			w.group.Wait()
			changed = changed || w.changed.Load()
		}
	}
	return changed
}

// at returns the remembered folder at path, or nil.
func (t *Tree) at(path string) (f *folder, depth int) {
	rel, _ := toolcall.Within(t.found.Root, path)
	if f = t.top; rel == "." {
		return f, 0
	}
	for name := range strings.SplitSeq(rel, "/") {
		i, ok := f.find(name)
		if !ok {
			return nil, 0
		}
		f, depth = f.Folders[i], depth+1
	}
	return f, depth
}

func (t *Tree) collect() {
	t.found, t.items = Found{Root: t.found.Root}, 0
	var names []string // of the folders on the way, so that few files cost a path
	pathOf := func(f file) string { return filepath.Join(t.found.Root, filepath.Join(names...), f.Name) }
	var visit func(*folder)
	visit = func(f *folder) {
		t.items += 1 + len(f.Files)
		t.found.Partial = t.found.Partial || f.Partial
		for _, known := range f.Files {
			if known.Secret {
				t.found.Paths = append(t.found.Paths, pathOf(known))
			} else if detect.ByName(known.Name) {
				t.found.Plain = append(t.found.Plain, pathOf(known))
			}
		}
		for _, sub := range f.Folders {
			names = append(names, sub.Name)
			visit(sub)
			names = names[:len(names)-1]
		}
	}
	visit(t.top)
}
