package command

import (
	"context"
	"errors"

	"github.com/dshplugins/dsh-plugins/prgate/internal/gate"
	"github.com/dshplugins/dsh-plugins/prgate/internal/residue"
	"github.com/dshplugins/dsh-plugins/prgate/internal/source"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

type finding struct {
	Path  string        `json:"path"`
	Line  int           `json:"line"`
	Kind  string        `json:"kind"`
	Class residue.Class `json:"class"`
}

func findingsIn(path string, found []residue.Finding) []finding {
	findings := make([]finding, len(found))
	for i, f := range found {
		findings[i] = finding{path, f.Line, f.Kind, f.Class}
	}
	return findings
}

func printFindings(t *plugin.Terminal, findings []finding) {
	for _, f := range findings {
		t.Printf("%s:%d: %s (%s)\n", plugin.Printable(f.Path), f.Line, t.Paint(plugin.Warning, f.Kind), f.Class)
	}
}

// scan goes on past a file that it cannot read, so that one bad operand hides nothing.
func scan(_ context.Context, _ gate.Config, t *plugin.Terminal) error {
	findings := []finding{}
	var unread []error
	for _, path := range t.Args {
		text, err := source.Read(path)
		if err != nil {
			unread = append(unread, err)
			continue
		}
		findings = append(findings, findingsIn(path, residue.Scan(path, text))...)
	}
	if t.JSON {
		if err := t.PrintJSON(map[string]any{"findings": findings}); err != nil {
			return err
		}
	} else {
		printFindings(t, findings)
	}
	switch {
	case len(unread) > 0:
		return plugin.Usagef("not scanned: %w", errors.Join(unread...))
	case len(findings) > 0:
		return plugin.ErrReported
	case !t.JSON:
		t.Printf("No residue.\n")
	}
	return nil
}
