package policy

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

func TestWhatRunsCodeNeedsApproval(t *testing.T) {
	w := newWorld(t)
	p := w.judge(Settings{}).Project(w.root)
	for want, paths := range map[plugin.Decision]string{
		plugin.Ask: `.git/hooks/pre-commit .git/config .git/modules/a/b/hooks/pre-push .git/modules/a/config .husky/pre-commit .githooks/pre-push
			.pre-commit-config.yaml lefthook.yml .lefthook-local.toml .config/lefthook.yaml .lefthook/pre-push/test.sh .overcommit.yml
			hooks/pre-commit scripts/git-hooks/pre-push .hooks/commit-msg
			.gitlab-ci.yml .gitlab/ci/test.yml .circleci/config.yml Jenkinsfile azure-pipelines.yml .buildkite/hooks/pre-command .forgejo/workflows/a.yml
			.github/actions/setup/action.yml .claude/settings.json .claude/settings.local.json .claude/hooks/stop.sh web/.claude/settings.json
			.codex/config.toml .codex/hooks.json .codex/rules/default.rules .mcp.json .cursor/mcp.json .cursor/hooks.json
			.vscode/mcp.json .vscode/tasks.json .vscode/settings.json .gemini/settings.json .dsh/profiles/web/cordis.patch.yml
			../home/.claude/settings.json ../home/.gitconfig ../home/.dsh/profiles/web/cordis.patch.yml ../main/.git/hooks/pre-commit`,
		plugin.Allow: `.claude/commands/a.md .claude/rules/a.md .claude/skills/a/settings.json CLAUDE.md .codex/prompts/a.md .codex/rules/a.md
			.cursor/rules/a.mdc .dsh/rules/a.md .dsh/commands/a.md .vscode/extensions.json .husky/_/h src/hooks/use.ts config
			.venv/bin/pre-commit docs/hooks/pre-commit.md docs/lefthook.md .pre-commit-hooks.yaml
			vendor/a/.travis.yml examples/Jenkinsfile Jenkinsfile.md .gitlab/issue_templates/bug.md
			.git/config.lock .git/index.lock .github/ISSUE_TEMPLATE/bug.yml ../tmp/scratch/.git/config`,
	} {
		for path := range strings.FieldsSeq(paths) {
			if r := p.Decide(w.root, path); r.Decision != want {
				t.Errorf("%s: got %s (%s), want %s", path, r.Decision, r.Why, want)
			}
		}
	}
}

func TestControlsUnderOtherNames(t *testing.T) {
	w := newWorld(t, ".git/hooks -> ../tools/hooks", ".claude -> agents", "agents/")
	j := w.judge(Settings{})
	j.home, j.agentSettings = filepath.Join(w.top, "tmp", "me"), []string{filepath.Join(w.top, "tmp", "dsh", "profiles")}
	w.expect(j, ".", map[string]string{
		"tools/hooks/pre-commit": "ask .git/hooks/**", "agents/settings.json": "ask .claude/settings.json", "agents/rules/a.md": "allow",
		"$/tmp/dsh/profiles/web/cordis.patch.yml": "ask .dsh/profiles/**", "$/tmp/me/.claude.json": "ask .claude.json",
	})
	w.add("../linked/.git = gitdir: ../repo/.git/worktrees/linked")
	w.expect(j, "../linked", map[string]string{".git": "ask .git"})
}

func TestABroadAllowPatternApprovesNoControl(t *testing.T) {
	w := newWorld(t)
	w.expect(w.judge(Settings{Allow: []string{"**/*.json", ".vscode/"}}), ".", map[string]string{
		".mcp.json": "ask .mcp.json", ".vscode/tasks.json": "allow",
	})
}

func TestApproveOnePath(t *testing.T) {
	w := newWorld(t, ".github/workflows/link.yml -> release.yml")
	j := w.judge(Settings{Approve: []string{".github/workflows/{ci,link}.yml", "go.mod", "key.pem", testLedger}, Deny: []string{"*.pem"}})
	w.expect(j, ".", map[string]string{
		".github/workflows/ci.yml": "allow", "src/a.go": "allow", "key.pem": "deny *.pem", testLedger: "deny (ledger)",
		".github/workflows/release.yml": "ask .github/workflows/**", ".github/workflows/link.yml": "ask .github/workflows/**",
	})
	w.add(onePolicy("allow: [src/]"))
	w.expect(j, ".", map[string]string{".github/workflows/ci.yml": "allow", "go.mod": "allow", "go.sum": "deny (allowlist)"})
	w.contains(strings.Join(w.judge(Settings{Approve: []string{"**"}}).Project(w.root).Warnings(), "\n"), "approve key", "without approval")
}

func TestDenyReadsAsGitignore(t *testing.T) {
	w := newWorld(t, onePolicy(`allow: ["*.md", a/, docs], deny: ["*.pem", keys, certs/]`))
	w.expect(w.judge(Settings{}), ".", map[string]string{
		"a/b/key.pem": "deny *.pem", "a/keys/id": "deny keys", "keys/id": "deny keys",
		"README.md": "allow", "b/README.md": "deny (allowlist)", "docs/a": "deny (allowlist)",
	})
	p := w.judge(Settings{}).Project(w.root)
	for folder, want := range map[string]bool{"keys": true, "a/keys": true, "a/certs": true, "node_modules": false} {
		if p.DeniesIn(folder) != want {
			t.Errorf("DeniesIn(%s): want %v", folder, want)
		}
	}
}

func TestAccentsMatchHoweverTheyAreSpelled(t *testing.T) {
	w := newWorld(t, onePolicy("allow: [re\u0301sume\u0301/], deny: [cle\u0301s, priv\u00e9]"))
	w.expect(w.judge(Settings{}), ".", map[string]string{
		"r\u00e9sum\u00e9/a": "allow", "cl\u00e9s/a": "deny cle\u0301s", "prive\u0301/a": "deny priv\u00e9",
	})
}

func TestPathDepthHasALimit(t *testing.T) {
	w := newWorld(t)
	p, deepest := w.judge(Settings{}).Project(w.root), strings.Repeat("a/", maxDepth-1)+"a"
	if r := p.Decide(w.root, deepest); r.Decision != plugin.Allow {
		t.Errorf("at the limit: %s", r.Why)
	}
	for _, r := range []Ruling{p.Decide(w.root, deepest+"/a"), p.DecideName(deepest + "/a"), p.DecideEntry(w.root, w.root+strings.Repeat("/a", 1e6))} {
		w.contains(string(r.Decision)+r.MatchedBy+r.Why, "deny(bad path)", "256")
	}
}
