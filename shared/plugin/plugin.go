// Package plugin declares a plugin for DeepSeek Harness (DSH) and serves it.
//
// A [Plugin] turns a config struct into [Features]: tools and skills for the model,
// and a guard over the host's own tools. [Plugin.Main] makes that a complete program,
// which speaks MCP, installs itself into DSH and has a command line.
//
// One process serves many conversations in many projects at once. Handlers run
// concurrently, and take the directory from their [Caller], never from the process.
package plugin

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/dshplugins/dsh-plugins/shared/config"
	"github.com/dshplugins/dsh-plugins/shared/plugin/internal/bundle"
	"github.com/dshplugins/dsh-plugins/shared/plugin/internal/cli"
)

// version is stamped into release builds with -ldflags -X.
var version string

// Plugin declares a plugin whose config is the struct C. See package [config] for its tags.
type Plugin[C any] struct {
	Name    string // of the binary
	Summary string // one line, for --help and the bundle
	Bundle  string // name of the DSH bundle; default "dsh-" + Name
	Row     string // id of its config row; default Bundle

	// New returns what the plugin offers under a valid config. It runs at every
	// start, so it should do no slow work. Its error is reported as bad config.
	New func(C) (Features, error)

	// FailClosed lists the tools that are denied while the plugin cannot say what
	// it guards, because its config is bad or its binary does not start. Without
	// it, a [Guard] that cannot decide lets the call go on.
	FailClosed []string

	// Commands are added to the command line.
	Commands []Command[C]
}

// Features is what a configured plugin offers. Every part is optional.
type Features struct {
	Tools []Tool
	Guard *Guard

	// Skills returns the skills of a conversation in dir, which may be empty. See [SkillsIn].
	Skills func(ctx context.Context, dir string) ([]Skill, error)

	// Doctor checks what the plugin needs in order to work in dir.
	Doctor func(ctx context.Context, dir string) []Diagnosis
}

// Main runs the command line and returns the exit code: 0 for success, 1 for a
// refusal or failure, 2 for bad usage or config.
func (p Plugin[C]) Main() int {
	app := cli.App{
		Identity: p.identity(),
		Serve:    p.serve,
		Doctor: func(ctx context.Context, settings json.RawMessage, dir string) ([]Diagnosis, error) {
			features, err := p.configure(settings)
			if err != nil || features.Doctor == nil {
				return nil, err
			}
			return features.Doctor(ctx, dir), nil
		},
		Validate: func(settings json.RawMessage) error {
			_, err := p.configure(settings)
			return err
		},
	}
	for _, command := range p.Commands {
		app.Commands = append(app.Commands, command.untyped())
	}
	return app.Run(os.Args[1:])
}

// Serve speaks the protocol on in and out until in ends or ctx is done. The
// plugin offers nothing until the host has sent its config with dsh/describe.
func (p Plugin[C]) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	return p.serve(ctx, in, out, nil)
}

func (p Plugin[C]) serve(ctx context.Context, in io.Reader, out io.Writer, start *cli.Start) error {
	s, err := newServer(p.identity(), p.configure)
	if err != nil {
		return err
	}
	if start != nil {
		s.dir = start.Dir
		if _, err := s.load(start.Config); err != nil {
			return err
		}
	}
	return s.run(ctx, in, out)
}

func (p Plugin[C]) configure(settings json.RawMessage) (Features, error) {
	c, err := config.Decode[C](settings)
	if err != nil {
		return Features{}, err
	}
	return p.New(c)
}

func (p Plugin[C]) identity() bundle.Identity {
	if p.Name == "" || p.New == nil {
		panic(fmt.Sprintf("plugin %q needs both Name and New", p.Name))
	}
	built := version
	if info, ok := debug.ReadBuildInfo(); ok {
		built = cmp.Or(version, info.Main.Version)
	}
	name := cmp.Or(p.Bundle, "dsh-"+p.Name)
	return bundle.Identity{
		Binary: p.Name, Summary: p.Summary, Package: name, Row: cmp.Or(p.Row, name),
		Version: cmp.Or(built, "(devel)"), FailClosed: p.FailClosed,
	}
}
