package vault

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/dshplugins/dsh-plugins/secrets/internal/discover"
	"github.com/dshplugins/dsh-plugins/secrets/internal/keeper"
	"github.com/dshplugins/dsh-plugins/secrets/internal/redact"
)

func (v *Vault) keepersDir() string { return filepath.Join(v.dir, "live") }

// Keep makes this process remember old values for the agent's hooks. The vault must serve nothing else.
func (v *Vault) Keep() (*keeper.Keeper, error) { return keeper.Start(v.keepersDir(), v.recall) }

// recall is a [keeper.Memory].
func (v *Vault) recall(paths []string) (map[string]discover.Stamp, []redact.Secret) {
	v.mu.Lock()
	defer v.mu.Unlock()
	_ = v.readRegistry() // if it is damaged, the hooks refuse every call
	for _, path := range slices.AppendSeq(paths, maps.Keys(v.sources)) {
		v.examine(path, nil)
	}
	stamps, current := map[string]discover.Stamp{}, map[redact.Secret]bool{}
	for path, s := range v.sources {
		stamps[path] = s.stamp
		for _, e := range s.entries {
			for _, value := range e.values {
				current[redact.Secret{Name: e.Name, Value: value}] = true
			}
		}
	}
	return stamps, slices.DeleteFunc(slices.Clone(v.secrets), func(s redact.Secret) bool { return current[s] })
}

// tellKeepers has the keepers read files while those still hold their values.
func (v *Vault) tellKeepers(files ...File) keeper.Keepers {
	if !v.agent.HookProcesses {
		return nil
	}
	var paths []string
	for _, f := range files {
		if len(f.Held()) > 0 {
			paths = append(paths, f.Path)
		}
	}
	return keeper.Tell(v.keepersDir(), paths)
}

// Spans returns the places to mask in text: those that [View.Redactor] finds, and those of the old values
// that a keeper remembers.
func (w *View) Spans(text string) []redact.Span {
	spans := w.Redactor().Spans(text)
	if old := w.keepers.Spans(text); len(old) > 0 {
		return redact.Join(append(spans, old...))
	}
	return spans
}
