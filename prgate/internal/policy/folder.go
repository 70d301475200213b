package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/prgate/internal/pattern"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// MayObjectIn reports whether any rule could refuse, or ask about, the folder rel or a path
// below it. It looks at no file, so it leaves out a control that lies deeper in a folder of
// any name, such as rel/app/.mcp.json.
func (p *Project) MayObjectIn(rel string) bool {
	if rel == "." {
		return true
	}
	// No rule contains this name. If it is allowed at two depths, then any name is.
	const anyName = "\uFFFC"
	for _, name := range []string{rel + "/" + anyName, rel + strings.Repeat("/"+anyName, 4)} {
		if p.DecideName(name).Decision != plugin.Allow {
			return true
		}
	}
	folder, below := pattern.NewPath(rel, p.fold), p.fold.Apply(rel)+"/"
	enters := func(r rule) bool { return r.pattern.Match(folder) || r.pattern.Enters(folder, false) }
	inside := func(pl place) bool {
		return slices.ContainsFunc(pl.names, func(name string) bool { return strings.HasPrefix(name+"/", below) })
	}
	holdsControl := func(c controlRule) bool {
		return strings.Contains(c.name, "/") && strings.HasPrefix(c.name, path.Base(below)+"/")
	}
	return slices.ContainsFunc(p.judge.controls, holdsControl) || slices.ContainsFunc(p.places().controls, inside) ||
		slices.ContainsFunc(p.judge.inline.deny, enters) || slices.ContainsFunc(p.file.deny, enters) ||
		slices.ContainsFunc(p.places().ledger, inside) || slices.ContainsFunc(p.places().gated, inside)
}

// Examples returns, for each deny rule and protected place, a name that it is likely to cover.
// A wildcard stands in the name as itself.
func (p *Project) Examples() (names []string) {
	for _, r := range slices.Concat(p.judge.inline.deny, p.file.deny) {
		names = append(names, path.Clean(strings.TrimSpace(r.pattern.String())))
	}
	for _, pl := range slices.Concat(p.places().ledger, p.places().gated) {
		names = append(names, pl.names...)
	}
	for _, c := range p.judge.controls {
		names = append(names, c.name)
	}
	return names
}
