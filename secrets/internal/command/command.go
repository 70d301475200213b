// Package command holds the commands of secrets.
package command

import (
	"cmp"
	"context"
	"flag"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/dshplugins/dsh-plugins/secrets/internal/vault"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

const defaultFile = ".env"

// options are the flags of the one command that runs, and its outcome.
type options struct {
	file   string
	delete bool
	status int // of the program that run started
}

// Main adds the commands to p, runs it and returns the exit code.
func Main(p plugin.Plugin[vault.Config]) int {
	o := new(options)
	p.Commands = append(o.commands(), p.Commands...)
	useInstallation(p.Commands)
	code := p.Main()
	return cmp.Or(o.status, code)
}

func (o *options) commands() []plugin.Command[vault.Config] {
	file := func(usage string) func(*flag.FlagSet) {
		return func(flags *flag.FlagSet) { flags.StringVar(&o.file, "file", "", usage) }
	}
	here := file("the dotenv `file` (default .env)")
	return []plugin.Command[vault.Config]{
		{Use: "set NAME", Doc: "Store a secret, read from a hidden prompt or standard input", Flags: here, Run: withVault(o.set)},
		{Use: "adopt [NAME...]", Doc: "Protect values that a file already holds; by default, those that look secret", Flags: here, Run: withVault(o.adopt)},
		{Use: "list", Doc: "Show the managed names and their files", Run: withVault(list)},
		{Use: "forget NAME", Doc: "Stop managing a secret", Run: withVault(o.forget), Flags: func(flags *flag.FlagSet) {
			file("the dotenv `file` (default: the one in this project that has the name)")(flags)
			flags.BoolVar(&o.delete, "delete", false, "also delete it from the file")
		}},
		{Use: "run CMD...", Doc: "Run a program with a file's variables and redact its output; put -- before the program", Run: withVault(o.run),
			Flags: file("the dotenv `file` (default: the nearest managed .env, else the only managed file of the project, else the nearest .env)")},
		{Use: "redact", Doc: "Copy standard input to standard output, without the managed values", Run: withVault(filter)},
	}
}

func withVault(run func(context.Context, *vault.Vault, *plugin.Terminal) error) func(context.Context, vault.Config, *plugin.Terminal) error {
	return func(ctx context.Context, c vault.Config, t *plugin.Terminal) error {
		v, err := vault.Open(c, time.Time{})
		if err != nil {
			return err
		}
		return run(ctx, v, t)
	}
}

// useInstallation makes a binary that lies in a DSH profile take that profile's
// config, so that its commands find the registry of the running plugin.
func useInstallation(commands []plugin.Command[vault.Config]) {
	home, profile := vault.Installation()
	if home == "" || len(os.Args) < 2 ||
		!slices.ContainsFunc(commands, func(c plugin.Command[vault.Config]) bool { return strings.Fields(c.Use)[0] == os.Args[1] }) {
		return
	}
	if strings.TrimSpace(os.Getenv("DSH_HOME")) == "" {
		_ = os.Setenv("DSH_HOME", home) // fails only on a malformed name
	}
	ours, _ := os.Stat(home)
	if theirs, err := os.Stat(os.Getenv("DSH_HOME")); err == nil && os.SameFile(ours, theirs) {
		os.Args = slices.Insert(os.Args, 2, "--profile="+profile) // the person's own flag comes later and wins
	}
}

func filter(_ context.Context, v *vault.Vault, t *plugin.Terminal) error {
	view, err := v.View()
	if err != nil {
		return err
	}
	return view.Redactor().Copy(t.Out, t.In)
}
