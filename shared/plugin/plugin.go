// Package plugin declares a plugin for DeepSeek Harness (DSH).
//
// A [Plugin] turns a config struct into [Features]: tools and skills for the model,
// commands and pages for the person, and hooks into the host's own work. [Plugin.Main] makes that a complete program,
// which speaks MCP, installs itself into DSH and has a command line.
//
// The values that handlers get and return, such as [Call] and [Verdict], are documented
// in package [exchange].
//
// One process serves many conversations in many projects at once. Handlers run
// concurrently, and take the directory from their [Caller], never from the process.
package plugin

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/dshplugins/dsh-plugins/shared/config"
	"github.com/dshplugins/dsh-plugins/shared/internal/cli"
	"github.com/dshplugins/dsh-plugins/shared/internal/core"
	"github.com/dshplugins/dsh-plugins/shared/internal/host/dsh"
	"github.com/dshplugins/dsh-plugins/shared/internal/tamper"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

// version is stamped into release builds with -ldflags -X.
var version string

// Version returns the program's version: "vX.Y.Z" for a release, a pseudo-version
// after "go install", and "(devel)" for a build from a checkout.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(version, info.Main.Version, "(devel)")
	}
	return cmp.Or(version, "(devel)")
}

// Plugin declares a plugin whose config is the struct C. See package [config] for its tags.
type Plugin[C any] struct {
	Name    string // of the binary
	Summary string // one line, for --help and the bundle
	Bundle  string // name of the DSH bundle; default "dsh-" + Name
	Row     string // id of its config row; default Bundle

	// New returns what the plugin offers under a valid config. It runs at every
	// start, so it should do no slow work. Its error is reported as bad config.
	New func(C) (Features, error)

	// FailClosedKinds, and the tools named in FailClosed, are denied while the plugin
	// cannot say what it guards, because its config is bad or its binary does not start.
	// With neither, a [Guard] that cannot decide lets the call go on.
	//
	// A guard that fails closed also protects itself: the person is asked before a file tool or a
	// command changes the agent's settings or the plugin's files, or removes the plugin.
	FailClosedKinds toolcall.Kind
	FailClosed      []string
	// FailClosedWords, if set, spares the scripts that hold none of them, as [Guard.Words] does.
	// Only DSH can refuse the others while the binary does not start.
	FailClosedWords []string
	// Redacts must be set by a plugin that has [Features.Redact]. Every result is then
	// withheld while the plugin cannot be reached.
	Redacts bool

	// StatusCommand names the plugin's own slash command, such as "gate". While the config
	// is bad, it stays in the menu and shows the reason.
	StatusCommand string

	// Client is the plugin's browser half: one classic script, which DSH's page loads.
	Client string
	// OnPath puts the binary on the PATH of the model's shell.
	OnPath bool
	// KeepDotenvFromShells stops the model's shells from inheriting the .env of the
	// folder where DSH started, until DSH restarts. DSH itself, its config and its MCP
	// servers still see those variables, and shells keep what the person exported.
	KeepDotenvFromShells bool
	// Clashes maps a JavaScript plugin's bundle to a tool that both register, which
	// would stop DSH from starting. The install command refuses a profile that has one.
	Clashes map[string]string

	// Commands are added to the command line.
	Commands []Command[C]
}

// JoinClient makes a [Plugin.Client] for a bundle from the modules client/*.js, one
// of which exports browserHalf.
//
// They are joined into one scope, without their imports. So an import takes one line
// and renames nothing, a top-level name is used in one module only, and no top-level
// statement reads another module's constants.
func JoinClient(bundle string, modules embed.FS) string { return dsh.JoinClient(bundle, modules) }

// Features is what a configured plugin offers. Every part is optional.
type Features struct {
	Tools []Tool
	Guard *Guard
	Watch *Watch

	// Prompt is a section of the system prompt. It costs tokens on every step.
	Prompt string

	// Redact returns the parts of a text that the model must not see, in order and
	// apart. It gets every tool result and every message that DSH adds, long ones in
	// pieces that overlap by 128 KiB. If it fails, the text is withheld.
	Redact func(ctx context.Context, text string) ([]Span, error)

	// Skills returns the skills of a conversation in dir, which may be empty. See [SkillsIn].
	Skills func(ctx context.Context, dir string) ([]Skill, error)

	// SlashCommands returns the entries of the / menu for a conversation in dir.
	// Other MCP clients get them as prompts. A name that DSH already has is left out.
	SlashCommands func(ctx context.Context, dir string) ([]SlashCommand, error)
	// Revision is for skills and commands that change: DSH lists them again when
	// its result does. It is called before each turn, and every two seconds for
	// the directory of each open conversation.
	Revision func(ctx context.Context, dir string) (string, error)

	// Env names the environment variables that the tools, or the programs that they run, read.
	// Some hosts pass on no others, but for the likes of HOME, PATH and the proxies.
	Env []string

	// Routes answer the plugin's [Plugin.Client].
	Routes []Route

	// Start runs in the background, in the process that lives as long as the agent, after a restart too.
	// Where each hook is a new process, only a plugin with tools has one.
	Start func(ctx context.Context)

	// Doctor checks what the plugin needs in order to work in dir.
	Doctor func(ctx context.Context, dir string) []Diagnosis
}

// Main runs the command line and returns the exit code: 0 for success, 1 for a
// refusal or failure, 2 for bad usage or config.
func (p Plugin[C]) Main() int {
	commands := make([]cli.Command, len(p.Commands))
	for i, command := range p.Commands {
		commands[i] = command.untyped()
	}
	return cli.Run(p.program(), commands, os.Args[1:])
}

// Serve answers DSH, or package plugintest, on in and out until in ends or ctx is done.
func (p Plugin[C]) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	return dsh.Serve(ctx, p.program(), in, out)
}

func (p Plugin[C]) program() core.Program {
	if p.Name == "" || p.New == nil {
		panic(fmt.Sprintf("plugin %q needs both Name and New", p.Name))
	}
	name := cmp.Or(p.Bundle, "dsh-"+p.Name)
	return core.Program{
		Name: p.Name, Summary: p.Summary, Bundle: name, Row: cmp.Or(p.Row, name),
		Version: Version(), FailClosed: *core.NewCoverage(p.FailClosed, p.FailClosedKinds, p.FailClosedWords), Redacts: p.Redacts, StatusCommand: p.StatusCommand,
		Client: p.Client, OnPath: p.OnPath, KeepDotenvFromShells: p.KeepDotenvFromShells, Clashes: p.Clashes,
		Configure: p.configure,
	}
}

func (p Plugin[C]) configure(settings json.RawMessage) (core.Plugin, error) {
	c, err := config.Decode[C](settings)
	if err != nil {
		return nil, err
	}
	features, err := p.New(c)
	if features.Redact != nil && !p.Redacts {
		return nil, errors.New("a plugin with Features.Redact must set Plugin.Redacts")
	}
	if program := p.program(); program.AlwaysFailsClosed() && features.Guard != nil {
		return tamper.Protect(configured{features}, program, cli.Switches), err
	}
	return configured{features}, err
}
