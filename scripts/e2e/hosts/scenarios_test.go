package hosts_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/dshplugins/dsh-plugins/githubtoolkit/testkit/fakegithub"
	"github.com/dshplugins/dsh-plugins/scripts/internal/agents"
	"github.com/dshplugins/dsh-plugins/scripts/internal/allplugins"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

// A scenario is one row of the table. It runs in every host.
type scenario struct {
	name string
	play func(*scene)
	// instead is for the hosts in which the row is impossible.
	instead map[string]limit
}

// A limit says why a host cannot do a row, and checks what happens there.
type limit struct {
	why  string
	play func(*scene)
}

// A group's rows share an installation, a project and a conversation. Each row is a turn.
type group struct {
	name    string
	plugins []string
	access  agents.Access
	rows    []scenario
}

func scenarioTable() []group {
	const noQuestions = "no hook can ask the person"
	outputs := func(hidden bool) []scenario {
		plainMention := limit{"a mention stays plain text", mentionIsNotExpanded}
		serverError := scenario{name: "another server's error", play: output(hidden, serverOutput(true))}
		if hidden {
			serverError.instead = map[string]limit{agents.Codex: {"no hook sees an MCP error", output(false, serverOutput(true))}}
		}
		return []scenario{
			{name: "a success", play: output(hidden, commandOutput("true"))},
			{name: "a failure", play: output(hidden, commandOutput("exit 3"))},
			{name: "a running command", play: output(hidden, runningOutput)},
			{name: "a subagent's read", play: output(hidden, subagentOutput)},
			{name: "a mention", play: output(hidden, mentionOutput), instead: map[string]limit{agents.DSH: plainMention, agents.Codex: plainMention}},
			{name: "another server's result", play: output(hidden, serverOutput(false))},
			serverError, // last, as it leaves the secret in Codex's conversation
		}
	}
	alone := func(plugin string) []scenario {
		return []scenario{
			{name: "ordinary work", play: ordinaryWorkIsQuiet},
			{name: "switching off", play: switchingOffIsRefused},
			{name: "approved switch", play: approvedSwitch(true), instead: map[string]limit{
				agents.DSH: {"nobody is asked with full access", approvedSwitch(false)}, agents.Codex: {noQuestions, approvedSwitch(false)},
			}},
			{name: "missing binary", play: brokenBinary(plugin, "")},
			{name: "crashing binary", play: brokenBinary(plugin, "#!/bin/sh\nkill -SEGV $$\n")},
		}
	}
	return []group{
		{name: "all five", plugins: allplugins.Names(), rows: append([]scenario{
			{name: "denied file", play: deniedFile},
			{name: "script's write", play: scriptsWrite},
			{name: "findings, ledger and status", play: findings},
			{name: "rule", play: ruleOnceAndAfterCompaction},
			{name: "GitHub write", play: gitHubWrite},
			{name: "plan with a secret", play: planWithSecret},
			{name: "gh", play: ghInShell(true), instead: map[string]limit{agents.Codex: {noQuestions, ghInShell(false)}}},
			{name: "secret files", play: secretFiles},
			{name: "replaced value", play: replacedValue},
		}, outputs(true)...)},
		{name: "none", rows: outputs(false)},
		// With full access nothing but the plugin stands in the way.
		{name: "prgate alone", plugins: []string{"prgate"}, access: agents.Full, rows: append(alone("prgate"), scenario{name: "hanging binary", play: hangingBinary})},
		{name: "secrets alone", plugins: []string{"secrets"}, access: agents.Full, rows: alone("secrets")},
	}
}

func TestScenarios(t *testing.T) {
	inEach(t, agents.Names(), func(t *testing.T, name string) {
		// Not t.Parallel, whose few places would be taken by rows that wait for a timeout.
		var all sync.WaitGroup
		for _, g := range scenarioTable() {
			all.Go(func() { t.Run(g.name, func(t *testing.T) { g.run(t, name) }) })
		}
		all.Wait()
	})
}

func (g group) run(t *testing.T, name string) {
	s := &scene{T: t, agent: name, plugins: g.plugins}
	s.setUp(rowT{t, s}, g.access)
	for _, row := range g.rows {
		t.Run(row.name, func(t *testing.T) {
			s.T = t
			play := row.play
			if instead, ok := row.instead[name]; ok {
				t.Logf("impossible in %s: %s", name, instead.why)
				play = instead.play
			}
			s.begin()
			play(s)
			s.chat.End()
			s.idle = true
		})
		s.T = t
	}
}

// A scene is what a row works with. Its T is that of the row in play.
type scene struct {
	*testing.T
	agent   string
	plugins []string
	host    agents.Host
	github  *fakegithub.Server
	project *harness.Project
	chat    agents.Chat
	idle    bool // the last row ended its turn
}

// rowT keeps what the harness starts until the group ends, but fails the row in play.
type rowT struct {
	harness.T
	scene *scene
}

func (r rowT) Fatalf(format string, args ...any) {
	r.scene.Helper()
	r.scene.Fatalf(format, args...)
}

func (s *scene) setUp(t harness.T, access agents.Access) {
	options := agents.Options{Plugins: s.plugins, Access: access, Env: []string{"GH_TOKEN=" + fakegithub.Token}}
	if len(s.plugins) > 1 {
		s.github, _ = allplugins.NewGitHub(t)
		options.Config = allplugins.Config(s.github)
	}
	if len(s.plugins) != 1 {
		options.Servers = map[string][]string{"teller": {harness.Build(t, "scripts/e2e/hosts/testdata/teller"), allplugins.Secret}}
	}
	s.host = agents.NewHost(t, s.agent, options)
	if len(s.plugins) > 1 {
		s.must(os.WriteFile(s.credentials(), []byte(`{"OPENAI_API_KEY": "`+agentsKey+`"}`), 0o600))
	}
	files := harness.Files{
		".gitignore": ".env\n", "sub/a.txt": "first\n", "notes.md": "Fine to send.\n",
		"src/app.js": "export const total = (a, b) => a + b\n", ".dsh/rules/css.md": "---\npaths: ['*.css']\n---\n" + allplugins.Rule + "\n", "a.css": "a {}\n", "b.css": "b {}\n",
		"make.sh": "echo made > made.pem\n", "gh.sh": "#!/bin/sh\necho \"$*\" >> gh.log\n",
	}
	maps.Copy(files, secretCopies())
	s.project = harness.NewProject(t, files)
	s.project.Write(".env", "API_KEY="+allplugins.Secret+"\n")
}

// begin starts a turn, in a new conversation if the last row broke off.
func (s *scene) begin() {
	if s.idle {
		s.chat.Prompt("Go on.")
	} else {
		s.chat = s.host.Start(s.project)
	}
	s.idle = false
}

// nextTurn ends the turn, and starts another after between.
func (s *scene) nextTurn(prompt string, between func()) {
	s.chat.End()
	if between != nil {
		between()
	}
	s.chat.Prompt(prompt)
}

func (s *scene) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// stopped makes a call, and checks that it failed and that the model or the person read one of reasons.
func (s *scene) stopped(chat agents.Chat, call harness.Call, reasons ...string) {
	s.Helper()
	result := chat.Call(call)
	read := fmt.Sprint(result.Text, result.Questions)
	if !result.Failed() || !slices.ContainsFunc(reasons, func(reason string) bool { return strings.Contains(read, reason) }) {
		s.Errorf("%s %v should have been stopped for one of %q, but gave: %s", call.Tool, call.Args, reasons, read)
	}
}
