package command

import (
	"context"
	"fmt"

	"github.com/dshplugins/dsh-plugins/prgate/internal/gate"
	"github.com/dshplugins/dsh-plugins/prgate/internal/policy"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

type checkedPath struct {
	Path      string          `json:"path"`
	Decision  policy.Decision `json:"decision"`
	MatchedBy string          `json:"matchedBy"`
}

type checkReport struct {
	Decision policy.Decision `json:"decision"`
	Paths    []checkedPath   `json:"paths"`
}

func check(_ context.Context, c gate.Config, t *plugin.Terminal) error {
	judge, err := c.Judge()
	if err != nil {
		return err
	}
	project := judge.Project(t.Dir)
	report := checkReport{Decision: policy.Allow}
	for _, path := range t.Args {
		ruling := project.Decide(t.Dir, path)
		report.Paths = append(report.Paths, checkedPath{ruling.Path, ruling.Decision, ruling.MatchedBy})
		if report.Decision != policy.Deny && ruling.Decision != policy.Allow {
			report.Decision = ruling.Decision
		}
		if !t.JSON {
			printRuling(t, ruling)
		}
	}
	if t.JSON {
		if err := t.PrintJSON(report); err != nil {
			return err
		}
		if err := project.Err(); err != nil {
			return err // the JSON has no place for the cause
		}
	}
	if report.Decision != policy.Allow {
		return plugin.ErrReported
	}
	return nil
}

func printRuling(t *plugin.Terminal, ruling policy.Ruling) {
	tone := map[policy.Decision]plugin.Tone{policy.Allow: plugin.Good, policy.Ask: plugin.Warning, policy.Deny: plugin.Bad}[ruling.Decision]
	line := ruling.Path
	if ruling.Decision != policy.Allow {
		line += ": " + ruling.Why
	}
	t.Printf("%s %s\n", t.Paint(tone, fmt.Sprintf("%-5s", ruling.Decision)), plugin.Printable(line))
}
