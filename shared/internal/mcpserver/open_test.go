package mcpserver_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dshplugins/dsh-plugins/shared/internal/core"
	"github.com/dshplugins/dsh-plugins/shared/internal/mcpserver"
	"github.com/dshplugins/dsh-plugins/shared/plugin/exchange"
)

const link = "http://127.0.0.1:1/#ticket"

// opener has one tool, which reports what came of opening the link.
type opener struct{ core.Plugin }

func (opener) Describe() core.Description { return core.Description{} }

func (opener) Tools() []core.Tool {
	return []core.Tool{{Name: "open", Parameters: json.RawMessage(`{"type":"object"}`)}}
}

func (opener) Prepare(context.Context, exchange.Caller, string, json.RawMessage) (core.Prepared, error) {
	return core.Prepared{Act: func(ctx context.Context) (core.Reply, error) {
		return core.Reply{Text: fmt.Sprint(core.ServicesOf(ctx).Open(ctx, link, "Please"))}, nil
	}}, nil
}

func TestOpenInAPlainClient(t *testing.T) {
	t.Setenv("BROWSER", "no-such-browser")
	for _, version := range []string{"2025-11-25", "2026-07-28"} {
		// A client with no answer has no URL elicitation.
		for answer, want := range map[string]string{"accept": "<nil>", "decline": "declined", "cancel": "nobody answered", "": "the browser did not start"} {
			options := &mcp.ClientOptions{}
			if answer != "" {
				options.Capabilities = &mcp.ClientCapabilities{Elicitation: &mcp.ElicitationCapabilities{URL: &mcp.URLElicitationCapabilities{}}}
				options.ElicitationHandler = func(_ context.Context, asked *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
					if asked.Params.URL != link {
						t.Errorf("the person got %q", asked.Params.URL)
					}
					return &mcp.ElicitResult{Action: answer}, nil
				}
			}
			serverIn, clientOut := io.Pipe()
			clientIn, serverOut := io.Pipe()
			go mcpserver.NewPlain(core.Program{Name: "opener"}, opener{}, t.TempDir()).Run(t.Context(), serverIn, serverOut) //nolint:errcheck // it ends with the test
			session, err := mcp.NewClient(&mcp.Implementation{Name: "client"}, options).
				Connect(t.Context(), &mcp.IOTransport{Reader: clientIn, Writer: clientOut}, &mcp.ClientSessionOptions{ProtocolVersion: version})
			if err != nil {
				t.Fatal(err)
			}
			result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "open"})
			if err != nil {
				t.Fatal(err)
			}
			if got := result.Content[0].(*mcp.TextContent).Text; !strings.Contains(got, want) || strings.Contains(got, "ticket") {
				t.Errorf("%s, answer %q: got %q, want %q", version, answer, got, want)
			}
			_ = session.Close()
		}
	}
}
