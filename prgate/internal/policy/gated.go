package policy

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/prgate/internal/pattern"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

// A control is a kind of file that makes a tool run code or switches a guard off, so a change to it needs
// approval. An agent's rules, commands and skills do not count.
type control struct {
	what  string
	names []string // patterns, which apply in every folder
}

func controls() []control {
	return []control{
		{"a git hook", []string{".git/hooks/**", ".git/modules/**/hooks/*", ".husky/*", ".githooks/**"}}, // husky makes .husky/_/ anew at each install
		// A folder of the project's own, which core.hooksPath names or from which hooks are copied.
		{"a git hook", []string{"*hooks/{pre,post}-{commit,push,rebase,merge,merge-commit,checkout,rewrite}", "*hooks/{,prepare-}commit-msg"}},
		{"a list of git hooks to run", []string{
			".pre-commit-config.{yaml,yml}", "{,.}lefthook{,-local}.{yml,yaml,toml,json,jsonc}", ".lefthook{,-local}/*/*", ".overcommit.yml",
		}},
		{"git's config, which can name programs to run", []string{
			".git/config", ".git/config.worktree", ".git/modules/**/config", ".git/worktrees/*/config.worktree", ".gitconfig", ".config/git/config",
		}},
		{"an action that CI runs", []string{".github/actions/**"}},
		{"a coding agent's settings", []string{
			".claude/settings.json", ".claude/settings.local.json", ".claude/settings*.json", ".claude.json",
			".codex/config.toml", ".codex/*.{toml,json,env}", ".codex/rules/*.rules", ".codex/agents/*.toml",
			".cursor/*.json", ".gemini/settings.json", ".windsurf/*.json", "opencode.json", "opencode.jsonc",
			".dsh/*.{json,yaml,yml}", ".dsh/profiles/**", ".dsh/plugins/**",
		}},
		{"a coding agent's hook", []string{".claude/hooks/**", ".codex/hooks/**", ".cursor/hooks/**", ".gemini/hooks/**", ".github/hooks/**", ".opencode/plugin*/**"}},
		{"a list of MCP servers, which an agent starts", []string{".mcp.json", ".vscode/mcp.json"}},
		{"editor settings that can run programs or approve an agent's tools", []string{".vscode/settings.json", ".vscode/tasks.json"}},
	}
}

// A controlRule is one name of a control, compiled.
type controlRule struct {
	name, what string
	pattern    *pattern.Pattern
}

func compileControls() ([]controlRule, error) {
	var compiled []controlRule
	for _, c := range controls() {
		for _, name := range c.names {
			p, err := pattern.Compile("**/" + name)
			if err != nil {
				return nil, fmt.Errorf("the built-in rule %q %w", name, err)
			}
			compiled = append(compiled, controlRule{name, c.what, p})
		}
	}
	return compiled, nil
}

// otherPipelines are where CI services other than GitHub's look for what to run, from the root.
var otherPipelines = []string{
	".gitlab-ci.yml", ".gitlab/ci/**", ".circleci/**", "Jenkinsfile", "azure-pipelines.yml", "azure-pipelines.yaml", ".azure-pipelines.yml", ".azure-pipelines/**",
	"bitbucket-pipelines.yml", ".buildkite/**", ".travis.yml", "appveyor.yml", ".appveyor.yml", ".drone.yml", ".cirrus.yml",
	".woodpecker.yml", ".woodpecker.yaml", ".woodpecker/**", ".gitea/workflows/**", ".forgejo/workflows/**",
	".semaphore/**", ".teamcity/**", "cloudbuild.yaml", "buildspec.yml",
}

// pipelinePlaces returns [otherPipelines] by their names alone, since to look each up would slow every write.
func (p *Project) pipelinePlaces() []place {
	places := make([]place, len(otherPipelines))
	for i, rule := range otherPipelines {
		places[i] = place{rule: rule, what: "a CI pipeline", names: []string{p.fold.Apply(strings.TrimSuffix(rule, "/**"))}}
	}
	return places
}

