//go:build unix

package mcpserver_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dshplugins/dsh-plugins/shared/internal/core"
	"github.com/dshplugins/dsh-plugins/shared/internal/hook"
	"github.com/dshplugins/dsh-plugins/shared/internal/host/market"
	"github.com/dshplugins/dsh-plugins/shared/internal/mcpserver"
	"github.com/dshplugins/dsh-plugins/shared/plugin/exchange"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

// sender has one remote tool, which needs consent.
type sender struct {
	core.Plugin
	trace *[]string
}

func (sender) Describe() core.Description { return core.Description{} }

func (sender) Start(context.Context) {}

func (sender) Tools() []core.Tool {
	return []core.Tool{{Name: "send", Parameters: json.RawMessage(`{"type":"object"}`), Remote: true}}
}

func (s sender) Prepare(context.Context, exchange.Caller, string, json.RawMessage) (core.Prepared, error) {
	*s.trace = append(*s.trace, "plan")
	return core.Prepared{Asks: true, Question: "Send?", Act: func(context.Context) (core.Reply, error) {
		*s.trace = append(*s.trace, "act")
		return core.Reply{Text: "Sent."}, nil
	}}, nil
}

func TestGuardsAndConsentInAnAgent(t *testing.T) {
	const silent = `echo {}`
	ticked := map[string]any{"approve": true}
	for name, c := range map[string]struct {
		guard, noForms string
		failsOpen      bool
		answer         map[string]any
		trace, text    string
	}{
		"approved":      {guard: silent, answer: ticked, trace: "plan Send? act", text: "Sent."},
		"not ticked":    {guard: silent, answer: map[string]any{"approve": false}, trace: "plan Send?", text: "declined"},
		"nobody to ask": {guard: silent, noForms: "full access", trace: "plan", text: "nobody could be asked (full access)"},
		"denied":        {guard: `grep -q 'hello.n12345678901234567890' && echo '{"decision":"deny","reason":"No."}'`, text: "No."},
		"guard asks":    {guard: `echo '{"decision":"ask","reason":"Sure?"}'`, answer: ticked, trace: "Sure? plan Send? act", text: "Sent."},
		"guard crashes": {guard: "exit 2", text: "guard could not check this call"},
		"fails open":    {guard: "exit 2", failsOpen: true, answer: ticked, trace: "plan Send? act", text: "Sent."},
		"guard's notice": {
			guard:  `if grep -q 'PlanEnd.*succeeded'; then echo '{"context":"Noted."}'; else echo '{"pending":true}'; fi`,
			answer: ticked, trace: "plan Send? act", text: "Sent.\n\nNoted.",
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			t.Setenv("HOME", dir)
			t.Setenv("XDG_CACHE_HOME", dir)
			peer := market.Peer{Name: "guard", Binary: filepath.Join(dir, "guard"), Guard: core.NewCoverage(nil, toolcall.Sending, nil), Redacts: !c.failsOpen}
			if err := os.WriteFile(peer.Binary, []byte("#!/bin/sh\n"+c.guard), 0o700); err != nil {
				t.Fatal(err)
			}
			var trace []string
			dialect := hook.Dialect{Agent: "claude", NoForms: func(string) string { return c.noForms }}
			server := mcpserver.NewForAgent(core.Program{Name: "sender"}, sender{trace: &trace}, dialect, dir, func() ([]market.Peer, error) { return []market.Peer{peer}, nil })
			near, far := mcp.NewInMemoryTransports()
			if _, err := server.MCP.Connect(t.Context(), far, nil); err != nil {
				t.Fatal(err)
			}
			session, err := mcp.NewClient(&mcp.Implementation{Name: "agent"}, &mcp.ClientOptions{
				ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
					trace = append(trace, req.Params.Message)
					return &mcp.ElicitResult{Action: "accept", Content: c.answer}, nil
				},
			}).Connect(t.Context(), near, nil)
			if err != nil {
				t.Fatal(err)
			}
			defer session.Close()
			result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "send", Arguments: json.RawMessage(`{"a":["hello",12345678901234567890]}`)})
			if err != nil {
				t.Fatal(err)
			}
			if text := result.Content[0].(*mcp.TextContent).Text; !strings.Contains(text, c.text) || strings.Join(trace, " ") != c.trace {
				t.Errorf("got %q after %q", text, trace)
			}
		})
	}
}
