package allplugins

import (
	"fmt"
	"strings"

	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

// The size of [World.Load].
const (
	Conversations = 20
	callsAStep    = 50
	CallsARound   = Conversations * callsAStep
)

// Load runs rounds of calls in conversations that are all at work at once, two to a
// project, and calls afterRound after each. It fails on a wrong verdict, a leak, a
// rule sent twice, or a ledger that lacks a line or has one too many.
func (w *World) Load(rounds int, afterRound func(round int)) {
	var projects []*harness.Project
	var chats []*harness.Conversation
	for i := range Conversations {
		if i%2 == 0 {
			// Each project denies a folder of its own, which the next one writes to.
			projects = append(projects, w.Project(harness.Files{"agent-pr-gate.yaml": fmt.Sprintf("policies: {default: {deny: [p%d/**]}}\n", i/2)}))
		}
		chats = append(chats, w.Start(projects[i/2]))
	}
	logged := make([][]string, len(projects))
	for round := range rounds {
		wants := make([][]string, len(chats))
		for i, chat := range chats {
			var calls []harness.Call
			for n := range callsAStep {
				call, want, line := loadCall(n, i/2, fmt.Sprintf("%d-%d-%d", round, i, n))
				calls, wants[i] = append(calls, call), append(wants[i], want)
				if line != "" {
					logged[i/2] = append(logged[i/2], line)
				}
			}
			chat.Send(calls...)
		}
		for i, chat := range chats {
			for n, result := range chat.Receive() {
				if !strings.Contains(result.Text, wants[i][n]) {
					w.t.Fatalf("%v gave %q; want %q", result.Call, result.Text, wants[i][n])
				}
			}
			if body := chat.Last().Body; strings.Contains(body, Secret) || strings.Count(body, Rule) != 1 {
				w.t.Fatalf("conversation %d was sent the secret, or the rule %d times", i, strings.Count(body, Rule))
			}
			chat.Requests = nil
		}
		afterRound(round)
	}
	for _, chat := range chats {
		chat.End()
	}
	for i, project := range projects {
		ledger, _ := project.Read(Ledger)
		for _, line := range logged[i] {
			if !strings.Contains(ledger, line) {
				w.t.Fatalf("ledger %d lacks %s", i, line)
			}
		}
		if got := strings.Count(ledger, "\n"); got != len(logged[i]) {
			w.t.Fatalf("ledger %d has %d lines; want %d", i, got, len(logged[i]))
		}
	}
}

// loadCall returns the nth call of a step, a part of its result, and a part of its ledger line.
func loadCall(n, project int, id string) (call harness.Call, want, line string) {
	write := func(folder int, action, want string) (harness.Call, string, string) {
		path := fmt.Sprintf("p%d/%s.js", folder, id)
		return harness.Write(path, "export {}\n"), want, fmt.Sprintf(`"action":%q,"path":%q`, action, path)
	}
	switch {
	case n == 0:
		return harness.Tool("github_get", harness.Args{"url": "o/r#1"}), "Rounding loses a cent", ""
	case n == 1:
		return harness.Tool("github_issue", harness.Args{"action": "list"}), "Rounding loses a cent", ""
	case n%6 == 0:
		return write(project, "denied", "OUT_OF_SCOPE")
	case n%6 == 1:
		return write(project+1, "written", "Created")
	case n%6 == 2:
		return harness.Read("copy.txt"), "[REDACTED:API_KEY]", ""
	case n%6 == 3:
		return harness.Bash("cat .env"), "holds secrets", ""
	default:
		return harness.Read("src/app.js"), "export const total", ""
	}
}
