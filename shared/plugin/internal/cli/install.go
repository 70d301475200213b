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
		binary, err := p.Install(ctx, r.Identity)
		if err != nil {
			return err
		}
		if r.JSON {
			return r.PrintJSON(map[string]string{"profile": p.Name, "binary": binary})
		}
		r.Printf("Installed %s into DSH profile %s. Restart DSH to load it.\nIts binary is now at %s\n", r.Package, p.Name, binary)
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
	var dir string
	command := r.command("bundle", "Write the tarball that \"dsh plugin add\" installs", func(context.Context) error {
		absolute, err := filepath.Abs(dir)
		if err != nil {
			return err
		}
		path, err := bundle.Write(r.Identity, absolute)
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
	return command
}
