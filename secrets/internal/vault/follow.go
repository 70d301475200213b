package vault

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/secrets/internal/dotenv"
	"github.com/dshplugins/dsh-plugins/secrets/internal/registry"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

// Follow manages the files of dir's project that seem to have moved there: an
// untracked file at the tail of a managed path whose folder is gone, which has all
// of that path's names. The old entries stay, since their disk may only be unplugged.
func (v *Vault) Follow(ctx context.Context, dir string) error {
	book, err := registry.Read(v.dir)
	if err != nil {
		return err
	}
	lost := map[string][]string{}
	for _, e := range book.Entries {
		if _, err := os.Stat(filepath.Dir(e.Path)); absent(err) {
			lost[e.Path] = append(lost[e.Path], e.Name)
		}
	}
	for path, names := range lost {
		parts := strings.Split(path, string(filepath.Separator))
		for i := 1; i < len(parts); i++ {
			candidate := filepath.Join(toolcall.Root(dir), filepath.Join(parts[i:]...))
			if !holds(candidate, names) {
				continue
			}
			if t, err := v.Target(ctx, dir, candidate); err == nil && !knows(book, t.path) {
				if _, err := v.Adopt(ctx, t, names); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// holds reports whether the file has all the names, and a secret under one of them.
func holds(path string, names []string) bool {
	f, err := dotenv.Read(path)
	if err != nil {
		return false
	}
	secret := looksSecret(f)
	return slices.ContainsFunc(names, func(name string) bool { return secret[name] }) &&
		!slices.ContainsFunc(names, func(name string) bool { _, set := secret[name]; return !set })
}

// knows reports whether the person has decided about a file, either way.
func knows(book *registry.Registry, path string) bool {
	return slices.ContainsFunc(book.Entries, func(e registry.Entry) bool { return e.Path == path }) ||
		slices.ContainsFunc(book.Forgotten, func(t registry.Tombstone) bool { return t.Path == path })
}
