package vault

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/dshplugins/dsh-plugins/secrets/internal/dotenv"
	"github.com/dshplugins/dsh-plugins/secrets/internal/redact"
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
}

// Store writes the values of names to t, all or none, and manages them. A name with
// a blank value must already have one in the file.
func (v *Vault) Store(ctx context.Context, t Target, names []string, values map[string]string) (Stored, error) {
	if err := CheckNames(names); err != nil {
		return Stored{}, err
	}
	var result Stored
	edit := func(f *dotenv.File) error {
		result = Stored{Path: t.path, Names: names, Kept: []string{}}
		for _, name := range names {
			if err := result.set(f, name, values[name]); err != nil {
				return err
			}
		}
		return nil
	}
	err := v.change(ctx, func(book *registry.Locked) error {
		// A rehearsal, so that a refused value registers nothing.
		f, err := readOrEmpty(t.path)
		if err != nil {
			return err
		}
		if err := edit(f); err != nil {
			return err
		}
		// Guards learn of the file before a value is in it.
		if err := v.manage(ctx, book, t, names); err != nil {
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
		if old, _ := f.Lookup(name); old == "" {
			return refuse(ErrInvalidValue, "%s needs a value, since the file has none for it", name)
		}
		s.Kept = append(s.Kept, name)
		return nil
	}
	if err := CheckValue(name, value); err != nil {
		return err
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

// change runs do under the registry's lock, which also orders our writes to dotenv
// files. It looks at the values before and after, so that both stay redacted. A
// failure to look is left for the next View to report: do may be what mends it.
func (v *Vault) change(ctx context.Context, do func(*registry.Locked) error) error {
	book, err := registry.Lock(ctx, v.dir)
	if err != nil {
		return err
	}
	defer book.Close()
	_, _ = v.View()
	err = do(book)
	_, _ = v.View()
	return err
}

func (v *Vault) manage(ctx context.Context, book *registry.Locked, t Target, names []string) error {
	if err := keepOutOfGit(ctx, t.path); err != nil {
		return err
	}
	for _, name := range names {
		book.Manage(name, t.path, v.now())
	}
	return book.Save()
}

// Adopted is the outcome of [Vault.Adopt].
type Adopted struct {
	Path  string   `json:"path"`
	Names []string `json:"names"`
	Left  []string `json:"left"` // the file's variables that stay unmanaged
}

// Adopt manages values that t already holds: those of names or, with none, those
// that look secret. The file's content stays as it is, and its mode becomes 0600.
func (v *Vault) Adopt(ctx context.Context, t Target, names []string) (Adopted, error) {
	if err := checkSpelling(names...); err != nil {
		return Adopted{}, err
	}
	f, err := dotenv.Read(t.path)
	if absent(err) {
		return Adopted{}, refuse(ErrInvalidFile, "there is no file %s", t.path)
	} else if err != nil {
		return Adopted{}, err
	}
	for _, name := range names {
		if _, ok := f.Lookup(name); !ok {
			return Adopted{}, refuse(ErrInvalidNames, `%s does not set %s; add it with "secrets set"`, t.path, name)
		}
	}
	result := Adopted{Path: t.path, Names: []string{}, Left: []string{}}
	err = v.change(ctx, func(book *registry.Locked) error {
		secret := looksSecret(f)
		for _, a := range f.Current() {
			managed := slices.ContainsFunc(book.Entries, func(e registry.Entry) bool { return e.Name == a.Name && sameFile(e.Path, t.path) })
			if slices.Contains(names, a.Name) || len(names) == 0 && (managed || secret[a.Name]) {
				result.Names = append(result.Names, a.Name)
			} else if !managed && !strayText(a) {
				result.Left = append(result.Left, a.Name)
			}
		}
		if len(result.Names) == 0 {
			return nil
		}
		if err := v.manage(ctx, book, t, result.Names); err != nil {
			return err
		}
		return os.Chmod(t.path, 0o600)
	})
	return result, err
}

// looksSecret tells by name which variables of f seem to be credentials. It passes
// over what would be blanked throughout every log: a switch, a word such as
// "postgres", and a password that is also the name of the user or the project.
func looksSecret(f *dotenv.File) map[string]bool {
	secret, names := map[string]bool{}, map[string]bool{}
	for _, a := range f.Current() {
		names[a.Value] = names[a.Value] || redact.IsName(a.Name, a.Value)
	}
	for _, a := range f.Current() {
		secret[a.Name] = !names[a.Value] && !strayText(a) && !isReference(a.Value) &&
			!redact.Common(a.Value) && !redact.TooShort(a.Value) && redact.LooksSecret(a.Name, a.Value)
	}
	return secret
}

// Forget stops managing name in the file at path and, with fromFile, deletes it
// there. A resident vault goes on guarding and redacting it.
func (v *Vault) Forget(ctx context.Context, path, name string, fromFile bool) error {
	return v.change(ctx, func(book *registry.Locked) error {
		found := false
		for _, e := range slices.Clone(book.Entries) {
			if e.Name == name && sameFile(e.Path, path) {
				book.Forget(name, e.Path, v.now())
				found = true
			}
		}
		if !found {
			return refuse(ErrNotManaged, "no variable of that name is managed in %s", path)
		}
		if info, err := os.Stat(path); fromFile && !absent(err) && (err != nil || !info.IsDir()) {
			if err := dotenv.Update(path, remove(name, new(bool))); err != nil {
				return fmt.Errorf("%s is still managed: %w", name, err)
			}
		}
		return book.Save()
	})
}

func remove(name string, found *bool) func(*dotenv.File) error {
	return func(f *dotenv.File) (err error) {
		*found, err = f.Remove(name)
		return err
	}
}

// An Item is a managed variable and its state.
type Item struct {
	registry.Entry
	Missing  bool   `json:"missing"`           // the file is gone, or gives it no value
	TooShort bool   `json:"tooShort"`          // so it is not redacted
	Common   bool   `json:"common"`            // so harmless text is redacted too
	Problem  string `json:"problem,omitempty"` // why the file cannot be read
}

// List returns the managed variables, oldest first.
func (v *Vault) List() ([]Item, error) {
	book, err := registry.Read(v.dir)
	if err != nil {
		return nil, err
	}
	items := []Item{}
	for _, e := range book.Entries {
		item := Item{Entry: e}
		if f, err := readOrEmpty(e.Path); err != nil {
			item.Problem = err.Error()
		} else if value, _ := f.Lookup(e.Name); value == "" {
			item.Missing = true
		} else {
			item.TooShort, item.Common = redact.TooShort(value), redact.Common(value)
		}
		items = append(items, item)
	}
	return items, nil
}