// gatedPlaces returns the files that decide who reviews a change and by which rules: workflows, code owners
// and the policy file.
func (p *Project) gatedPlaces() []place {
	places := []place{p.place(".github/workflows", ".github/workflows/**", "a CI workflow")}
	for _, name := range []string{"CODEOWNERS", ".github/CODEOWNERS", "docs/CODEOWNERS"} {
		places = append(places, p.place(name, name, "the list of code owners"))
	}
	for _, name := range []string{standardName, hiddenName, p.judge.settings.File} {
		if name != "" {
			places = append(places, p.place(name, name, "the gate's policy file"))
		}
	}
	return append(places, p.pipelinePlaces()...)
}

// controlPlaces returns the controls that a pattern alone would miss: those in the
// root that are links or have a second name, and the running agent's settings wherever they are.
func (p *Project) controlPlaces() []place {
	var places []place
	present := map[string]bool{}
	for _, c := range p.judge.controls {
		name := strings.TrimSuffix(c.name, "/**")
		if strings.ContainsAny(name, "*{") {
			continue
		}
		top, _, _ := strings.Cut(name, "/")
		if _, known := present[top]; !known {
			present[top] = p.has(top)
		}
		if present[top] {
			places = append(places, p.place(name, c.name, c.what))
		}
	}
	for _, path := range p.judge.agentSettings {
		places = append(places, p.place(path, p.judge.ruleFor(path), "a coding agent's settings"))
	}
	if link := p.place(".git", ".git", "the link to this work tree's git folder"); link.info != nil && link.info.Mode().Type() != fs.ModeDir {
		places = append(places, link)
	}
	return places
}

// ruleFor returns the rule to show for a folder of agent settings: the built-in rule that ends in the same
// name, or else the folder itself.
func (j *Judge) ruleFor(folder string) string {
	if i := slices.IndexFunc(j.controls, func(c controlRule) bool { return strings.HasSuffix(c.name, "/"+filepath.Base(folder)+"/**") }); i >= 0 {
		return j.controls[i].name
	}
	return folder
}

// approval returns the rule under which a path needs approval, or "". It is called only for a path that no
// rule refuses.
func (p *Project) approval(dir, path string, t target) (matchedBy, why string) {
	if p.movesRoot(t) {
		return ByRoot, "a .git there would change the project's root, and with it the policy"
	}
	if p.approves(t) {
		return "", ""
	}
	// A path that passed the config's allow list is one that the person chose to allow.
	chosen := len(p.judge.inline.allow) > 0 && len(t.outside) == 0 && !p.exempt
	var found *place
	if !chosen {
		found = p.find(p.places().gated, t)
	}
	if found == nil && (!chosen || !p.allowsByName(t)) {
		found = p.control(dir, path, t)
	}
	if found == nil {
		return "", ""
	}
	return found.rule, fmt.Sprintf("it is %s, under prgate's built-in rule %s", found.what, quote(found.rule))
}

// approves reports whether the config's approve key covers every name of t.
func (p *Project) approves(t target) bool {
	return len(p.judge.approved) > 0 && len(t.outside) == 0 && p.judge.approved.coversAll(t.insideNames)
}

// allowsByName reports whether the config allows t by patterns that start with a name. A broad pattern such
// as "**/*.json" does not count, because its author probably did not mean .mcp.json.
func (p *Project) allowsByName(t target) bool {
	return slices.DeleteFunc(slices.Clone(p.judge.inline.allow), rule.isBroad).coversAll(t.insideNames)
}

// control returns the control that t is, or nil. Outside the project, a temporary file is none.
func (p *Project) control(dir, path string, t target) *place {
	if found := p.find(p.places().controls, t); found != nil {
		return found
	}
	names := t.insideNames
	if len(t.outside) > 0 {
		_, inHome := toolcall.Within(p.judge.home, t.Spelled)
		if inHome || !p.isScratch(dir, path, t) {
			names = p.keys(t)
		}
	}
	for _, name := range names {
		// Packages ship their authors' settings, which no tool reads there.
		if folders := "/" + name; strings.Contains(folders, "/node_modules/") || strings.Contains(folders, "/site-packages/") {
			continue
		}
		prepared := pattern.NewPath(strings.TrimPrefix(name, "/"), p.fold)
		for _, c := range p.judge.controls {
			if c.pattern.Match(prepared) {
				return &place{rule: c.name, what: c.what}
			}
		}
	}
	return nil
}
