package command

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"slices"

	"github.com/dshplugins/dsh-plugins/prgate/internal/finding"
	"github.com/dshplugins/dsh-plugins/prgate/internal/gate"
	"github.com/dshplugins/dsh-plugins/prgate/internal/ledger"
	"github.com/dshplugins/dsh-plugins/prgate/internal/loss"
	"github.com/dshplugins/dsh-plugins/prgate/internal/policy"
	"github.com/dshplugins/dsh-plugins/prgate/internal/shellpolicy"
	"github.com/dshplugins/dsh-plugins/shared/agent"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

type checkedPath struct {
	Path      string          `json:"path"`
	Decision  plugin.Decision `json:"decision"`
	MatchedBy string          `json:"matchedBy"`
}

type checkReport struct {
	Decision plugin.Decision       `json:"decision"`
	Paths    []checkedPath         `json:"paths"`
	Writes   []string              `json:"writes,omitzero"`
	Concerns []shellpolicy.Concern `json:"concerns,omitempty"`
	Findings []finding.Finding     `json:"findings,omitempty"`
}

type checkOptions struct{ shell *string }

func checkCommand() plugin.Command[gate.Config] {
	o := new(checkOptions)
	return plugin.Command[gate.Config]{
		Use: "check [PATH...]", Doc: "Say whether the agent may write these paths, or run a command", Run: o.run,
		Flags: func(flags *flag.FlagSet) {
			flags.Func("shell", "judge this bash `command`, without running it", func(text string) error {
				o.shell = &text
				return nil
			})
		},
	}
}

func (o *checkOptions) run(ctx context.Context, c gate.Config, t *plugin.Terminal) error {
	if (o.shell == nil) == (len(t.Args) == 0) {
		return plugin.Usagef("give either paths, or --shell and one command in quotes")
	}
	judge, err := c.Judge()
	if err != nil {
		return err
	}
	project := judge.Project(t.Dir)
	report := checkReport{Decision: plugin.Allow, Paths: []checkedPath{}}
	var rulings []policy.Ruling
	for _, path := range t.Args {
		rulings = append(rulings, project.Decide(t.Dir, path))
	}
	shellpolicy.ExemptIgnored(ctx, project, t.Dir, rulings)
	for _, ruling := range rulings {
		report.add(t, ruling, ruling.Decision)
	}
	if o.shell != nil {
		command := c.JudgeCommand(ctx, project, t.Dir, t.Dir, *o.shell)
		command.NoteLosses(ctx, loss.Judge{Root: project.Root(), Ledger: ledger.Open(project.Root(), c.LedgerPath)})
		report.addCommand(t, &c, project, command)
	}
	if t.JSON {
		if err := t.PrintJSON(report); err != nil {
			return err
		}
		if err := project.Err(); err != nil {
			return err // the JSON has no place for the cause
		}
	}
	if report.Decision != plugin.Allow {
		return plugin.ErrReported
	}
	return nil
}

func (r *checkReport) add(t *plugin.Terminal, ruling policy.Ruling, enforced plugin.Decision) {
	r.Paths = append(r.Paths, checkedPath{ruling.Path, ruling.Decision, ruling.MatchedBy})
	r.note(t, ruling, enforced)
}

// note counts a ruling towards the decision, and prints it.
func (r *checkReport) note(t *plugin.Terminal, ruling policy.Ruling, enforced plugin.Decision) {
	if r.Decision != plugin.Deny && enforced != plugin.Allow {
		r.Decision = enforced
	}
	if !t.JSON {
		printRuling(t, ruling)
	}
}

func (r *checkReport) addCommand(t *plugin.Terminal, c *gate.Config, project *policy.Project, command gate.Command) {
	r.Writes = command.Paths(project.Root())
	// A folder is shown with the decision on the files in it.
	folder := 0
	for i, target := range command.Targets {
		if top := &command.Targets[folder]; !target.Inside {
			folder = i
		} else if target.Decision != plugin.Allow && top.Decision != plugin.Deny {
			top.Decision, top.MatchedBy, top.Why = target.Decision, target.MatchedBy, "because of "+target.Path
		}
	}
	waived := false
	for _, ruling := range shellpolicy.Rulings(command.Targets, func(t shellpolicy.Target) bool { return !t.Inside && !t.Write.Implied || t.Decision != plugin.Allow }) {
		r.add(t, ruling, c.Enforced(ruling))
		waived = waived || c.Enforced(ruling) != ruling.Decision
	}
	r.Concerns = slices.DeleteFunc(command.Concerns, func(c shellpolicy.Concern) bool { return c.Later })
	for _, concern := range r.Concerns {
		ruling := policy.Ruling{Path: "the command", Decision: plugin.Ask, MatchedBy: concern.MatchedBy, Why: concern.Why}
		r.note(t, ruling, c.Enforced(ruling))
		waived = waived || c.Enforced(ruling) != plugin.Ask
	}
	for _, path := range slices.Sorted(maps.Keys(command.Findings)) {
		r.Findings = append(r.Findings, command.Findings[path]...)
	}
	if finding.Errors(r.Findings) > 0 && c.BlocksShellResidue() {
		r.Decision = plugin.Deny
	}
	if command.Err != nil {
		t.Notef("The command was not read to its end: %v\n", command.Err)
	}
	if t.JSON {
		return
	}
	printFindings(t, r.Findings)
	if waived {
		t.Printf("shellMode is %s, so %s does not enforce this.\n", c.ShellMode, agent.Current().Name)
	}
	if len(r.Paths)+len(r.Concerns) == 0 {
		t.Printf("No write is seen. The command would run, and what it changes is left to the audit.\n")
	}
}

func printRuling(t *plugin.Terminal, ruling policy.Ruling) {
	tone := map[plugin.Decision]plugin.Tone{plugin.Allow: plugin.Good, plugin.Ask: plugin.Warning, plugin.Deny: plugin.Bad}[ruling.Decision]
	line := ruling.Path
	if ruling.Decision != plugin.Allow {
		line += ": " + ruling.Why
	}
	t.Printf("%s %s\n", t.Paint(tone, fmt.Sprintf("%-5s", ruling.Decision)), plugin.Printable(line))
}
