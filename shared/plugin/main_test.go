package plugin_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"notes": func() { os.Exit(notes().Main()) }})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits CODE PROGRAM ARG... runs a program and checks its exit code.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				if err := ts.Exec(args[1], args[2:]...); fmt.Sprint(err) != "exit status "+args[0] {
					ts.Fatalf("got %v; want exit status %s", err, args[0])
				}
			},
		},
	})
}

// On the newest MCP revision the client repeats the call with the answer, and could repeat it twice.
func TestAnAnswerCannotBeReplayedOrForged(t *testing.T) {
	dir := t.TempDir()
	serve := exec.CommandContext(t.Context(), "notes", "serve")
	serve.Dir, serve.Env = dir, append(os.Environ(), "DSH_HOME="+t.TempDir())
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		Capabilities:   &mcp.ClientCapabilities{Elicitation: &mcp.ElicitationCapabilities{}},
		MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true},
	})
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: serve}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = session.Close() }()
	call := func(path, state string) *mcp.CallToolResult {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{
			Name: "save", Arguments: saveInput{path}, RequestState: state,
			InputResponses: mcp.InputResponseMap{"consent": &mcp.ElicitResult{Action: "accept"}},
		})
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
	asked := call("a.txt", "")
	if !asked.NeedsInput() {
		t.Fatalf("an answer without a question was taken: %+v", asked)
	}
	forged, first, second := call("a.txt", "made-up"), call("swapped.txt", asked.RequestState), call("a.txt", asked.RequestState)
	if !forged.IsError || first.IsError || !second.IsError {
		t.Errorf("errors: forged %v, first %v, replay %v", forged.IsError, first.IsError, second.IsError)
	}
	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	if data, _ := os.ReadFile(filepath.Join(dir, "a.txt")); string(data) != "x" || len(files) != 1 {
		t.Errorf("a.txt holds %q, among %s; want exactly the planned write", data, strings.Join(files, ", "))
	}
}
