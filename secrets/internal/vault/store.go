package vault

import (
	"context"
	"os"
	"time"

	"github.com/dshplugins/dsh-plugins/secrets/internal/detect"
	"github.com/dshplugins/dsh-plugins/secrets/internal/discover"
	"github.com/dshplugins/dsh-plugins/secrets/internal/dotenv"
	"github.com/dshplugins/dsh-plugins/secrets/internal/registry"
)

// Stored is the outcome of [Vault.Store].
type Stored struct {
	Path      string   `json:"path"`
	Names     []string `json:"names"`
	Added     int      `json:"added"`
	Updated   int      `json:"updated"`
	Unchanged int      `json:"unchanged"`
	Kept      []string `json:"kept"` // left blank, so they keep the value they had
	// Misread lists, by name, the dotenv loaders that would not read the value exactly.
	Misread map[string][]string `json:"misread,omitempty"`
}

// Store writes the values of names to t, all or none, and protects them. A name with
// a blank value must already have one in the file.
func (v *Vault) Store(ctx context.Context, t Target, names []string, values map[string]string) (Stored, error) {
	if err := CheckNames(names); err != nil {
		return Stored{}, err
	}
	var result Stored
	edit := func(f *dotenv.File) error {
		result = Stored{Path: t.path, Names: names, Kept: []string{}, Misread: map[string][]string{}}
		for _, name := range names {
			if err := result.set(f, name, values[name]); err != nil {
				return err
			}
		}
		return nil
	}
	err := v.change(ctx, t.path, func(book *registry.Locked) error {
		// Try the edit in memory first, so that nothing is registered if a value is refused.
		f, err := readOrEmpty(t.path)
		if err != nil {
			return err
		}
		if err := edit(f); err != nil {
			return err
		}
		// Ignore and register the file first, so that it never holds a value unprotected.
		if err := keepOutOfGit(ctx, t.path); err != nil {
			return err
		}
		book.Add(t.path, names, registry.Treatment{}, time.Now())
		if err := book.Save(); err != nil {
			return err
		}
		if err := dotenv.Update(t.path, edit); err != nil {
			return err
		}
		return os.Chmod(t.path, 0o600) // an unchanged file was not rewritten
	})
	if err != nil {
		return Stored{}, err
	}
	return result, nil
}

func (s *Stored) set(f *dotenv.File, name, value string) error {
	if value == "" {
		if old, _ := f.Lookup(name); detect.Placeholder(old) {
			return refuse(ErrInvalidValue, "%s needs a value, since the file has none for it", name)
		}
		s.Kept = append(s.Kept, name)
		return nil
	}
	if err := CheckValue(name, value); err != nil {
		return err
	}
	if loaders := dotenv.Misreaders(value); len(loaders) > 0 {
		s.Misread[name] = loaders
	}
	switch change, err := f.Set(name, value); {
	case err != nil:
		return refuse(ErrInvalidFile, "%v", err)
	case change == dotenv.Added:
		s.Added++
	case change == dotenv.Updated:
		s.Updated++
	default:
		s.Unchanged++
	}
	return nil
}

// change runs do under the registry's lock, which also orders our writes to dotenv files.
// It looks at the file at path before and after, so that its old and new values stay
// redacted. A failure to look is left for the next view to report.
func (v *Vault) change(ctx context.Context, path string, do func(*registry.Locked) error) error {
	book, err := registry.Lock(ctx, v.dir)
	if err != nil {
		return err
	}
	defer book.Close()
	before, _ := v.fileAt(path)
	v.tellKeepers(before)
	err = do(book)
	_, _ = v.fileAt(path)
	return err
}

func readOrEmpty(path string) (*dotenv.File, error) {
	f, err := dotenv.Read(path)
	if discover.Absent(err) {
		return new(dotenv.File), nil
	}
	return f, err
}
