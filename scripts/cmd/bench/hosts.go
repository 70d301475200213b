package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/dshplugins/dsh-plugins/scripts/internal/agents"
	"github.com/dshplugins/dsh-plugins/scripts/internal/allplugins"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

func hostsFigures(r *report) {
	hookFigures(r)
	for _, name := range agents.Names() {
		conversationFigures(r, name)
	}
}

// A hookCase is one kind of hook process. want is in its output, or empty if it must print nothing.
type hookCase struct {
	what, plugin, event, tool string
	input                     func(n int) harness.Args
	want                      string
}

func hookCases(project *harness.Project) []hookCase {
	bash := func(command string) func(int) harness.Args {
		return func(int) harness.Args { return harness.Bash(command).Args }
	}
	write := func(n int) harness.Args {
		return harness.Write(project.Path(fmt.Sprintf("packages/p1/new%d.ts", n)), "export const price = 1\n").Args
	}
	read := func(int) harness.Args { return harness.Read(project.Path("packages/p1/part1/file1.ts")).Args }
	const ordinary = "git status --short && ls packages | head -3"
	return []hookCase{
		{"before a command", "prgate", "PreToolUse", "Bash", bash(ordinary), ""},
		{"a denied command", "prgate", "PreToolUse", "Bash", bash("echo x > key.pem"), `"deny"`},
		{"before a write", "prgate", "PreToolUse", "Write", write, ""},
		{"before a command", "secrets", "PreToolUse", "Bash", bash(ordinary), ""},
		{"a denied command", "secrets", "PreToolUse", "Bash", bash("cat packages/p3/.env"), `"deny"`},
		{"redacting a result", "secrets", "PostToolUse", "Bash", bash(ordinary), "[REDACTED:API_TOKEN]"},
		{"before a gh command", "githubtoolkit", "PreToolUse", "Bash", bash("gh pr merge 7"), `"ask"`},
		{"after a read", "agentext", "PostToolUse", "Read", read, ""},
	}
}

// hookFigures runs the hooks as Claude Code does, each in turn with its baselines, so that all meet the same load.
func hookFigures(r *report) {
	t := r.t
	project, home := largeApp(t, 20_000), harness.Scratch(t)
	project.Write("agent-pr-gate.yaml", "policies:\n  default:\n    deny: [\"**/*.pem\"]\n")
	run := func(input string, args ...string) (took float64, output string) {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir, cmd.Stdin = project.Dir, strings.NewReader(input)
		cmd.Env = []string{"HOME=" + home, "PATH=/usr/bin:/bin", "CLAUDE_PROJECT_DIR=" + project.Dir}
		began := time.Now()
		out, err := cmd.CombinedOutput()
		must(t, err)
		return since(began), string(out)
	}
	event := func(session, name, tool string, input harness.Args, n int) string {
		data, err := json.Marshal(map[string]any{
			"session_id": session, "prompt_id": "turn", "cwd": project.Dir, "hook_event_name": name, "tool_use_id": fmt.Sprint("call", n), "tool_name": tool, "tool_input": input,
			"tool_response": map[string]any{"stdout": "request with " + discoveredValue + "7 failed"},
		})
		must(t, err)
		return string(data)
	}
	rival := []string{harness.Node(t), filepath.Join(harness.Rivals(t), "node_modules/cc-safety-net/dist/bin/cc-safety-net.js"), "hook", "--coding-cli"}
	for i, c := range hookCases(project) {
		binary, session := harness.Build(t, c.plugin), fmt.Sprint("session", i)
		hook := []string{binary, "hook", "--agent", agents.Claude}
		run(event(session, "UserPromptSubmit", "", nil, 0), hook...)
		var ours, versions, rivals []float64
		for n := range 41 {
			took, out := run(event(session, c.event, c.tool, c.input(n), n), hook...)
			if !strings.Contains(out, c.want) || c.want == "" && out != "" {
				t.Fatalf("bench: %s, %s printed %.300s", c.plugin, c.what, out)
			}
			if c.event == "PreToolUse" && c.want == "" {
				run(event(session, "PostToolUse", c.tool, c.input(n), n), hook...)
			}
			version, _ := run("", binary, "--version")
			ours, versions = append(ours, took), append(versions, version)
			if n%4 == 0 {
				took, _ = run(event(session, "PreToolUse", c.tool, c.input(n), n), rival...)
				rivals = append(rivals, took)
			}
		}
		r.under(fmt.Sprintf("%s, %s, against --version", c.plugin, c.what), median(ours)/median(versions), 3, "times",
			fmt.Sprintf("%.1f ms against %.1f; the turn's first took %.0f", median(ours), median(versions), ours[0]))
		r.over("  its speed, against cc-safety-net's hook", median(rivals)/median(ours), 15, "times", fmt.Sprintf("%.0f ms", median(rivals)))
	}
}

// conversationFigures times 100 calls of a running agent. Of each five, two read, one writes and two run a command.
func conversationFigures(r *report, name string) {
	const pairs = 3
	t := r.t
	github, _ := allplugins.NewGitHub(t)
	hosts := []agents.Host{
		agents.NewHost(t, name, agents.Options{}),
		agents.NewHost(t, name, agents.Options{Plugins: allplugins.Names(), Config: allplugins.Config(github)}),
	}
	var times [2][]float64
	for pair := range pairs {
		for turn := range hosts {
			i := (pair + turn) % len(hosts)
			project := harness.NewProject(t, harness.Files{"src/app.js": "export const total = 1\n"})
			project.Write(".env", "API_KEY="+allplugins.Secret+"\n")
			chat := hosts[i].Start(project)
			times[i] = append(times[i], timed(func() {
				for round := range 20 {
					file := fmt.Sprintf("src/item%d.js", round)
					for _, call := range []harness.Call{
						harness.Read("src/app.js"), harness.Write(file, "export const price = 1\n"), harness.Read(file),
						harness.Bash("wc -l " + file), harness.Bash("git status --short | tail -3"),
					} {
						if result := chat.Call(call); result.Failed() {
							t.Fatalf("bench: %v gave %s", call, result.Text)
						}
					}
				}
				chat.End()
			})/1000)
			chat.Close()
		}
	}
	r.note(name+", 100 calls without plugins", median(times[0]), "s")
	r.note("  with all five", median(times[1]), "s")
}
