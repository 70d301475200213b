package policy

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/prgate/internal/pattern"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

// The values of [Ruling.MatchedBy] that callers act on.
const (
	ByAllowList = "(allowlist)"
	ByLedger    = "(ledger)"
	ByRoot      = "(project root)"
)

const byBadPath = "(bad path)"

// A Ruling is the decision on one path.
type Ruling struct {
	Path     string // as spelled, but clean: root-relative with slashes, or absolute if outside
	Real     string // the absolute file that the write reaches; empty for "(bad path)"
	Decision plugin.Decision
	// MatchedBy is empty on Allow. Otherwise it is the pattern as written, or one of
	// "(allowlist)", "(ledger)", "(outside)", "(policy error)", "(bad path)" and "(project root)".
	MatchedBy string
	Why       string // a clause that stands alone, giving the rule and where it lives; empty on Allow
	Outside   bool   // Real is outside the project
}

// Waived returns the ruling with its objection dropped.
func (r Ruling) Waived() Ruling {
	r.Decision, r.MatchedBy, r.Why = plugin.Allow, "", ""
	return r
}

// Decide judges a write to path, which if relative starts at the absolute folder dir.
// Every name that the path has in the project, spelled or resolved, must pass.
func (p *Project) Decide(dir, path string) Ruling {
	if isTooDeep(path) {
		return tooDeep(path)
	}
	t, err := p.locate(dir, path)
	if err != nil {
		return Ruling{Path: path, Decision: plugin.Deny, MatchedBy: byBadPath, Why: err.Error()}
	}
	return p.decide(dir, path, t)
}

// maxDepth bounds the names in a path, since resolving one costs the square of their number.
const maxDepth = 256

func isTooDeep(path string) bool { return strings.Count(filepath.ToSlash(path), "/") >= maxDepth }

func tooDeep(path string) Ruling {
	shown := strings.ToValidUTF8(path[:100], "") + "…"
	return Ruling{Path: shown, Decision: plugin.Deny, MatchedBy: byBadPath, Why: fmt.Sprintf("it is more than %d names deep, the limit for a path", maxDepth)}
}

// DecideEntry is Decide for an absolute path that is removed or replaced, so that
// a link there is not followed.
func (p *Project) DecideEntry(dir, path string) Ruling {
	if info, err := os.Lstat(path); err != nil || !isLink(info) {
		return p.Decide(dir, path)
	}
	parent, name := filepath.Split(path)
	found, err := toolcall.Locate(dir, parent)
	if err != nil {
		return p.Decide(dir, path)
	}
	return p.decide(dir, path, p.target(toolcall.Path{Spelled: filepath.Join(found.Spelled, name), Real: filepath.Join(found.Real, name)}))
}

// DecideName judges a path as git names it, from the root and free of links. It looks at no file.
func (p *Project) DecideName(rel string) Ruling {
	if isTooDeep(rel) {
		r := tooDeep(rel)
		r.Path = rel // callers look the file up by it
		return r
	}
	abs := filepath.Join(p.realRoot, rel)
	return p.decide(p.root, rel, target{Path: toolcall.Path{Spelled: abs, Real: abs}, insideNames: []string{rel}, spelledInside: true})
}

// Exempt returns the policy for paths in the project that need not be on an allow list.
func (p *Project) Exempt() *Project {
	exempt := *p
	exempt.exempt = true
	return &exempt
}

// MayAllowIn reports whether the allow lists leave room for any file below the folder rel.
func (p *Project) MayAllowIn(rel string) bool {
	folder := pattern.NewPath(rel, pattern.Normalized)
	enters := func(l list) bool {
		return len(l) == 0 || slices.ContainsFunc(l, func(r rule) bool { return r.pattern.Enters(folder, false) })
	}
	return enters(p.judge.inline.allow) && enters(p.file.allow)
}

// DeniesIn reports whether a deny rule names the folder rel, or something below it.
func (p *Project) DeniesIn(rel string) bool {
	fold := max(p.fold, pattern.Normalized)
	folder, anyFile := pattern.NewPath(rel, fold), pattern.NewPath(rel+"/", fold) // only "*" matches an empty name
	return slices.ContainsFunc(slices.Concat(p.judge.inline.deny, p.file.deny), func(r rule) bool {
		return r.pattern.Match(anyFile) || r.pattern.Enters(folder, true)
	})
}

func (p *Project) decide(dir, path string, t target) Ruling {
	r := Ruling{Path: t.Spelled, Real: t.Real, Decision: plugin.Deny, Outside: slices.Contains(t.outside, t.Real)}
	if t.spelledInside {
		r.Path = t.insideNames[0]
	}
	if r.MatchedBy, r.Why = p.refusal(dir, path, t); r.MatchedBy != "" {
		return r
	}
	r.Decision = plugin.Allow
	if r.MatchedBy, r.Why = p.approval(dir, path, t); r.MatchedBy != "" {
		r.Decision = plugin.Ask
	}
	return r
}

func (p *Project) refusal(dir, path string, t target) (matchedBy, why string) {
	if found := p.find(p.places().ledger, t); found != nil {
		return found.rule, "it is " + found.what + ", which is never writable"
	}
	if p.err != nil && (t.spelledInside || len(t.insideNames) > 0 || !p.isScratch(dir, path, t)) {
		return "(policy error)", "no write is allowed until the policy is mended: " + p.err.Error()
	}
	for _, deny := range []list{p.judge.inline.deny, p.file.deny} {
		for _, rel := range t.insideNames {
			if found := deny.match(rel, p.fold); found != nil {
				text := found.pattern.String()
				return text, fmt.Sprintf("%s matches the deny rule %s in %s", t.subject(rel), quote(text), found.where)
			}
		}
	}
	if len(t.outside) > 0 && t.spelledInside {
		return "(outside)", fmt.Sprintf("a link takes it out of the project, to %q", t.outside[0])
	}
	for _, allow := range []list{p.judge.inline.allow, p.file.allow} {
		if len(allow) == 0 || p.exempt && len(t.outside) == 0 || p.approves(t) {
			continue
		}
		if len(t.outside) > 0 && !p.isScratch(dir, path, t) {
			return "(outside)", fmt.Sprintf("it is outside the project, and the allow list in %s permits only %s", allow[0].where, allow)
		}
		// Letter case must match. On a file system that ignores case, that refuses too much and never too little.
		for _, rel := range t.insideNames {
			if allow.match(rel, pattern.Exact) == nil {
				return ByAllowList, fmt.Sprintf("%s is not on the allow list in %s, which permits only %s", t.subject(rel), allow[0].where, allow)
			}
		}
	}
	return "", ""
}

// subject opens a clause about one of the target's names.
func (t target) subject(rel string) string {
	if t.spelledInside && rel == t.insideNames[0] {
		return "it"
	}
	return fmt.Sprintf("it leads to %q, and that", rel)
}
