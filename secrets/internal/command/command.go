// Package command holds the commands of secrets.
package command

import (
	"cmp"
	"context"
	"flag"
	"strings"

	"github.com/dshplugins/dsh-plugins/secrets/internal/guard"
	"github.com/dshplugins/dsh-plugins/secrets/internal/vault"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

const defaultFile = ".env"

// options are the flags of the one command that runs, and its outcome.
type options struct {
	file   string
	shell  string
	delete bool
	status int // of the program that run started
}

// Main adds the commands to p, runs it and returns the exit code.
func Main(p plugin.Plugin[vault.Config]) int {
	o := new(options)
	p.Commands = o.commands()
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
		{Use: "adopt [NAME...]", Doc: "Protect what was not found, or was excluded: the named values of a file, or those that look secret", Run: withVault(o.adopt),
			Flags: file("the `file`, in any format (default .env)")},
		{Use: "list", Doc: "Show what is protected here, and why", Run: withVault(list)},
		{Use: "exclude [NAME...]", Doc: "Stop protecting the named values, or with no name a whole file or folder", Run: withVault(o.exclude),
			Flags: file("the `file` or folder (default: the one file in this project that has the name, else the environment)")},
		{Use: "forget NAME", Doc: "Exclude one value, or delete it", Run: withVault(o.forget), Flags: func(flags *flag.FlagSet) {
			file("the dotenv `file` (default: the one in this project that has the name)")(flags)
			flags.BoolVar(&o.delete, "delete", false, "delete it from its dotenv file")
		}},
		o.runCommand(),
		{Use: "check", Doc: "Say whether the model may run a shell command here", Run: withVault(o.check), Flags: func(flags *flag.FlagSet) {
			flags.StringVar(&o.shell, "shell", "", "the bash `command` to judge; it is not run")
		}},
		{Use: "redact", Doc: "Copy standard input to standard output, without the secrets", Run: withVault(filter)},
	}
}

func withVault(run func(context.Context, *vault.Vault, *plugin.Terminal) error) func(context.Context, vault.Config, *plugin.Terminal) error {
	return func(ctx context.Context, c vault.Config, t *plugin.Terminal) error {
		v, err := vault.Open(c)
		if err != nil {
			return err
		}
		return run(ctx, v, t)
	}
}

func filter(_ context.Context, v *vault.Vault, t *plugin.Terminal) error {
	view, err := v.View(t.Dir)
	if err != nil {
		return err
	}
	return view.Redactor().Copy(t.Out, t.In)
}

func (o *options) check(_ context.Context, v *vault.Vault, t *plugin.Terminal) error {
	if o.shell == "" {
		return plugin.Usagef("give the command to judge, as in: secrets check --shell 'cat .env'")
	}
	verdict, err := guard.Shell(v, o.shell, t.Dir)
	if err != nil {
		return err
	}
	if t.JSON {
		err = t.PrintJSON(map[string]any{"decision": verdict.Decision, "reason": verdict.Reason})
	} else {
		t.Printf("%s\n", strings.TrimSuffix(string(verdict.Decision)+": "+plugin.Printable(verdict.Reason), ": "))
	}
	if err == nil && verdict.Decision != plugin.Allow {
		return plugin.ErrReported
	}
	return err
}
