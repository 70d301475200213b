// Package registry records which variables of which files are managed. It never
// holds a value, or anything computed from one.
package registry

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Version is the format that is written. Version 1 is that of the JavaScript
// plugin, whose fingerprints of values are dropped by the first write.
const Version = 2

const fileName = "registry.json"

// An Entry is a managed variable.
type Entry struct {
	Name      string    `json:"name"`
	Path      string    `json:"path"` // absolute, with links resolved
	CreatedAt time.Time `json:"createdAt,omitzero"`
	UpdatedAt time.Time `json:"updatedAt,omitzero"`
}

// A Tombstone is a variable that was managed until At.
type Tombstone struct {
	Name string    `json:"name"`
	Path string    `json:"path"`
	At   time.Time `json:"at"`
}

// A Registry is the content of the file.
type Registry struct {
	Version   int         `json:"version"`
	Entries   []Entry     `json:"entries"`
	Forgotten []Tombstone `json:"forgotten,omitempty"`
}

// File returns the path of the registry in the folder dir.
func File(dir string) string { return filepath.Join(dir, fileName) }

// Read returns the registry in dir, which is empty if there is none. It takes no
// lock and writes nothing.
func Read(dir string) (*Registry, error) {
	data, err := os.ReadFile(File(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return &Registry{Version: Version, Entries: []Entry{}}, nil
	} else if err != nil {
		return nil, fmt.Errorf("read the registry: %w", err)
	}
	r, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("the registry %s %w", File(dir), err)
	}
	return r, nil
}

func parse(data []byte) (*Registry, error) {
	broken := func(cause string) error {
		return fmt.Errorf(`is damaged (%s); mend it, or move it away and run "secrets adopt" in each project`, cause)
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !json.Valid(data) {
		return nil, broken("it is not JSON")
	}
	var r Registry
	var head struct{ Version int }
	if json.Unmarshal(data, &head) == nil && head.Version > Version {
		return nil, fmt.Errorf("has format %d, and this program knows up to %d; upgrade dsh-secrets", head.Version, Version)
	}
	if json.Unmarshal(data, &r) != nil || r.Version < 1 || r.Entries == nil {
		return nil, broken("it needs a version and a list of entries")
	}
	for i, e := range r.Entries {
		if e.Name == "" || !filepath.IsAbs(e.Path) {
			return nil, broken(fmt.Sprintf("entry %d needs a name and an absolute path", i+1))
		}
	}
	return &r, nil
}

// Manage adds a variable, or notes that it was updated.
func (r *Registry) Manage(name, path string, now time.Time) {
	r.dropTombstone(name, path)
	for i, e := range r.Entries {
		if e.Name == name && e.Path == path {
			r.Entries[i].UpdatedAt = now.UTC()
			return
		}
	}
	r.Entries = append(r.Entries, Entry{name, path, now.UTC(), now.UTC()})
}

// Forget replaces a variable's entry with a tombstone.
func (r *Registry) Forget(name, path string, now time.Time) {
	r.Entries = slices.DeleteFunc(r.Entries, func(e Entry) bool { return e.Name == name && e.Path == path })
	r.dropTombstone(name, path)
	r.Forgotten = append(r.Forgotten, Tombstone{name, path, now.UTC()})
}

func (r *Registry) dropTombstone(name, path string) {
	r.Forgotten = slices.DeleteFunc(r.Forgotten, func(t Tombstone) bool { return t.Name == name && t.Path == path })
}
