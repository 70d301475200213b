package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/dshplugins/dsh-plugins/shared/internal/core"
	"github.com/dshplugins/dsh-plugins/shared/plugin/exchange"
)

func (r *run) doctor() *cobra.Command {
	return r.command("doctor", "Check the config and what the plugin needs", interruptible(func(ctx context.Context) error {
		found := r.diagnoseHost(ctx)
		plugin, settings, configErr := r.configure()
		if configErr != nil {
			found = append(found, exchange.Diagnosis{Tone: exchange.Bad, Text: configErr.Error()})
		} else {
			found = append(found, exchange.Diagnosis{Tone: exchange.Good, Text: "config: " + settings.Source})
			found = append(found, plugin.Doctor(ctx, r.Dir)...)
		}
		healthy := !slices.ContainsFunc(found, func(d exchange.Diagnosis) bool { return d.Tone == exchange.Bad })
		if r.JSON {
			if err := r.PrintJSON(map[string]any{"ok": healthy, "checks": found}); err != nil {
				return err
			}
		} else {
			for _, d := range found {
				r.Printf("%s %s\n", r.Paint(d.Tone, fmt.Sprintf("%-7s", d.Tone)), core.Printable(d.Text))
			}
		}
		switch {
		case configErr != nil:
			return usageError{ErrReported}
		case !healthy:
			return ErrReported
		}
		return nil
	}))
}

func (r *run) diagnoseHost(ctx context.Context) []exchange.Diagnosis {
	h, err := r.host()
	if err != nil {
		return []exchange.Diagnosis{{Tone: exchange.Warning, Text: err.Error()}}
	}
	found := h.Diagnose(ctx)
	for _, other := range r.installedHosts() {
		if a := other.Agent(); r.guessed && a.Program != r.agentID {
			found = append(found, exchange.Diagnosis{Tone: exchange.Good, Text: fmt.Sprintf("also installed in %s; to check that, add --agent %s", a.Name, a.Program)})
		}
	}
	for _, limit := range h.Limits() {
		found = append(found, exchange.Diagnosis{Tone: exchange.Warning, Text: limit})
	}
	return found
}
