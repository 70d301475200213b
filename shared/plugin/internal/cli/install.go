package cli

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/dshplugins/dsh-plugins/shared/plugin/internal/bundle"
)

func (r *run) install() *cobra.Command {
	return r.command("install", "Add this plugin to a DSH profile, or upgrade it there", interruptible(func(ctx context.Context) error {
		p, err := r.profile()
		if err != nil {
			return err
		}
		if isTerminal(r.Err) {
			r.Notef("Installing %s into %s ...\n", r.Package, p.Dir())
		}
		replaced, foreign := p.Foreign(r.Package)
		binary, err := p.Install(ctx, r.Identity)
		if err != nil {
			return err
		}
		if r.JSON {
			return r.PrintJSON(map[string]string{"profile": p.Name, "binary": binary, "replaced": replaced})
		}
		r.Printf("Installed %s into DSH profile %s. Restart DSH to load it.\nIts binary is now at %s\n", r.Package, p.Name, binary)
		if foreign {
			r.Printf("It replaced the JavaScript plugin of that name, and uses the same config. To go back:\n  dsh plugin --profile %s add '%s'\n", p.Name, replaced)
		}
		return nil
	}))
}

func (r *run) uninstall() *cobra.Command {
	return r.command("uninstall", "Remove this plugin from a DSH profile, keeping its config and data", interruptible(func(ctx context.Context) error {
		p, err := r.profile()
		if err != nil {
			return err
		}
		had := p.Has(r.Package)
		if had {
			if err := p.Uninstall(ctx, r.Identity); err != nil {
				return err
			}
		}
		switch {
		case r.JSON:
			return r.PrintJSON(map[string]any{"profile": p.Name, "removed": had})
		case had:
			r.Printf("Removed %s from DSH profile %s. Restart DSH to unload it.\n", r.Package, p.Name)
		default:
			r.Printf("%s is not installed in DSH profile %s.\n", r.Package, p.Name)
		}
		return nil
	}))
}

func (r *run) bundle() *cobra.Command {
	var dir, binary string
	command := r.command("bundle", "Write the tarball that \"dsh plugin add\" installs", func(context.Context) error {
		absolute, err := filepath.Abs(dir)
		if err != nil {
			return err
		}
		build, err := bundle.Running()
		if binary != "" {
			build, err = bundle.Inspect(binary)
		}
		if err != nil {
			return err
		}
		path, err := bundle.Write(r.Identity, build, absolute)
		if err != nil {
			return err
		}
		if r.JSON {
			return r.PrintJSON(map[string]string{"path": path})
		}
		r.Printf("%s\n", path)
		return nil
	})
	command.Flags().StringVarP(&dir, "output", "o", ".", "the `folder` to write to")
	command.Flags().StringVar(&binary, "binary", "", "pack this `file`, the same program built for another platform")
	return command
}
