package together_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/scripts/internal/allplugins"
	"github.com/dshplugins/dsh-plugins/scripts/internal/expect"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

const (
	quotedSecret  = "sample-9Tz $4 #Kq\nsecond-line-Wm8Xr2Lp" // a dotenv file has to quote it
	adoptedSecret = "sample-3Hd8Fk2Zq9Lm5Vb7Xc1N"             // it was in its file before secrets was installed
)

// releasedConfig sets keys of every plugin as the released manuals give them.
const releasedConfig = `# Mine.
- id: dsh-agent-extension
  config: {extraRoots: [team]}
- id: github
  config: {baseUrl: "$GITHUB"}
- id: github-toolkit
  config: {apiBaseURL: "$GITHUB", authBaseURL: "$GITHUB", defaultRepo: o/r, timeoutMs: 90000}
- id: dsh-pr-gate
  config:
    tools: [write, edit, str_replace_editor]
    deny: ["**/*.pem"]
    residueMode: block
- id: dsh-secrets
  config: {timeoutMs: 300000, allowOutsideCwd: false}
`

func TestTheReleaseUpgradedInPlace(t *testing.T) {
	t.Parallel()
	w := allplugins.New(t, harness.Options{Attended: true})
	installReleased(t, w, allplugins.Names()...)
	patch := filepath.Join(w.Home, "profiles", harness.Headless, "cordis.patch.yml")
	var person []json.RawMessage // the harness's own row, which answers questions
	if err := json.Unmarshal([]byte(readFile(t, patch)), &person); err != nil {
		t.Fatal(err)
	}
	w.Patch(strings.ReplaceAll(releasedConfig, "$GITHUB", w.GitHub.URL) + "- " + string(person[0]) + "\n")

	project := w.Project(harness.Files{
		"agent-pr-gate.yaml": "policies:\n  default:\n    deny: [vendor/**]\n",
		"team/rules/all.md":  "---\nalwaysApply: true\n---\nName things plainly.\n",
		"more.txt":           quotedSecret + "\nand " + adoptedSecret + "\n",
	})
	project.Write("api/.env", "# Kept.\r\nPORT=3000\r\nDB_PASSWORD="+adoptedSecret+"\r\n")
	w.Run(project, allplugins.Secret, "secrets", "set", "API_KEY")
	w.Run(project, quotedSecret, "secrets", "set", "SIGNING_KEY")
	w.Run(project, "", "secrets", "adopt", "--file", "api/.env")
	w.Run(project, "sample-5Rt8Yp3Wc6Nv9Bm2", "secrets", "set", "RETIRED_KEY")
	w.Run(project, "", "secrets", "forget", "RETIRED_KEY", "--delete")
	useAllFive(t, w, project, "before.txt")

	stored := map[string]string{}
	for _, path := range []string{
		patch, filepath.Join(w.Home, "plugins", "dsh-secrets", "registry.json"),
		project.Path(".env"), project.Path("api/.env"), project.Path(allplugins.Ledger),
	} {
		stored[path] = readFile(t, path)
	}
	for _, plugin := range allplugins.Names() {
		w.Install(plugin)
		harness.Output(t, exec.Command("cmp", harness.Build(t, plugin), w.Binary(plugin)))
	}
	for path, want := range stored {
		if got := readFile(t, path); got != want {
			t.Errorf("the upgrade changed %s to:\n%s", path, got)
		}
	}

	useAllFive(t, w, project, "after.txt")
	if ledger := readFile(t, project.Path(allplugins.Ledger)); !strings.HasPrefix(ledger, stored[project.Path(allplugins.Ledger)]) {
		t.Errorf("the ledger lost lines, and is now:\n%s", ledger)
	}
	log := w.Run(project, "", "prgate", "log")
	expect.Text(t, log, "before.txt", "after.txt")
	if denials := strings.Count(log, "key.pem"); denials != 2 {
		t.Errorf("want one denial of key.pem from each version in:\n%s", log)
	}

	// The old files also take new values.
	w.Run(project, "sample-8Jh4Gd7Sx2Qa5Zw1", "secrets", "set", "NEW_KEY")
	listed := strings.Join(strings.Fields(w.Run(project, "", "secrets", "list")), " ")
	expect.Text(t, listed, "API_KEY you added it", "SIGNING_KEY you added it", "DB_PASSWORD you added it", "NEW_KEY you added it", "RETIRED_KEY excluded")
	expect.Text(t, readFile(t, project.Path(".env")), stored[project.Path(".env")])
}

// useAllFive holds a conversation that depends on each plugin's config and stored files, and writes newFile.
func useAllFive(t *testing.T, w *allplugins.World, project *harness.Project, newFile string) {
	t.Log("writing", newFile)
	chat := w.Start(project)
	expect.Text(t, chat.Last().Body, "Name things plainly.")
	expect.Success(t, chat.Call(harness.Read("src/app.js")), allplugins.Rule)

	expect.Success(t, chat.Call(harness.Write(newFile, "x")))
	expect.Failure(t, chat.Call(harness.Write("key.pem", "x")), "OUT_OF_SCOPE")
	expect.Failure(t, chat.Call(harness.Write("vendor/a.js", "x")), "OUT_OF_SCOPE")
	expect.Failure(t, chat.Call(harness.Write("a.test.js", "test.skip('adds', () => {})\n")), "residue/test-skip")

	expect.Failure(t, chat.Call(harness.Read(".env")), "holds secrets")
	expect.Failure(t, chat.Call(harness.Bash("cat api/.env")), "holds secrets")
	expect.Success(t, chat.Call(harness.Bash("cat copy.txt more.txt")), "[REDACTED:API_KEY]", "[REDACTED:SIGNING_KEY]", "[REDACTED:DB_PASSWORD]")
	project.Write("show.js", "console.log(process.env.SIGNING_KEY, process.env.SIGNING_KEY.length)\n")
	expect.Success(t, chat.Call(harness.Bash("secrets run -- node show.js")), "[REDACTED:SIGNING_KEY] 38")

	expect.Asked(t, chat.Call(comment("I wrote "+newFile)), "o/r", newFile)
	expect.Success(t, chat.Call(harness.Tool("github_get", harness.Args{"url": "o/r#1"})), "I wrote "+newFile)
	chat.End()
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
