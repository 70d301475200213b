package cli

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/dshplugins/dsh-plugins/shared/plugin/internal/profile"
)

// A Diagnosis is one line of the doctor command.
type Diagnosis struct {
	Tone Tone   `json:"status"`
	Text string `json:"text"`
}

func (r *run) doctor() *cobra.Command {
	return r.command("doctor", "Check the config and what the plugin needs", interruptible(func(ctx context.Context) error {
		settings, configErr := r.settings()
		found := []Diagnosis{r.diagnoseInstall(settings), r.diagnoseConfig(settings, configErr)}
		if configErr == nil {
			own, err := r.Doctor(ctx, settings.JSON, r.Dir)
			if err != nil {
				return err
			}
			found = append(found, own...)
		}
		healthy := !slices.ContainsFunc(found, func(d Diagnosis) bool { return d.Tone == Bad })
		if r.JSON {
			if err := r.PrintJSON(map[string]any{"ok": healthy, "checks": found}); err != nil {
				return err
			}
		} else {
			for _, d := range found {
				r.Printf("%s %s\n", r.Paint(d.Tone, fmt.Sprintf("%-7s", d.Tone)), Printable(d.Text))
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

func (r *run) diagnoseConfig(settings profile.Settings, err error) Diagnosis {
	switch {
	case err != nil:
		return Diagnosis{Bad, err.Error()}
	case settings.Source == "":
		return Diagnosis{Good, fmt.Sprintf("config: the defaults, since DSH profile %s sets none for row %q", r.profileName, r.Row)}
	}
	return Diagnosis{Good, "config: " + settings.Source}
}

func (r *run) diagnoseInstall(settings profile.Settings) Diagnosis {
	p, err := r.profile()
	if err != nil {
		return Diagnosis{Warning, err.Error()}
	}
	mend := fmt.Sprintf("run \"%s install --profile %s\"", r.Binary, p.Name)
	if !p.Has(r.Package) {
		return Diagnosis{Warning, fmt.Sprintf("not installed in DSH profile %s; to use it there, %s", p.Name, mend)}
	}
	if _, err := os.Stat(p.Binary(r.Identity)); err != nil {
		return Diagnosis{Bad, fmt.Sprintf("DSH profile %s loads %s, but not with this binary; %s", p.Name, r.Package, mend)}
	}
	if settings.Disabled {
		return Diagnosis{Warning, fmt.Sprintf("installed in DSH profile %s, but row %q is disabled; remove \"disabled: true\" to use it", p.Name, r.Row)}
	}
	return Diagnosis{Good, "installed at " + p.Binary(r.Identity)}
}
