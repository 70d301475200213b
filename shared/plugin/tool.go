package plugin

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"

	"github.com/dshplugins/dsh-plugins/shared/internal/shape"
	"github.com/dshplugins/dsh-plugins/shared/internal/wire"
)

// A Tool is something the model can call. Make one with [NewTool] or [NewWriteTool].
type Tool struct {
	// ArgumentCode starts the error for arguments that do not fit the schema, for a
	// tool whose errors have codes. The default is "invalid arguments".
	ArgumentCode string

	definition wire.Tool
	// bind checks the arguments, and returns the function that plans the call.
	bind func(json.RawMessage) (func(context.Context, Caller) (Plan, error), error)
}

// Result is what a tool returns.
type Result struct {
	Text string // what the model reads
	Data any    // optional: what a run_code program and "call --json" get beside the text
}

// A Plan is a write that is resolved but not yet done.
type Plan struct {
	// Question says in one sentence what will happen and to what. It is all that
	// the person sees, as plain text on one line.
	Question string
	// Advice is added to the refusal when nobody can be asked.
	Advice string

	// Reads and Writes are the local paths that the plan uses, and Text is what
	// it sends elsewhere. Every guard in the host judges them before the person is
	// asked. A path outside the project is refused, and so is a local write in
	// DSH's read-only mode.
	Reads, Writes []string
	Text          string

	// Act does the write. It runs at most once, and only after consent.
	Act func(context.Context) (Result, error)
}

// NewTool declares a tool that changes nothing, so calls to it may overlap.
//
// The struct In gives the schema, with the tags of package config. A field is
// required unless it has a default or its json tag has omitempty. Arguments are
// checked before run is called. An error from run is what the model reads, so it
// should name the cause and the next step. NewTool panics on a bad declaration.
func NewTool[In any](name, doc string, run func(context.Context, Caller, In) (Result, error)) Tool {
	tool := NewWriteTool(name, doc, func(_ context.Context, caller Caller, in In) (Plan, error) {
		return Plan{Act: func(ctx context.Context) (Result, error) { return run(ctx, caller, in) }}, nil
	})
	tool.definition.ReadOnly = true
	return tool
}

// NewWriteTool declares a tool that needs the person's consent. plan must change
// nothing: it resolves the target and returns the [Plan] that is put to the
// person. The rest is as for [NewTool].
func NewWriteTool[In any](name, doc string, plan func(context.Context, Caller, In) (Plan, error)) Tool {
	if !regexp.MustCompile(`^[\w-]+$`).MatchString(name) {
		panic(fmt.Sprintf("tool name %q may hold only letters, digits, _ and -", name))
	}
	schema := shape.Of(reflect.TypeFor[In]())
	parameters, err := json.Marshal(shape.Portable(schema))
	if err != nil {
		panic(err)
	}
	return Tool{
		definition: wire.Tool{Name: name, Description: doc, Parameters: parameters},
		bind: func(args json.RawMessage) (func(context.Context, Caller) (Plan, error), error) {
			var in In
			err := shape.Decode(schema, args, &in)
			return func(ctx context.Context, caller Caller) (Plan, error) { return plan(ctx, caller, in) }, err
		},
	}
}
