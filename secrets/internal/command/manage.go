package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dshplugins/dsh-plugins/secrets/internal/vault"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

func (o *options) adopt(ctx context.Context, v *vault.Vault, t *plugin.Terminal) error {
	target, err := v.Target(ctx, t.Dir, cmp.Or(o.file, defaultFile))
	if err != nil {
		return err
	}
	adopted, err := v.Adopt(ctx, target, t.Args)
	if err != nil {
		return err
	}
	items, err := v.List()
	if err != nil {
		return err
	}
	for _, item := range items {
		if note := caution(item); note != "" && item.Path == adopted.Path && slices.Contains(adopted.Names, item.Name) {
			t.Notef("Warning: %s is %s.\n", item.Name, note)
		}
	}
	if t.JSON {
		return t.PrintJSON(adopted)
	}
	if path := plugin.Printable(adopted.Path); len(adopted.Names) == 0 {
		t.Printf("Nothing in %s looks secret.\n", path)
	} else {
		t.Printf("Managing %s in %s.\n", strings.Join(adopted.Names, ", "), path)
	}
	if len(adopted.Left) > 0 {
		t.Printf("Left unmanaged: %s. To protect one, name it after \"secrets adopt\".\n", strings.Join(adopted.Left, ", "))
	}
	return nil
}

func caution(item vault.Item) string {
	switch {
	case item.Problem != "":
		return "unreadable: " + item.Problem
	case item.Missing:
		return `missing; if its file has moved, run "secrets adopt" there`
	case item.TooShort:
		return "too short to redact"
	case item.Common:
		return "a common word, so harmless text is redacted too"
	}
	return ""
}

func list(_ context.Context, v *vault.Vault, t *plugin.Terminal) error {
	items, err := v.List()
	switch {
	case err != nil:
		return err
	case t.JSON:
		return t.PrintJSON(map[string]any{"entries": items})
	case len(items) == 0:
		t.Printf("No secrets are managed. Add one with \"secrets set NAME\", or protect a .env with \"secrets adopt\".\n")
	}
	table := tabwriter.NewWriter(t.Out, 0, 0, 2, ' ', 0)
	for _, item := range items {
		row := plugin.Printable(item.Name) + "\t" + plugin.Printable(item.Path)
		if note := caution(item); note != "" {
			row += "  " + t.Paint(plugin.Warning, "("+plugin.Printable(note)+")")
		}
		_, _ = fmt.Fprintln(table, row) // Flush reports the error
	}
	return table.Flush()
}

func (o *options) forget(ctx context.Context, v *vault.Vault, t *plugin.Terminal) error {
	name := t.Args[0]
	path, err := o.fileOf(v, t.Dir, name)
	if err != nil {
		return err
	}
	if err := v.Forget(ctx, path, name, o.delete); err != nil {
		return err
	}
	if t.JSON {
		return t.PrintJSON(map[string]any{"name": name, "path": path, "deleted": o.delete})
	}
	outcome := "Stopped managing %s; its value is still in %s."
	if o.delete {
		outcome = "Deleted %s from %s."
	}
	t.Printf(outcome+" A running DSH guards it until it restarts.\n", plugin.Printable(name), plugin.Printable(path))
	return nil
}

// fileOf returns the file in which to forget name. It never picks another project's.
func (o *options) fileOf(v *vault.Vault, dir, name string) (string, error) {
	if o.file != "" {
		located, err := toolcall.Locate(dir, o.file)
		return located.Real, err
	}
	items, err := v.List()
	if err != nil {
		return "", err
	}
	var all []string
	for _, item := range items {
		if item.Name == name {
			all = append(all, item.Path)
		}
	}
	if len(all) == 0 {
		return "", errors.New(`no variable of that name is managed; see "secrets list"`)
	}
	if here := inProject(dir, all); len(here) == 1 {
		return here[0], nil
	}
	return "", fmt.Errorf("%s is managed in %s; say which file with --file", name, plugin.Printable(strings.Join(all, " and ")))
}

// inProject returns those of the real paths that lie in dir's project.
func inProject(dir string, paths []string) []string {
	root, err := toolcall.Locate(dir, toolcall.Root(dir))
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		_, ok := toolcall.Within(root.Real, path)
		return err != nil || !ok
	})
}
