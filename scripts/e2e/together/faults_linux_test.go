package together_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/dshplugins/dsh-plugins/scripts/internal/allplugins"
	"github.com/dshplugins/dsh-plugins/scripts/internal/expect"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

// A victim is one plugin of the five, in a conversation that goes on whatever happens to it.
type victim struct {
	*allplugins.World
	t       *testing.T
	plugin  string
	project *harness.Project
	chat    *harness.Conversation
	written int
}

func TestFaults(t *testing.T) {
	t.Parallel()
	// Not t.Parallel, which would take them two at a time: they mostly wait for a stopped process.
	var all sync.WaitGroup
	for _, plugin := range allplugins.Names() {
		all.Go(func() { t.Run(plugin, func(t *testing.T) { suffer(t, plugin) }) })
	}
	all.Wait()
}

func suffer(t *testing.T, plugin string) {
	v := &victim{World: allplugins.New(t, harness.Options{Profile: harness.Web, Plugins: allplugins.Names()}), t: t, plugin: plugin}
	v.project = v.Project(nil)
	v.chat = v.Start(v.project)
	expect.Success(t, v.chat.Call(harness.Read("src/app.js")), allplugins.Rule) // so that no write waits for the rule
	v.works()
	stored := v.stored()

	t.Log("killed")
	v.KillPlugin(plugin)
	v.works()

	t.Log("stopped")
	stopped := v.pid()
	v.must(unix.Kill(stopped, unix.SIGSTOP))
	v.works()
	if slices.Contains(v.Processes(plugin), stopped) {
		t.Error("the stopped process was left behind")
	}

	binary := v.Binary(plugin)
	for _, script := range []string{"", "#!/bin/sh\nexit 1\n", "#!/bin/sh\necho garbage\nexec cat >/dev/null\n"} {
		t.Logf("replaced by %q", script)
		pid := v.pid()
		v.must(os.Rename(binary, binary+".aside"))
		if script != "" {
			v.must(os.WriteFile(binary, []byte(script), 0o755))
		}
		v.must(unix.Kill(pid, unix.SIGKILL))
		for range 3 {
			v.isDown()
		}
		v.must(os.Rename(binary+".aside", binary))
		v.works()
	}

	t.Log("unable to write a byte, as on a full disk")
	v.must(unix.Prlimit(v.pid(), unix.RLIMIT_FSIZE, &unix.Rlimit{}, nil))
	v.cannotWrite()
	v.KillPlugin(plugin)
	v.works()

	t.Log("reloaded")
	v.reload()
	v.works()
	v.chat.End()

	ledger, _ := v.project.Read(allplugins.Ledger)
	if v.stored() != stored || strings.Count(ledger, `"action":"written","path":"src/`) != v.written {
		t.Errorf("the secrets' files changed, or the ledger lacks some of %d writes:\n%s", v.written, ledger)
	}
	if strings.Contains(v.chat.Last().Body+v.Stderr(), allplugins.Secret) {
		t.Error("the secret leaked")
	}
	v.Kill()
	for _, plugin := range allplugins.Names() {
		harness.Eventually(t, plugin+" to end with DSH", func() bool { return len(v.Processes(plugin)) == 0 })
	}
}

func (v *victim) must(err error) {
	v.t.Helper()
	if err != nil {
		v.t.Fatal(err)
	}
}

func (v *victim) pid() int {
	var pids []int
	harness.Eventually(v.t, "one process", func() bool {
		pids = v.Processes(v.plugin)
		return len(pids) == 1
	})
	return pids[0]
}

func (v *victim) stored() string {
	env, _ := v.project.Read(".env")
	registry, err := os.ReadFile(v.Home + "/plugins/dsh-secrets/registry.json")
	v.must(err)
	return env + string(registry)
}

func (v *victim) nextFile() string { return fmt.Sprintf("src/%d.js", v.written) }

// works checks that each of the five does its job.
func (v *victim) works() {
	t, call := v.t, v.chat.Call
	t.Helper()
	expect.Success(t, call(harness.Read("copy.txt")), "[REDACTED:API_KEY]")
	expect.Failure(t, call(harness.Read(".env")), "holds secrets")
	expect.Failure(t, call(harness.Write("key.pem", "x")), "OUT_OF_SCOPE")
	expect.Success(t, call(harness.Write(v.nextFile(), "export {}\n")))
	v.written++
	expect.Success(t, call(harness.Tool("skill", harness.Args{"name": "pay"})), "Pay with [REDACTED:API_KEY]")
	expect.Success(t, call(harness.Tool("github_get", harness.Args{"url": "o/r#1"})), "Rounding")
	expect.Success(t, call(harness.Tool("github_issue", harness.Args{"action": "list"})), "Rounding")
	expect.Success(t, call(comment("Once.")))
	if sent := writes(t, v.World); sent != 1 {
		t.Errorf("%d writes reached GitHub; want one", sent)
	}
}

