// Package cli is the command line that every plugin has.
package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dshplugins/dsh-plugins/shared/plugin/internal/bundle"
	"github.com/dshplugins/dsh-plugins/shared/plugin/internal/profile"
)

// App is a plugin with its config type erased.
type App struct {
	bundle.Identity
	// Serve speaks the protocol. With a nil Start it waits for the host's config.
	Serve    func(context.Context, io.Reader, io.Writer, *Start) error
	Validate func(json.RawMessage) error
	Doctor   func(ctx context.Context, settings json.RawMessage, dir string) ([]Diagnosis, error)
	Commands []Command
}

// Start stands in for what DSH would send: the config and the working directory.
type Start struct {
	Config json.RawMessage
	Dir    string
}

// Command is one of the plugin's own commands.
type Command struct {
	Use, Doc string
	Flags    func(*flag.FlagSet)
	Run      func(context.Context, json.RawMessage, *Terminal) error
}

// run is one run of the command line.
type run struct {
	App
	*Terminal
	profileName, configFile string
	started                 bool // usage was valid
}

// Run runs the command that args name, and returns the exit code.
func (a App) Run(args []string) int {
	r := &run{App: a, Terminal: &Terminal{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}}
	root := r.root()
	root.SetArgs(args)
	command, err := root.ExecuteC()
	switch {
	case err == nil:
		return 0
	case !r.started:
		r.Notef("%s: %s\nRun \"%s --help\" for usage.\n", a.Binary, strings.TrimSpace(err.Error()), command.CommandPath())
		return 2
	}
	if !errors.Is(err, ErrReported) {
		r.Notef("%s: %v\n", a.Binary, err)
	}
	if errors.As(err, new(usageError)) {
		return 2
	}
	return 1
}

func (r *run) root() *cobra.Command {
	root := &cobra.Command{
		Use: r.Binary, Short: r.Summary, Version: r.Version,
		SilenceErrors: true, SilenceUsage: true,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
	}
	// Set no template: that links text/template, and with it every unused method of every package.
	flags := root.PersistentFlags()
	flags.StringVar(&r.profileName, "profile", adoptProfile(), "the DSH `profile` to use")
	flags.StringVar(&r.configFile, "config", "", "take the config from this YAML `file`, not from the profile")
	flags.BoolVar(&r.JSON, "json", false, "print JSON")
	for _, own := range r.Commands {
		command := r.command(own.Use, own.Doc, func(ctx context.Context) error {
			settings, err := r.settings()
			if err != nil {
				return err
			}
			return own.Run(ctx, settings.JSON, r.Terminal)
		})
		if own.Flags != nil {
			set := flag.NewFlagSet(own.Use, flag.ContinueOnError)
			own.Flags(set)
			command.Flags().AddGoFlagSet(set)
		}
		root.AddCommand(command)
	}
	root.AddCommand(r.install(), r.uninstall(), r.bundle(), r.serve(), r.call(), r.doctor())
	return root
}

// adoptProfile returns the default profile. An installed binary belongs to the one
// that it lies in, and knows DSH's home even in a shell that has no DSH_HOME.
func adoptProfile() string {
	own, ok := profile.Installed()
	if !ok {
		return "web"
	}
	if strings.TrimSpace(os.Getenv("DSH_HOME")) == "" {
		_ = os.Setenv("DSH_HOME", own.Home) // fails only on a malformed name
	}
	ours, _ := os.Stat(own.Home)
	if theirs, err := os.Stat(os.Getenv("DSH_HOME")); err != nil || !os.SameFile(ours, theirs) {
		return "web"
	}
	return own.Name
}

// command takes its number of operands from use: "A [B]" is one or two, "A..." one or more.
func (r *run) command(use, doc string, do func(context.Context) error) *cobra.Command {
	operands := strings.Fields(use)[1:]
	least := len(operands) - strings.Count(use, "[")
	return &cobra.Command{
		Use: use, Short: doc,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) < least || len(args) > len(operands) && !strings.Contains(use, "...") {
				return errors.New("usage: " + r.Binary + " " + use)
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) (err error) {
			r.started, r.Args = true, args
			if r.Dir, err = os.Getwd(); err != nil {
				return err
			}
			return do(command.Context())
		},
	}
}

func (r *run) profile() (profile.Profile, error) {
	p, err := profile.Find(r.profileName)
	if err != nil {
		return p, usageError{err}
	}
	return p, nil
}

// settings returns the config that the flags select, validated.
func (r *run) settings() (profile.Settings, error) {
	settings, err := r.readSettings()
	if err != nil {
		return settings, Usagef("bad config: %w", err)
	}
	if err := r.Validate(settings.JSON); err != nil {
		return settings, Usagef("bad config: %s: %w", cmp.Or(settings.Source, "the defaults"), err)
	}
	return settings, nil
}

func (r *run) readSettings() (profile.Settings, error) {
	if r.configFile != "" {
		return profile.ReadSettings(r.configFile)
	}
	p, err := r.profile()
	if err != nil {
		return profile.Settings{}, err
	}
	// A misspelt profile must not pass for one with the default config.
	if _, err := os.Stat(p.Dir()); err != nil && p.Name != "web" && p.Name != "headless" {
		return profile.Settings{}, errors.New("there is no DSH profile at " + p.Dir())
	}
	return p.Settings(r.Row, r.Package)
}
