package policy

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

const ledgerFolder = ".dsh-pr-gate"

// A place is a file or folder that the gate protects without being told to.
type place struct {
	rule, what string
	names      []string    // see [Project.keys]; its own, and that of where its links lead
	info       fs.FileInfo // nil if it does not exist
	shallow    bool        // what lies below it is not covered
}

type builtInPlaces struct {
	ledger, gated []place // never writable; writable with approval
	controls      []place // writable with approval too; see [control]
}

func (p *Project) ledgerPlaces() []place {
	ledger := p.judge.settings.Ledger
	if ledger == "" {
		return nil
	}
	places := []place{p.place(ledger, ByLedger, "the gate's ledger (the ledgerPath key of the dsh-pr-gate config)")}
	if folder := filepath.Dir(ledger); filepath.Base(folder) == ledgerFolder {
		own := p.place(folder, ByLedger, "the folder of the gate's ledger")
		own.shallow = true
		places = append(places, own, p.place(filepath.Join(folder, ".gitignore"), ByLedger, "the file that keeps the gate's ledger out of git"))
	}
	return places
}

// place resolves name, which is relative to the root or absolute.
func (p *Project) place(name, rule, what string) place {
	found := place{rule: rule, what: what}
	name = filepath.Clean(name)
	if filepath.IsLocal(name) {
		// Most places do not exist or have no links, and one or two calls of Lstat show that.
		found.names = []string{p.fold.Apply(filepath.ToSlash(name))}
		var info fs.FileInfo
		for _, prefix := range prefixes(name) {
			if info, _ = os.Lstat(filepath.Join(p.realRoot, prefix)); info == nil || isLink(info) {
				break
			}
		}
		if info == nil || !isLink(info) {
			found.info = info
			return found
		}
	}
	if t, err := p.locate(p.root, name); err == nil { // what cannot be resolved cannot be written either
		found.names, found.info = p.keys(t), t.info
	}
	return found
}

// keys returns a target's names in a form fit for comparing: folded, with slashes,
// and absolute only when outside the project.
func (p *Project) keys(t target) []string {
	keys := slices.Concat(t.insideNames, t.outside)
	if !t.spelledInside {
		keys = append(keys, t.Spelled)
	}
	for i, key := range keys {
		keys[i] = p.fold.Apply(filepath.ToSlash(key))
	}
	return keys
}

// find returns the first of places that holds t, by name or as the same file, or nil.
func (p *Project) find(places []place, t target) *place {
	keys := p.keys(t)
	for i, candidate := range places {
		if t.info != nil && candidate.info != nil && os.SameFile(t.info, candidate.info) ||
			slices.ContainsFunc(keys, candidate.holds) {
			return &places[i]
		}
	}
	return nil
}

func (pl place) holds(key string) bool {
	return slices.ContainsFunc(pl.names, func(name string) bool {
		rest, ok := strings.CutPrefix(key, name)
		return ok && (rest == "" || rest[0] == '/' && !pl.shallow)
	})
}

// movesRoot reports whether t would put a .git on the way up from p.start, which would
// give later calls from dir another root, and so another policy.
func (p *Project) movesRoot(t target) bool {
	for _, abs := range append([]string{t.Real}, t.Also...) {
		for _, prefix := range prefixes(abs) {
			if p.fold.Apply(filepath.Base(prefix)) != ".git" {
				continue
			}
			holder := filepath.Dir(prefix)
			from, err := toolcall.Locate(p.start, ".")
			_, isAbove := toolcall.Within(p.fold.Apply(holder), p.fold.Apply(from.Real))
			_, startsInside := p.relative(from.Real)
			if rel, _ := p.relative(holder); err == nil && isAbove && startsInside && rel != "." {
				return true
			}
		}
	}
	return false
}
