package learn

import (
	"slices"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/prgate/internal/git"
	"github.com/dshplugins/dsh-plugins/prgate/internal/policy"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// commits returns n commits by one author, each changing the named files.
func commits(n int, author string, names ...string) []git.Logged {
	files := map[string]git.Delta{}
	for _, name := range names {
		files[name] = git.Delta{}
	}
	return slices.Repeat([]git.Logged{{Name: author, Files: files}}, n)
}

// expect drafts a policy for a project that has the files, and checks its decision on each path in want.
func expect(t *testing.T, files []string, history []git.Logged, want map[plugin.Decision][]string) Draft {
	t.Helper()
	judge, err := policy.New(policy.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	root := t.TempDir()
	builtIn := judge.Restore(root, policy.Saved{})
	draft := Policy(Project{
		Files: files, History: history, PolicyFile: "agent-pr-gate.yaml",
		NeedsApproval: func(name string) bool { return builtIn.DecideName(name).Decision == plugin.Ask },
	})
	project := judge.Restore(root, policy.Saved{Name: "agent-pr-gate.yaml", Data: draft.Text()})
	for decision, paths := range want {
		for _, path := range paths {
			if r := project.DecideName(path); r.Decision != decision {
				t.Errorf("%s: got %s (%s), want %s", path, r.Decision, r.Why, decision)
			}
		}
	}
	return draft
}

func TestALongHistory(t *testing.T) {
	files := strings.Fields(`app.js README.md LICENSE Dockerfile pyproject.toml src/a.py old/a.py infra/a.tf migrations/1.sql vendor/a.go
		test/a.pem .github/workflows/ci.yml .github/FUNDING.yml .mcp.json`)
	draft := expect(t, files, slices.Concat(
		commits(400, "a", "src/a.py"), commits(2, "a", "pyproject.toml", "infra/a.tf", "gone/a"), commits(1, "a", "LICENSE"),
		commits(10, "a", "migrations/1.sql", "vendor/a.go", "test/a.pem"),
		commits(50, "renovate[bot]", "Dockerfile"), commits(5, "copilot-swe-agent[bot]", "src/a.py"),
	), map[plugin.Decision][]string{
		plugin.Allow: strings.Fields("app.js routes.js NEWS.md src/b/c.py pyproject.toml uv.lock migrations/2.sql vendor/b.go test/b.pem"),
		plugin.Ask:   strings.Fields(".github/workflows/new.yml .mcp.json agent-pr-gate.yaml"),
		plugin.Deny:  strings.Fields("LICENSE Dockerfile old/a.py infra/a.tf gone/a new/a .github/FUNDING.yml src/a.key yarn.lock"),
	})
	if !slices.Equal(draft.Authors, []string{"renovate[bot]"}) || !slices.Equal(draft.Unscanned, []string{"vendor/**"}) {
		t.Errorf("exempt: %q; unscanned: %q", draft.Authors, draft.Unscanned)
	}
}

func TestAShortHistorySaysNothingOfAFolder(t *testing.T) {
	expect(t, strings.Fields("src/a.js docs/a.md package.json package-lock.json"), commits(3, "a", "src/a.js", "package.json"), map[plugin.Decision][]string{
		plugin.Allow: {"docs/b.md", "package-lock.json"}, plugin.Deny: {"yarn.lock"},
	})
}

func TestOddNamesStayNames(t *testing.T) {
	odd := []string{"a, b/x", "{a,b}/x", "*/x", "!a/x", `"a": [/x`, "# a/x", "é/x", "My Docs/x"}
	expect(t, append(odd, "new\nline/x", "\xff/x"), nil, map[plugin.Decision][]string{plugin.Allow: odd, plugin.Deny: {"other/x"}})
}
