package core

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/dshplugins/dsh-plugins/shared/plugin/exchange"
)

// A Reply is a tool's result, with its data encoded.
type Reply struct {
	Text      string          `json:"text"`
	Data      json.RawMessage `json:"data,omitempty"`
	Truncated bool            `json:"truncated,omitempty"`
	SpillPath string          `json:"spillPath,omitempty"`
	IsError   bool            `json:"isError"`
}

// Prepared is a tool call that is ready to run.
type Prepared struct {
	Asks             bool // Act needs the person's yes to Question
	Question, Advice string
	Act              func(context.Context) (Reply, error) // to be called at most once

	// Next, if set, takes the place of Act: the call is prepared further after the yes.
	// Only an MCP server's own wrapper of a plugin sets it.
	Next func(context.Context) (Prepared, error)
}

// ErrDeclined is what the model reads when the person says no.
var ErrDeclined = errors.New("the person declined; nothing was changed. Do not try another way: ask them what they want")

// Unasked returns what the model reads when nobody could be asked.
func (p Prepared) Unasked(why string) error {
	return errors.New(strings.TrimSpace("this needs the person's consent, but nobody could be asked (" + why + "). Nothing was changed. " + p.Advice))
}

// WithWorkspace fills in the Workspace for a host whose directory never changes.
func WithWorkspace(caller exchange.Caller) exchange.Caller {
	caller.Workspace = cmp.Or(caller.Workspace, caller.Dir)
	return caller
}

// RunSlashCommand runs the command of that name in the caller's workspace.
func RunSlashCommand(ctx context.Context, p Plugin, caller exchange.Caller, name, input string) (exchange.SlashResult, error) {
	caller = WithWorkspace(caller)
	commands, err := p.SlashCommands(ctx, caller.Workspace)
	if err != nil {
		return exchange.SlashResult{}, err
	}
	for _, command := range commands {
		if command.Name == name {
			return command.Run(ctx, caller, strings.TrimSpace(input))
		}
	}
	return exchange.SlashResult{}, fmt.Errorf("there is no command %.80q in %s", name, caller.Workspace)
}
