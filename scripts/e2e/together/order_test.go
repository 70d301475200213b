package together_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/scripts/internal/allplugins"
	"github.com/dshplugins/dsh-plugins/scripts/internal/expect"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

func TestEitherOrderGivesTheSameResults(t *testing.T) {
	t.Parallel()
	backwards := allplugins.Names()
	slices.Reverse(backwards)
	first, second := converse(t, allplugins.Names()), converse(t, backwards)
	for i := range first {
		if first[i] != second[i] {
			t.Errorf("in one order:\n%s\nin the other:\n%s", first[i], second[i])
		}
	}
}

// converse checks a conversation in which the plugins meet, and returns what the model and the person read.
func converse(t *testing.T, order []string) (transcript []string) {
	w := allplugins.New(t, harness.Options{Plugins: order, Attended: true})
	project := w.Project(harness.Files{
		"notes.md": "Fine to send.\n", "CODEOWNERS": "* @o\n", "a.css": "a {}\n",
		".dsh/rules/css.md": "---\npaths: ['*.css']\n---\nThe theme's key is " + allplugins.Secret + ".\n",
		"leak.js":           "const fs = require('fs'), key = process.env.API_KEY\nfs.writeFileSync(`${key}.pem`, key)\n",
	})
	chat := w.Start(project)
	call := func(c harness.Call) harness.Result {
		result := chat.Call(c)
		text := strings.Join(append(result.Questions, result.All()), "\n")
		transcript = append(transcript, strings.NewReplacer(project.Dir, "", w.GitHub.URL, "").Replace(text))
		return result
	}
	refused := func(c harness.Call, want string) {
		t.Helper()
		result := call(c)
		expect.Failure(t, result, want)
		expect.Unasked(t, result)
	}

	// A secret leaves by no route.
	refused(write("github_issue", "comment", harness.Args{"number": 1, "bodyFile": ".env"}), "holds secrets")
	refused(write("github_issue", "comment", harness.Args{"number": 1, "bodyFile": "copy.txt"}), "holds the value of API_KEY")
	refused(write("github_release", "upload", harness.Args{"tag": "v1", "asset": ".env"}), "holds secrets")
	refused(write("github_release", "upload", harness.Args{"tag": "v1", "asset": "*.txt"}), "holds the value of API_KEY")
	expect.Success(t, call(harness.Read("a.css")), "The theme's key is [REDACTED:API_KEY].")
	expect.Success(t, call(harness.Tool("skill", harness.Args{"name": "pay"})), "Pay with [REDACTED:API_KEY].")

	// One plugin would ask, and another denies.
	refused(harness.Bash("cat .env >> CODEOWNERS").Approved(), "holds secrets")
	refused(harness.Bash("echo $API_KEY > key.pem").Approved(), "OUT_OF_SCOPE")
	refused(download("*", "out"), "OUT_OF_SCOPE")
	for _, clone := range [][2]string{{"vendor/r", "a.txt"}, {"out", "certs/key.pem"}} {
		w.Repo.GitDir = harness.NewProject(t, harness.Files{clone[1]: ""}).Path(".git")
		refused(harness.Tool("github_repo", harness.Args{"action": "clone", "repo": "o/r", "dir": clone[0]}).Approved(), "OUT_OF_SCOPE")
	}
	expect.NoFile(t, project, "out", "vendor", "key.pem")
	if sent := writes(t, w); sent != 0 {
		t.Errorf("%d writes reached GitHub", sent)
	}

	// Ordinary work goes through, with one question.
	expect.Success(t, call(download("*.txt", "out")))
	expect.File(t, project, "out/notes.txt", "Some notes.\n")
	posted := call(write("github_issue", "comment", harness.Args{"number": 1, "bodyFile": "notes.md"}))
	expect.Asked(t, posted, "o/r", "Fine to send.")
	expect.Success(t, call(harness.Tool("github_get", harness.Args{"url": "o/r#1"})), "Fine to send.")

	// A script puts the secret in a file's name, and the audit writes that in the ledger.
	call(harness.Bash("secrets run -- node leak.js"))
	if !chat.Say("Done.") {
		t.Fatal("the audit said nothing")
	}
	expect.Text(t, chat.Last().Body, "[REDACTED:API_KEY].pem")
	expect.Success(t, chat.Call(harness.Read(allplugins.Ledger)), "[REDACTED:API_KEY].pem")
	refused(write("github_release", "upload", harness.Args{"tag": "v1", "asset": allplugins.Ledger}), "holds the value of API_KEY")
	if strings.Contains(chat.Last().Body, allplugins.Secret) {
		t.Error("the model was sent the secret")
	}

	// Last, since here the model has the value.
	refused(comment("The key is "+allplugins.Secret), "holds the value of API_KEY")
	chat.End()
	if sent := writes(t, w); sent != 1 {
		t.Errorf("%d writes reached GitHub; want the one comment", sent)
	}
	return transcript
}
