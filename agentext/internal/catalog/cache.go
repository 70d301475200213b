package catalog

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

const (
	maxProjects = 32
	maxAge      = 3 * time.Second // longer than DSH takes to ask for a fresh revision
)

// A Cache keeps the catalogs of the projects used last. It is safe for concurrent
// use, and a slow project delays no other.
//
// A check is one stat of each file and folder that the catalog came from. Only
// if one differs are the folders listed again, and only changed files are read.
type Cache struct {
	finder *Finder
	now    func() time.Time

	mu      sync.Mutex
	entries []*entry // the latest last
}

type entry struct {
	project string
	catalog atomic.Pointer[Catalog]
	suspect atomic.Bool

	mu      sync.Mutex // held during a check
	checked time.Time
}

// NewCache returns an empty cache that tells the time with now.
func NewCache(f *Finder, now func() time.Time) *Cache { return &Cache{finder: f, now: now} }

// Fresh returns the catalog for the absolute folder dir as the disk has it now.
func (c *Cache) Fresh(dir string) *Catalog { return c.get(dir, true) }

// Recent is Fresh without the check, if the last one is under three seconds old,
// nothing has been reported to Touched since, and no rule has come or gone.
func (c *Cache) Recent(dir string) *Catalog { return c.get(dir, false) }

// Touched reports that a file may have been written. It costs little unless the
// file could be a definition.
func (c *Cache) Touched(path toolcall.Path) {
	if !isMarkdown(path.Spelled) && !isMarkdown(path.Real) {
		return
	}
	for _, e := range c.all() {
		if known := e.catalog.Load(); known == nil || inside(known.reach, path.Spelled) || inside(known.reach, path.Real) {
			e.suspect.Store(true)
		}
	}
}

func (c *Cache) get(dir string, check bool) *Catalog {
	e := c.entry(toolcall.Root(dir))
	e.mu.Lock()
	defer e.mu.Unlock()
	known, now := e.catalog.Load(), c.now()
	switch suspect := e.suspect.Swap(false); {
	case known == nil:
		known = c.finder.scan(e.project, nil)
	case !check && !suspect && now.Sub(e.checked) < maxAge && !anyChanged(known.ruleFolders):
		return known
	case anyChanged(known.watched):
		known = c.finder.scan(e.project, known.parsed)
	}
	e.checked = now
	e.catalog.Store(known)
	return known
}

func (c *Cache) entry(project string) *entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := &entry{project: project}
	if i := slices.IndexFunc(c.entries, func(e *entry) bool { return e.project == project }); i >= 0 {
		e = c.entries[i]
		c.entries = slices.Delete(c.entries, i, i+1)
	} else if len(c.entries) == maxProjects {
		c.entries = slices.Delete(c.entries, 0, 1)
	}
	c.entries = append(c.entries, e)
	return e
}

func (c *Cache) all() []*entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.entries)
}
