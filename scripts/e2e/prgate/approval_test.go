package prgate_test

import (
	"testing"

	"github.com/dshplugins/dsh-plugins/scripts/internal/expect"
	"github.com/dshplugins/dsh-plugins/scripts/internal/harness"
)

const workflow = ".github/workflows/ci.yml"

func TestWorkflowNeedsApproval(t *testing.T) {
	expect.BothProfiles(t, func(t *testing.T, profile string) {
		project := harness.NewProject(t, nil)
		chat := harness.New(t, harness.Options{Profile: profile, Plugins: []string{"prgate"}, Attended: true}).Start(project)

		rejected := chat.Call(harness.Write(workflow, "rejected"))
		expect.Asked(t, rejected, workflow)
		expect.Failure(t, rejected, "declined")
		expect.NoFile(t, project, workflow)

		chat.Subagent(func(child *harness.Conversation) {
			delegated := child.Call(harness.Write(workflow, "delegated").Approved())
			expect.Unasked(t, delegated)
			expect.Failure(t, delegated, "nobody could be asked", "subagent")
		})
		expect.NoFile(t, project, workflow)

		given := chat.Call(harness.Write(workflow, "given").Approved())
		expect.Asked(t, given, workflow)
		expect.Success(t, given)

		// Approval is for one call.
		again := chat.Call(harness.Write(workflow, "again"))
		expect.Asked(t, again, workflow)
		expect.Failure(t, again, "declined")
		chat.End()

		expect.File(t, project, workflow, "given")
		denied := "write denied " + workflow + " .github/workflows/**"
		expectLedger(t, project, denied, denied, "write written "+workflow, denied)
	})
}

func TestNobodyToAsk(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		options harness.Options
		why     string
	}{
		"headless":             {harness.Options{}, "headless"},
		"headless full access": {harness.Options{Attended: true, Env: []string{harness.FullAccess}}, "full access"},
		"web full access":      {harness.Options{Profile: harness.Web, Env: []string{harness.FullAccess}}, "full access"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			project := harness.NewProject(t, nil)
			chat := newDSH(t, c.options, nil).Start(project)
			result := chat.Call(harness.Write(workflow, "x").Approved())
			chat.End()
			expect.Unasked(t, result)
			expect.Failure(t, result, "nobody could be asked", c.why, workflow)
			expect.NoFile(t, project, workflow)
		})
	}
}