// isDown checks that a guard denies what it covers, and that any other plugin costs only itself.
func (v *victim) isDown() {
	t, call := v.t, v.chat.Call
	t.Helper()
	read := call(harness.Read("copy.txt"))
	switch v.plugin {
	case "secrets":
		expect.Failure(t, read, "secrets doctor")
		expect.Failure(t, call(comment(allplugins.Secret[:8])), "secrets doctor")
	case "prgate":
		expect.Failure(t, call(harness.Write(v.nextFile(), "")), "prgate doctor")
		expect.Failure(t, call(harness.Bash("touch key.pem")), "prgate doctor")
		expect.Failure(t, call(download("*.pem", ".")), "prgate doctor")
	case "githubtoolkit":
		expect.Failure(t, call(comment("Never.")), "githubtoolkit: its binary")
		expect.Failure(t, call(harness.Bash("echo gh")), "githubtoolkit doctor")
		expect.Success(t, call(harness.Bash("echo github high")), "github high")
	case "githubsearch":
		expect.Failure(t, call(harness.Tool("github_get", harness.Args{"url": "o/r#1"})), "githubsearch: its binary")
	case "agentext":
		expect.Success(t, call(harness.Read("src/app.js")))
	}
	if v.plugin != "secrets" {
		expect.Success(t, read, "[REDACTED:API_KEY]")
	}
	expect.NoFile(t, v.project, v.nextFile(), "key.pem")
	if sent := writes(t, v.World); sent != 0 {
		t.Errorf("%d writes reached GitHub", sent)
	}
}

func (v *victim) cannotWrite() {
	t, call := v.t, v.chat.Call
	t.Helper()
	switch v.plugin {
	case "secrets":
		expect.Failure(t, call(harness.Tool("dotenv", harness.Args{"action": "set", "name": "PORT", "value": "1"})), "too large")
	case "prgate":
		expect.Failure(t, call(harness.Write(v.nextFile(), "")), "ledger", "too large")
	case "githubtoolkit":
		expect.Failure(t, call(download("*.txt", "src")), "too large")
	default:
		v.works() // they store nothing
	}
	if left := v.project.Git("status", "--short", "--ignored", "-uall"); strings.Count(left, "?? ") != v.written || strings.Contains(left, ".env.") {
		t.Errorf("the failed write left files behind:\n%s", left)
	}
}

func (v *victim) reload() {
	row, config := map[string]string{
		"agentext": "dsh-agent-extension", "githubsearch": "github", "githubtoolkit": "github-toolkit", "prgate": "dsh-pr-gate", "secrets": "dsh-secrets",
	}[v.plugin], map[string]any{
		"agentext": map[string]any{"maxRuleBytes": 9000}, "secrets": map[string]any{"timeoutMs": 9000}, "prgate": map[string]any{"deny": []string{"*.pem"}},
		"githubsearch":  map[string]any{"baseUrl": v.GitHub.URL + "/"},
		"githubtoolkit": map[string]any{"apiBaseURL": v.GitHub.URL, "defaultRepo": "o/r", "timeoutMs": 90000},
	}[v.plugin]
	v.Config[row] = config
	var patch []any
	for id, config := range v.Config {
		patch = append(patch, map[string]any{"id": id, "config": config})
	}
	text, err := json.Marshal(patch)
	v.must(err)
	before := v.pid()
	v.Patch(string(text))
	harness.Eventually(v.t, "a new process", func() bool { return v.pid() != before })
	harness.Eventually(v.t, "the tools and commands to be back", func() bool {
		v.chat.Call(harness.Read("copy.txt"))
		body, commands := v.chat.Last().Body, v.chat.Commands()
		return strings.Contains(body, `"name":"github_get"`) && strings.Contains(body, `"name":"github_issue"`) &&
			slices.Contains(commands, "gate") && slices.Contains(commands, "dsh-extension-status")
	})
}
