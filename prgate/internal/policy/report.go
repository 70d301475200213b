package policy

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/prgate/internal/pattern"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// Summary says what is in force, one fact a line.
func (p *Project) Summary() []string {
	lines := []string{"project root: " + p.root}
	switch {
	case p.err != nil:
		return append(lines, "every write is denied, because the policy cannot be used")
	case p.file.name == "":
		lines = append(lines, "policy file: none")
	case len(p.file.applied) == 0:
		lines = append(lines, "policy file: "+p.file.name)
	default:
		lines = append(lines, fmt.Sprintf("policy file: %s (policies %s)", p.file.name, quoteSome(p.file.applied)))
	}
	describe := func(label string, l list) {
		if len(l) > 0 {
			lines = append(lines, label+": "+l.String())
		}
	}
	describe("denied by the config", p.judge.inline.deny)
	describe("denied by the file", p.file.deny)
	describe("the config allows only", p.judge.inline.allow)
	describe("the file allows only", p.file.allow)
	describe("approved by the config", p.judge.approved)
	gated := "git's hooks and config, CI actions, and agents' settings, hooks and MCP servers"
	if len(p.judge.inline.allow) == 0 {
		var rules []string
		for _, place := range p.places().gated {
			if !slices.Contains(rules, place.rule) && !slices.Contains(otherPipelines, place.rule) {
				rules = append(rules, place.rule)
			}
		}
		gated = quoteSome(rules) + ", other CI services' pipelines, " + gated
	}
	lines = append(lines, "needs approval, unless denied: "+gated)
	for _, name := range slices.Sorted(maps.Keys(p.file.levels)) {
		lines = append(lines, fmt.Sprintf("level of %s: %s", name, p.file.levels[name]))
	}
	describe("not scanned", p.file.unscanned)
	if len(p.file.authors) > 0 {
		lines = append(lines, "in CI, the file's allow list does not bind: "+quoteSome(p.file.authors))
	}
	if len(p.places().ledger) > 0 {
		lines = append(lines, "never writable: "+p.judge.settings.Ledger)
	}
	if p.fold == pattern.Caseless {
		lines = append(lines, "deny rules ignore letter case, as this file system does")
	}
	return lines
}

// Warnings lists what is valid but may not do what its author meant.
func (p *Project) Warnings() []string {
	if p.err != nil {
		return nil
	}
	warnings := p.fileWarnings()
	for _, r := range slices.Concat(p.judge.inline.deny, p.file.deny) {
		warnings = p.ruleWarning(warnings, r, true)
	}
	for _, r := range slices.Concat(p.judge.inline.allow, p.file.allow, p.judge.approved) {
		warnings = p.ruleWarning(warnings, r, false)
	}
	for _, path := range []string{".github/workflows/ci.yml", "CODEOWNERS", standardName} {
		r := slices.Concat(p.judge.approved, p.judge.inline.allow).match(path, pattern.Exact)
		if r != nil && r.isBroad() && p.Decide(p.root, path).Decision == plugin.Allow {
			warnings = append(warnings, fmt.Sprintf("%s in %s lets %s be written without approval; deny it, or narrow the pattern", quote(r.pattern.String()), r.where, path))
		}
	}
	return warnings
}

func (p *Project) fileWarnings() []string {
	var warnings []string
	warn := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	file, settings := p.file, p.judge.settings
	switch {
	case file.name == "" && settings.File != "":
		warn("policyFile names %s, which this project does not have, so only the config's rules apply", settings.File)
	case file.name == "" && len(settings.Policies) > 0:
		warn("policies is set, but this project has no policy file to pick from")
	case file.name != "" && len(file.applied) == 0:
		warn("%s holds no policies", file.name)
	case file.denyOnly:
		warn("%s holds several policies (%s) and none is picked, so only their deny lists apply; set policies in the config", file.name, quoteSome(file.applied))
	case len(file.applied) > 1 && len(file.allow) > 0 && len(settings.Policies) == 0:
		warn("the policies in %s (%s) are united, so one's allow list binds them all; set policies in the config to pick", file.name, quoteSome(file.applied))
	}
	for _, name := range []string{standardName, hiddenName} {
		if inUse := p.find([]place{p.place(name, "", "")}, p.fileTarget()); inUse == nil && p.has(name) {
			warn("%s is not read; the policyFile key of the config chooses the file, and by default %s comes first", name, standardName)
		}
	}
	for _, name := range slices.Concat(p.misnamed("."), p.misnamed(".github")) {
		if p.find([]place{p.place(name, "", "")}, p.fileTarget()) == nil {
			warn("%s is not read; the policy file is %s in the project's root, unless the policyFile key of the config names another", quote(name), standardName)
		}
	}
	for _, line := range file.ignored {
		warn("%s:%d: this top-level key is unknown, and ignored", file.name, line)
	}
	return warnings
}

// fileTarget returns the policy file in use. If there is none, the target matches no place.
func (p *Project) fileTarget() target {
	t, _ := p.locate(p.root, p.file.name) // it was resolved once already, unless there is none
	return t
}

func (p *Project) ruleWarning(warnings []string, r rule, denies bool) []string {
	text := strings.TrimSpace(r.pattern.String())
	info, err := os.Stat(filepath.Join(p.realRoot, text))
	words := strings.Fields(text)
	var advice string
	switch {
	case strings.HasPrefix(text, filepath.ToSlash(p.root)+"/"):
		advice = "is read from the project root; leave the root's own path out"
	case !denies && err == nil && info.IsDir() && !strings.HasSuffix(text, "/"):
		advice = "names a folder but not what is in it; write " + quote(text+"/")
	case err != nil && len(words) > 1 && !slices.ContainsFunc(words, func(word string) bool { return !p.has(word) }):
		advice = "is read as one name with a space in it; give each file its own entry"
	default:
		return warnings
	}
	return append(warnings, fmt.Sprintf("%s in %s %s", quote(text), r.where, advice))
}
