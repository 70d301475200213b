package vault

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/dshplugins/dsh-plugins/secrets/internal/dotenv"
	"github.com/dshplugins/dsh-plugins/secrets/internal/redact"
	"github.com/dshplugins/dsh-plugins/secrets/internal/registry"
)

// A File is a guarded dotenv file, which may be missing.
type File struct {
	Path  string   // absolute, with links resolved when it was registered
	Names []string // sorted
}

// A View is what is guarded at one moment. It never changes, and [Vault.View]
// returns the same one for as long as it holds.
type View struct {
	Files []File // sorted by path

	secrets  []redact.Secret
	redactor func() *redact.Redactor
}

// Redactor masks every value that the vault has seen, old ones too. It is built on first use.
func (w *View) Redactor() *redact.Redactor { return w.redactor() }

// NamesIn returns the guarded names of the file at path, under any of its spellings.
func (w *View) NamesIn(path string) []string {
	var names []string
	for _, f := range w.Files {
		if sameFile(f.Path, path) {
			names = append(names, f.Names...)
		}
	}
	return names
}

type cachedFile = cached[*dotenv.File]

// View returns the current state, at the price of a stat for each file. It takes no
// file lock and writes nothing. After an error values may be unknown, so the caller
// must withhold what it meant to redact.
func (v *Vault) View() (*View, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	now := v.now()
	fresh, failure := v.registry.refresh(registry.File(v.dir), now, func(bool) (*registry.Registry, error) { return registry.Read(v.dir) })
	if failure != nil {
		return nil, failure
	}
	if fresh {
		v.guard(v.registry.value)
	}
	for path, names := range v.guarded {
		file := v.files[path]
		fresh, err := file.refresh(path, now, func(exists bool) (*dotenv.File, error) {
			if !exists {
				return new(dotenv.File), nil
			}
			return readOrEmpty(path)
		})
		if err != nil {
			failure = errors.Join(failure, fmt.Errorf("cannot read a file with managed secrets: %w; mend or remove it", err))
		} else if fresh {
			v.learn(file.value, names)
		}
	}
	if failure != nil {
		return nil, failure
	}
	if v.view == nil {
		v.view = v.newView()
	}
	return v.view, nil
}

// guard takes the names from r. A resident vault never drops one, whatever happens to the registry.
func (v *Vault) guard(r *registry.Registry) {
	guarded := map[string]map[string]bool{}
	add := func(name, path string) {
		if guarded[path] == nil {
			guarded[path] = map[string]bool{}
		}
		guarded[path][name] = true
	}
	for _, e := range r.Entries {
		add(e.Name, e.Path)
	}
	if !v.hostStart.IsZero() {
		for _, t := range r.Forgotten {
			if !t.At.Before(v.hostStart) {
				add(t.Name, t.Path)
			}
		}
		for path, names := range v.guarded {
			for name := range names {
				add(name, path)
			}
		}
	}
	for path, names := range guarded {
		if !maps.Equal(names, v.guarded[path]) {
			v.files[path], v.view = new(cachedFile), nil
		}
	}
	if len(guarded) != len(v.guarded) {
		v.view = nil
	}
	v.guarded = guarded
}

func (v *Vault) learn(f *dotenv.File, names map[string]bool) {
	for _, a := range f.Assignments() {
		if !names[a.Name] {
			continue
		}
		for _, s := range secretsOf(a) {
			if !v.known[s] {
				v.known[s], v.secrets, v.view = true, append(v.secrets, s), nil
			}
		}
	}
}

// secretsOf returns the readings of a, but for those that would only mask ordinary
// text: a bare ${NAME}, and a common word that is not the value itself.
func secretsOf(a dotenv.Assignment) (secrets []redact.Secret) {
	for _, reading := range a.Readings {
		if !isReference(reading) && (reading == a.Value || !redact.Common(reading)) {
			secrets = append(secrets, redact.Secret{Name: strings.Clone(a.Name), Value: strings.Clone(reading)})
		}
	}
	return secrets
}

func isReference(text string) bool {
	return strings.HasPrefix(text, "${") && strings.HasSuffix(text, "}") && dotenv.ValidName(text[2:len(text)-1])
}

func (v *Vault) newView() *View {
	view := &View{secrets: slices.Clip(v.secrets)}
	view.redactor = sync.OnceValue(func() *redact.Redactor { return redact.New(view.secrets) })
	for _, path := range slices.Sorted(maps.Keys(v.guarded)) {
		view.Files = append(view.Files, File{path, slices.Sorted(maps.Keys(v.guarded[path]))})
	}
	return view
}

func readOrEmpty(path string) (*dotenv.File, error) {
	f, err := dotenv.Read(path)
	if absent(err) {
		return new(dotenv.File), nil
	}
	return f, err
}

const maxOverwritten = 256 << 20

// Overwrites returns the name of a secret whose real value the file at path holds,
// and which text, if written there, would replace with its placeholder; or "". The
// text may be the whole new content or the new part of an edit.
func (w *View) Overwrites(path, text string) (name string, err error) {
	if !strings.Contains(text, redact.PlaceholderPrefix) {
		return "", nil
	}
	switch info, err := os.Stat(path); {
	case absent(err), err == nil && !info.Mode().IsRegular():
		return "", nil
	case err != nil:
		return "", err
	case info.Size() > maxOverwritten:
		return "", fmt.Errorf("%s is over %d MiB, too large to check for secrets that a placeholder would replace", path, maxOverwritten>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	lost := map[string]int{}
	for _, s := range w.Redactor().Spans(string(data)) {
		lost[s.Name]++
	}
	for _, s := range w.Redactor().Spans(text) {
		lost[s.Name]--
	}
	for _, name := range slices.Sorted(maps.Keys(lost)) {
		if lost[name] > 0 && strings.Contains(text, redact.Placeholder(name)) {
			return name, nil
		}
	}
	return "", nil
}
