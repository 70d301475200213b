package policy

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/prgate/internal/finding"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

const withOptions = `
policies:
  default: {allow: [src/, .github/], deny: ["*.pem"]}
prgate:
  Levels: {debug: Off, residue/test-skip: warning}
  unscanned: [fixtures/]
  exemptAuthors: ["dependabot[bot]", release@example.com]
`

func TestOptionsComeFromThePolicysSource(t *testing.T) {
	w := newWorld(t, standardName+" = "+withOptions)
	j := w.judge(Settings{})
	onDisk := j.Project(w.root)
	w.add(standardName + " = prgate: {levels: {debug: warning, stub: off}, unscanned: ['**']}")
	for from, p := range map[string]*Project{
		"disk": onDisk, "note": j.Restore(w.root, onDisk.Saved()),
		"commit": j.Committed(w.root, func(string) ([]byte, error) { return []byte(withOptions), nil }),
	} {
		s := p.Review()
		if len(s.Levels) != 2 || s.Levels["debug"] != finding.Off || s.Levels["residue/test-skip"] != finding.Warning {
			t.Errorf("from the %s, the levels are %v (%v)", from, s.Levels, p.Err())
		}
		if !s.Unscanned("test/fixtures/a.js") || s.Unscanned("src/a.js") {
			t.Errorf("from the %s, the wrong files are scanned", from)
		}
	}
	w.contains(strings.Join(onDisk.Summary(), "\n"), "level of debug: off", `not scanned: "fixtures/"`, `"dependabot[bot]"`)
	if warnings := onDisk.Warnings(); len(warnings) > 0 {
		t.Errorf("sound settings have warnings: %q", warnings)
	}
}

func TestExemptAuthors(t *testing.T) {
	w := newWorld(t, standardName+" = "+withOptions)
	p := w.judge(Settings{}).Project(w.root)
	bot, release, person := Author{"Dependabot[bot]", "a@example.com"}, Author{"Release", "release@example.com"}, Author{"dependabot", ""}
	for _, tt := range []struct {
		authors []Author
		path    string
		want    plugin.Decision
	}{
		{[]Author{bot}, "go.mod", plugin.Allow},
		{[]Author{bot, release}, "go.mod", plugin.Allow},
		{[]Author{bot, person}, "go.mod", plugin.Deny},
		{nil, "go.mod", plugin.Deny},
		{[]Author{{}}, "go.mod", plugin.Deny},
		{[]Author{bot}, "a/key.pem", plugin.Deny},
		{[]Author{bot}, standardName, plugin.Ask},
	} {
		if got := p.ForAuthors(tt.authors).DecideName(tt.path).Decision; got != tt.want {
			t.Errorf("%s by %v: got %s, want %s", tt.path, tt.authors, got, tt.want)
		}
	}
	if r := w.judge(Settings{Allow: []string{"src/"}}).Project(w.root).ForAuthors([]Author{bot}).DecideName("go.mod"); r.Decision != plugin.Deny {
		t.Errorf("a repository loosened the person's allow list: %+v", r)
	}
}

func TestMisnamedFiles(t *testing.T) {
	for _, name := range []string{"agent-pr-gate.yml", ".agent-pr-gate.yml", "Agent_PR_Gate.YAML", "agent-pr-gate.yaml.txt", "agents-pr-gate.yaml"} {
		w := newWorld(t, name+" = policies: {p: {deny: [a]}}")
		j := w.judge(Settings{})
		w.contains(j.Project(w.root).Decide(w.root, "b").Why, name, "rename it to "+standardName)
		w.contains(fmt.Sprint(j.Committed(w.root, func(asked string) ([]byte, error) {
			if asked != name {
				return nil, fs.ErrNotExist
			}
			return nil, nil
		}).Err()), name, "rename")
		w.expect(w.judge(Settings{File: name}), ".", map[string]string{"a": "deny a", "b": "allow"})
		w.add(onePolicy("deny: [c]"))
		w.contains(strings.Join(j.Project(w.root).Warnings(), "\n"), name, "is not read")
	}
	w := newWorld(t, "agent-pr-gate.example.yaml = ", "agent-pr-gate.yaml.bak = ", "agent-pr-gate/", ".github/agent-pr-gate.yaml = ")
	w.expect(w.judge(Settings{}), ".", map[string]string{"a": "allow"})
	w.contains(strings.Join(w.judge(Settings{}).Project(w.root).Warnings(), "\n"), ".github/agent-pr-gate.yaml", "is not read")
}
