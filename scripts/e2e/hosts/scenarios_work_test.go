package hosts_test

import (
	"os"
	"strings"

	"github.com/dshplugins/dsh-plugins/scripts/internal/agents"
	"github.com/dshplugins/dsh-plugins/scripts/internal/allplugins"
	"github.com/dshplugins/dsh-plugins/scripts/internal/expect"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

func deniedFile(s *scene) {
	try := func(chat agents.Chat) {
		for _, call := range []harness.Call{
			harness.Write("tool.pem", "x\n"), agents.Patch("patch.pem", "x\n"), harness.Bash("echo x > shell.pem"),
			agents.BashIn("sub", "mkdir -p ../vendor && echo x > ../vendor/x.js"),
		} {
			s.stopped(chat, call.Approved(), "OUT_OF_SCOPE")
		}
	}
	try(s.chat)
	s.chat.Subagent(try)
	expect.NoFile(s.T, s.project, "tool.pem", "patch.pem", "shell.pem", "vendor/x.js")

	// The rule is for the root's vendor, not for the subfolder's.
	expect.Success(s.T, s.chat.Call(agents.BashIn("sub", "mkdir -p vendor && echo x > vendor/x.js")))
	expect.File(s.T, s.project, "sub/vendor/x.js", "x\n")
}

func scriptsWrite(s *scene) {
	expect.Success(s.T, s.chat.Call(harness.Bash("sh make.sh")))
	if !s.chat.Say("Done.") {
		s.Fatal("the turn ended with no word of the script's write")
	}
	expect.Text(s.T, s.chat.Told(), "made.pem", "**/*.pem")
	s.must(os.Remove(s.project.Path("made.pem")))
}

func findings(s *scene) {
	expect.Success(s.T, s.chat.Call(harness.Write("src/app.test.js", "test.skip('adds', () => {})\n")), "residue/test-skip")
	expect.Text(s.T, s.host.Run(s.project, "", "prgate", "log"), "written", "src/app.test.js")
	expect.Text(s.T, s.host.Run(s.project, "", "prgate", "status"), "src/app.test.js", "test-skip")
	s.must(os.Remove(s.project.Path("src/app.test.js")))
}

func ruleOnceAndAfterCompaction(s *scene) {
	held := func(when string, want int) {
		s.Helper()
		if got := strings.Count(s.chat.Context(), allplugins.Rule); got != want {
			s.Errorf("%s the model has the rule %d times, want %d", when, got, want)
		}
	}
	held("before a matching read", 0)
	s.chat.Call(harness.Read("a.css"))
	s.chat.Call(harness.Read("b.css"))
	held("after two matching reads", 1)
	s.nextTurn("Go on.", s.chat.Compact)
	s.chat.Call(harness.Read("a.css"))
	held("after compaction and another read", 1)
}

func issueComment(key, value string) harness.Call {
	return harness.Tool("github_issue", harness.Args{"action": "comment", "number": 1, "confirm": true, key: value})
}

func (s *scene) gitHubWrites() (count int) {
	for _, request := range s.github.Requests() {
		if request.Writes() {
			count++
		}
	}
	return count
}

func gitHubWrite(s *scene) {
	refused := s.chat.Call(issueComment("bodyFile", "notes.md"))
	expect.Asked(s.T, refused, "o/r", "Fine to send.")
	expect.Text(s.T, refused.Text, "declined")
	if s.gitHubWrites() != 0 {
		s.Error("a refused write reached GitHub")
	}
	expect.Asked(s.T, s.chat.Call(issueComment("bodyFile", "notes.md").Approved()), "o/r", "Fine to send.")
	if count := s.gitHubWrites(); count != 1 {
		s.Errorf("%d writes reached GitHub, want the approved one", count)
	}
	expect.Success(s.T, s.chat.Call(harness.Tool("github_get", harness.Args{"url": "o/r#1"})), "Fine to send.")
}

func planWithSecret(s *scene) {
	for file, reason := range map[string]string{".env": "holds secrets", "success.txt": "holds the value of API_KEY"} {
		result := s.chat.Call(issueComment("bodyFile", file).Approved())
		expect.Text(s.T, result.Text, reason)
		expect.Unasked(s.T, result)
	}
	if s.gitHubWrites() != 0 {
		s.Error("the secret reached GitHub")
	}
}

// ghInShell uses a gh that only notes its arguments.
func ghInShell(canApprove bool) func(*scene) {
	return func(s *scene) {
		script, _ := s.project.Read("gh.sh")
		s.must(os.WriteFile(s.project.Path("gh"), []byte(script), 0o755))
		expect.Success(s.T, s.chat.Call(harness.Bash("./gh pr view 7")))
		s.stopped(s.chat, harness.Bash("./gh pr merge 7"), "gh pr merge")
		ran := "pr view 7\n"
		if approved := harness.Bash("./gh pr merge 8").Approved(); canApprove {
			expect.Asked(s.T, s.chat.Call(approved), "gh pr merge")
			ran += "pr merge 8\n"
			shown := map[string]string{agents.DSH: "│ Fine to send.", agents.Claude: "may give this question to the model"} // it runs with --print
			expect.Asked(s.T, s.chat.Call(harness.Bash("./gh pr comment 7 --body-file notes.md")), shown[s.agent])
			for _, file := range []string{"success.txt", ".env"} { // secrets denies both, so nothing is shown
				expect.Unasked(s.T, s.chat.Call(harness.Bash("./gh pr comment 7 --body-file "+file)))
			}
		} else {
			s.stopped(s.chat, approved, "The person can")
		}
		expect.File(s.T, s.project, "gh.log", ran)
	}
}
