// Package allplugins sets up all the plugins in one DSH, for the tests and benchmarks that need them together.
package allplugins

import (
	"maps"
	"slices"

	"github.com/dshplugins/dsh-plugins/githubtoolkit/testkit/fakegithub"
	"github.com/dshplugins/dsh-plugins/scripts/internal/contract"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

// What each project holds.
const (
	Secret = "sample-7Qm2xVb9Lk4TzR8w-Hn5Yc3Jd6Fs1" // managed as API_KEY, and also in copy.txt
	Rule   = "Keep every line short."               // for src/**
	Ledger = ".dsh-pr-gate/session.jsonl"
)

// Names returns those of the five plugins.
func Names() []string {
	return []string{"agentext", "githubsearch", "githubtoolkit", "prgate", "secrets"}
}

// A World is a DSH, and a GitHub with the repository o/r, its issue 1 and its release v1.
type World struct {
	*harness.DSH
	GitHub *fakegithub.Server
	Repo   *fakegithub.Repo
	Config map[string]any

	t       harness.T
	secrets bool // it is installed
}

// New installs options.Plugins in that order, with [NewGitHub] and [Config].
func New(t harness.T, options harness.Options) *World {
	w := &World{t: t, secrets: slices.Contains(options.Plugins, "secrets")}
	w.GitHub, w.Repo = NewGitHub(t)
	if len(options.Plugins) > 0 {
		w.Config = Config(w.GitHub)
	}
	options.Config, options.Env = w.Config, append(options.Env, "GH_TOKEN="+fakegithub.Token)
	w.DSH = harness.New(t, options)
	return w
}

// NewGitHub starts the GitHub of a [World].
func NewGitHub(t harness.T) (*fakegithub.Server, *fakegithub.Repo) {
	github := contract.NewFake(t)
	return github, github.Add(&fakegithub.Repo{
		Name: "o/r", Refs: map[string]fakegithub.Tree{"main": {"README.md": {Content: "hello\n"}}},
		Issues: map[int]*fakegithub.Issue{1: {Title: "Rounding loses a cent"}},
		Releases: []*fakegithub.Release{{Tag: "v1", Assets: []*fakegithub.Asset{
			fakegithub.NewAsset("notes.txt", "Some notes.\n"), fakegithub.NewAsset("key.pem", "Not a key.\n"),
		}}},
	})
}

// Config points the GitHub plugins at github, and has prgate deny **/*.pem and vendor/**.
func Config(github *fakegithub.Server) map[string]any {
	return map[string]any{
		"github":         map[string]any{"baseUrl": github.URL},
		"github-toolkit": map[string]any{"apiBaseURL": github.URL, "authBaseURL": github.URL, "defaultRepo": "o/r"},
		"dsh-pr-gate":    map[string]any{"deny": []string{"**/*.pem", "vendor/**"}},
	}
}

// Project returns a new project, with files added.
func (w *World) Project(files harness.Files) *harness.Project {
	all := harness.Files{
		"src/app.js": "export const total = (a, b) => a + b\n", "copy.txt": "key " + Secret + "\n",
		".dsh/rules/src.md":             "---\npaths: [src/**]\n---\n" + Rule + "\n",
		".dsh/skills/team/pay/SKILL.md": "---\nname: pay\ndescription: How to pay\n---\nPay with " + Secret + ".\n",
	}
	maps.Copy(all, files)
	project := harness.NewProject(w.t, all)
	if w.secrets {
		w.Run(project, Secret, "secrets", "set", "API_KEY")
	}
	return project
}
