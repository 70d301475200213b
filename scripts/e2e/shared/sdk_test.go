package shared_test

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/dshplugins/dsh-plugins/scripts/internal/expect"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

type sdkRun struct {
	Tools   []sdkTool
	Results []harness.Result
}

type sdkTool struct {
	Name        string
	InputSchema struct{ Required []string }
	Annotations struct{ ReadOnlyHint bool }
}

// runSDK makes calls in project. answer is the client's reply to an elicitation; if empty, it cannot be asked.
func runSDK(t *testing.T, project *harness.Project, answer string, calls ...harness.Call) sdkRun {
	t.Helper()
	script, err := filepath.Abs("testdata/client.mjs")
	if err != nil {
		t.Fatal(err)
	}
	encoded, err := json.Marshal(calls)
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(harness.Node(t), script, harness.Checks(t), harness.Build(t, testPlugin), answer, string(encoded))
	cmd.Dir, cmd.Env = project.Dir, []string{"HOME=" + harness.Scratch(t)}
	var run sdkRun
	if err := json.Unmarshal([]byte(harness.Output(t, cmd)), &run); err != nil {
		t.Fatal(err)
	}
	return run
}

func TestSDKListsAndCalls(t *testing.T) {
	t.Parallel()
	project := harness.NewProject(t, nil)
	run := runSDK(t, project, "", harness.Tool("explode", nil), greet("Ada"), greet(7))

	tools := map[string]sdkTool{}
	for _, tool := range run.Tools {
		tools[tool.Name] = tool
	}
	if got := tools["greet"]; !got.Annotations.ReadOnlyHint || !slices.Equal(got.InputSchema.Required, []string{"name"}) {
		t.Errorf("greet is listed as %+v", got)
	}
	if got := tools["append_note"]; got.Annotations.ReadOnlyHint || !slices.Equal(got.InputSchema.Required, []string{"path", "text"}) {
		t.Errorf("append_note is listed as %+v", got)
	}
	expect.Failure(t, run.Results[0], "panic")
	expect.Success(t, run.Results[1], "Hello, Ada, from "+project.Dir)
	expect.Failure(t, run.Results[2], "invalid arguments", "name")
}

func TestSDKConsent(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ answer, refusal string }{
		"given":       {"accept", ""},
		"refused":     {"decline", "declined"},
		"dismissed":   {"cancel", "dismissed"},
		"unavailable": {"", "nobody could be asked"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			project := harness.NewProject(t, nil)
			result := runSDK(t, project, c.answer, note("note.txt", "once")).Results[0]
			if c.answer != "" {
				expect.Asked(t, result, `Append "once" to note.txt?`)
			}
			if c.refusal == "" {
				expect.Success(t, result, "Appended to note.txt")
				expect.File(t, project, "note.txt", "once")
			} else {
				expect.Failure(t, result, c.refusal)
				expect.NoFile(t, project, "note.txt")
			}
		})
	}
}
