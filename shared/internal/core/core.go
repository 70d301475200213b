// Package core is a plugin as every host sees it: plain Go calls, with no transport.
// Package plugin implements it. A host configures a [Program], puts its [Services] in
// the context, and calls the [Plugin], from a server or from a process that lasts one call.
package core

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/dshplugins/dsh-plugins/shared/plugin/exchange"
)

// A Program is a plugin before it has a config. plugin.Plugin documents the fields.
type Program struct {
	Name, Summary, Version string
	Bundle, Row            string
	FailClosed             Coverage // FailClosed and FailClosedKinds together
	Redacts                bool
	StatusCommand          string
	Client                 string
	OnPath                 bool
	KeepDotenvFromShells   bool
	Clashes                map[string]string

	// Configure takes a JSON object, or nothing for the defaults.
	Configure func(json.RawMessage) (Plugin, error)
}

// FailsClosed reports whether a call is refused when the plugin cannot judge it.
func (p Program) FailsClosed() bool {
	return p.Redacts || len(p.FailClosed.Tools)+len(p.FailClosed.Plans) > 0
}

// AlwaysFailsClosed is FailsClosed whatever a command holds. A plugin that fails closed only
// for its words must cost other commands nothing.
func (p Program) AlwaysFailsClosed() bool { return p.FailsClosed() && p.FailClosed.Pattern == "" }

// A Plugin is a configured plugin. Its methods may run concurrently, and may panic: see [Protect].
type Plugin interface {
	Describe() Description
	// Tools is apart from Describe because schemas are slow to encode, and a hook needs none.
	Tools() []Tool

	// Before judges a call that the guard covers. The verdict's passages are already in
	// its Reason, and its Memo is nil or a [json.RawMessage].
	Before(context.Context, exchange.Call) (exchange.Verdict, error)
	// After takes the end of a call whose verdict had a memo, and returns a notice for the model.
	After(context.Context, exchange.Outcome) (string, error)
	// Redact returns spans that are in order, apart, and cover whole characters.
	Redact(ctx context.Context, reader exchange.Caller, text string) ([]exchange.Span, error)
	// Step and TurnEnd return a message for the model, or "".
	Step(context.Context, exchange.Step) (string, error)
	TurnEnd(context.Context, exchange.Caller) (string, error)
	End(context.Context, exchange.Caller)
	// Lull may follow Step, and may return nil. A host is free not to call it.
	Lull(context.Context, exchange.Caller) *exchange.Lull

	// Prepare checks a tool's arguments, makes its plan and has the host's guards judge
	// that. It changes nothing. The error is for the model to read.
	Prepare(ctx context.Context, caller exchange.Caller, tool string, args json.RawMessage) (Prepared, error)

	Skills(ctx context.Context, dir string) ([]exchange.Skill, error)
	SlashCommands(ctx context.Context, dir string) ([]exchange.SlashCommand, error)
	Revision(ctx context.Context, dir string) (string, error)
	Request(ctx context.Context, route string, from exchange.Request, body json.RawMessage) (any, error)
	// Start does background work until the context ends. Only a host that keeps the process running calls it.
	Start(context.Context)
	Doctor(ctx context.Context, dir string) []exchange.Diagnosis
}

// A Description is what a plugin offers besides tools, as data.
type Description struct {
	Guard    *Coverage `json:"guard,omitempty"`
	Advisory bool      `json:"advisory,omitempty"` // see plugin.Guard
	Redact   bool      `json:"redact,omitempty"`
	Events   []string  `json:"events,omitempty"` // any of step, turnEnd and end
	Watch    *Coverage `json:"watch,omitempty"`  // the calls that a step lists
	Skills   bool      `json:"skills,omitempty"`
	Commands bool      `json:"commands,omitempty"`
	Revision bool      `json:"revision,omitempty"`
	Prompt   string    `json:"prompt,omitempty"`
	Routes   []string  `json:"routes,omitempty"`
	Env      []string  `json:"-"`
}

// A Tool is a tool's definition.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
	ReadOnly    bool            `json:"readOnly,omitempty"`
	// ReadActions are the values of the argument "action" that change nothing.
	ReadActions []string `json:"readActions,omitempty"`
	// Remote has the guards judge the text of the arguments before the tool gets them.
	Remote bool `json:"remote,omitempty"`
	// Target holds the templates for the title of a call's row.
	Target []string `json:"target,omitempty"`
}

// ErrPanic is wrapped in the error that [Protect] returns after a panic.
var ErrPanic = errors.New("hit an internal error (a panic; details are in the host's log)")

// Protect runs do, and turns a panic into an error that starts with what. The panic's
// value goes to standard error only, because it may hold a secret.
func Protect[T any](what string, do func() (T, error)) (result T, err error) {
	defer func() {
		if value := recover(); value != nil {
			fmt.Fprintf(os.Stderr, "panic in %s: %v\n%s", what, value, debug.Stack())
			err = fmt.Errorf("%s %w", what, ErrPanic)
		}
	}()
	return do()
}
