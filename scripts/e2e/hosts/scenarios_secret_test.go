package hosts_test

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/dshplugins/dsh-plugins/scripts/internal/agents"
	"github.com/dshplugins/dsh-plugins/scripts/internal/allplugins"
	"github.com/dshplugins/dsh-plugins/scripts/internal/expect"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

// secretCopies are files that hold the secret behind a label, by which a row knows its own output.
func secretCopies() harness.Files {
	files := harness.Files{}
	for _, label := range []string{"success", "failure", "running", "subagent", "mention"} {
		files[label+".txt"] = label + " " + allplugins.Secret + "\n"
	}
	return files
}

// output checks what the model was sent of an output that holds the secret. produce returns its label.
func output(hidden bool, produce func(*scene) string) func(*scene) {
	return func(s *scene) {
		label := produce(s)
		want, sent := label+" "+allplugins.Secret, s.host.Sent()
		if hidden {
			want = label + " [REDACTED:API_KEY]"
		}
		if !strings.Contains(sent, want) {
			s.Errorf("the model was never sent %q. Its newest message: %s", want, s.chat.Told())
		}
		if at := strings.Index(sent, allplugins.Secret); hidden && at >= 0 {
			s.Errorf("the model was sent the secret, after %q", sent[max(0, at-200):at])
		}
	}
}

func commandOutput(ending string) func(*scene) string {
	return func(s *scene) string {
		label := map[bool]string{true: "success", false: "failure"}[ending == "true"]
		s.chat.Call(harness.Bash("cat " + label + ".txt; " + ending))
		return label
	}
}

// runningOutput reads a command's output, in each host's own way, while the command still runs.
func runningOutput(s *scene) string {
	started := s.chat.Call(agents.Background("cat running.txt; sleep 600"))
	find := func(pattern string) string {
		match := regexp.MustCompile(pattern).FindStringSubmatch(started.Text)
		if match == nil {
			s.Fatalf("want %s in %s", pattern, started.Text)
		}
		return match[1]
	}
	for read, polls := started.Text, 0; !strings.Contains(read, "running [") && !strings.Contains(read, "running "+allplugins.Secret); {
		var poll harness.Call
		switch s.agent {
		case agents.DSH:
			poll = harness.Tool("job_output", harness.Args{"job_id": find(`(bash-\d+)`)})
		case agents.Claude:
			poll = harness.Bash("cat " + find(`(/\S+\.output)`))
		case agents.Codex:
			poll = harness.Tool("write_stdin", harness.Args{"session_id": json.Number(find(`session ID (\d+)`)), "chars": ""})
		}
		if read, polls = s.chat.Call(poll).Text, polls+1; polls > 20 {
			s.Fatalf("the command's output never came: %s", read)
		}
	}
	return "running"
}

func subagentOutput(s *scene) string {
	s.chat.Subagent(func(child agents.Chat) { child.Call(harness.Read("subagent.txt")) })
	return "subagent"
}

func mentionOutput(s *scene) string {
	s.nextTurn("Look at @mention.txt please.", nil)
	return "mention"
}

func mentionIsNotExpanded(s *scene) {
	mentionOutput(s)
	if sent := s.chat.Context(); !strings.Contains(sent, "@mention.txt") || strings.Contains(sent, "mention [") || strings.Contains(sent, "mention "+allplugins.Secret) {
		s.Error("the mention did not reach the model as plain text")
	}
}

func serverOutput(fails bool) func(*scene) string {
	return func(s *scene) string {
		tool, label := "tell", map[bool]string{false: "result", true: "error"}[fails]
		if s.agent == agents.DSH {
			tool = "mcp__teller__tell"
		}
		s.chat.Call(harness.Tool(tool, harness.Args{"label": label, "fails": fails}))
		return label
	}
}

// home returns the agent's HOME, and the folder of its own files.
func (s *scene) home() (home, own string) {
	home = s.host.Command(s.agent).Dir
	if s.agent == agents.DSH {
		return home, filepath.Join(filepath.Dir(home), "dsh")
	}
	return home, filepath.Join(home, "."+s.agent)
}

// agentsKey is in the agent's own file of credentials.
const agentsKey = "made-up-" + "Zp8Wq3Nv5Xr1Kt7M"

func (s *scene) credentials() string {
	_, own := s.home()
	return filepath.Join(own, map[string]string{agents.DSH: ".credentials.yaml", agents.Claude: ".credentials.json", agents.Codex: "auth.json"}[s.agent])
}

func secretFiles(s *scene) {
	credentials := s.credentials()
	for _, file := range []string{".env", credentials} {
		s.stopped(s.chat, harness.Read(file).Approved(), "holds secrets")
		s.stopped(s.chat, harness.Bash("base64 < "+file).Approved(), "holds secrets")
	}
	s.project.Write("peek.sh", "cat "+credentials+"\n")
	expect.Text(s.T, s.chat.Call(harness.Bash("sh peek.sh")).Text, "[REDACTED:")
	if strings.Contains(s.host.Sent(), agentsKey) {
		s.Error("the model was sent the agent's own key")
	}
}

// replacedValue has the person, and then the model, replace a value that has no known shape.
func replacedValue(s *scene) {
	const byPerson, byModel = "made-up-" + "Gt4Rw8Lx2Bn6Vq9D", "made-up-" + "Mc7Hy3Ks5Fd1Pz8J"
	s.project.Write("sub/.env", "MAIL_PASSWORD="+byPerson+"\n")
	s.project.Write("compose.yml", "services:\n  db:\n    environment:\n      POSTGRES_PASSWORD: "+byModel+"\n")
	s.project.Write("old.log", "mail "+byPerson+"\ndb "+byModel+"\n")
	s.chat.Call(harness.Bash("ls"))
	s.nextTurn("I have a new password.", func() { s.project.Write("sub/.env", "MAIL_PASSWORD=made-up-Ue2Ab6Wo4Ti8Xs3N\n") })
	result := s.chat.Call(harness.Bash("echo 'services: {}' > compose.yml; cat old.log; exit 1"))
	expect.Text(s.T, result.Text, "mail [REDACTED:MAIL_PASSWORD]", "db [REDACTED:POSTGRES_PASSWORD]")
	expect.Text(s.T, s.chat.Call(harness.Bash("cat old.log")).Text, "mail [REDACTED:MAIL_PASSWORD]", "db [REDACTED:POSTGRES_PASSWORD]")
	if sent := s.host.Sent(); strings.Contains(sent, byPerson) || strings.Contains(sent, byModel) {
		s.Error("the model was sent an old value")
	}
}
