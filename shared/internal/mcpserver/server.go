// Package mcpserver offers a plugin's tools, prompt and slash commands over MCP. That
// is all that a plain MCP client gets. A host with more to say extends it.
package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dshplugins/dsh-plugins/shared/internal/core"
	"github.com/dshplugins/dsh-plugins/shared/plugin/exchange"
)

// A Server is one plugin on one connection.
type Server struct {
	MCP *mcp.Server // for a host to add methods to

	name     string
	client   Client
	mustTick bool // consent takes a required field, since some agents accept an empty form by themselves
	offer    atomic.Pointer[offer]
	opens    bool     // tools may have the person open a page
	waiting  sync.Map // request state to *pending
	added    added
	starts   bool // Run also runs the plugin's background work
}

// A Client is what differs between the programs at the other end.
type Client interface {
	// Context returns who calls a tool, and what the client does for that call.
	Context(*mcp.CallToolRequest) (exchange.Caller, core.Services, error)
	// QuestionMeta and ReplyMeta return the _meta of a question and of a tool's result.
	QuestionMeta(*mcp.CallToolRequest) mcp.Meta
	ReplyMeta(core.Reply) mcp.Meta
	// Unasked returns why nobody could be asked, if that is why a question was declined.
	Unasked(*mcp.ElicitResult) (why string, ok bool)
}

type offer struct {
	core.Plugin
	tools []core.Tool
}

// New returns a server that offers nothing until [Server.Offer]. options may add instructions and prompts.
func New(program core.Program, client Client, options mcp.ServerOptions) *Server {
	options.Capabilities = cmp.Or(options.Capabilities, &mcp.ServerCapabilities{})
	options.Capabilities.Tools = &mcp.ToolCapabilities{}
	s := &Server{name: program.Name, client: client, MCP: mcp.NewServer(&mcp.Implementation{Name: program.Name, Version: program.Version}, &options)}
	s.offer.Store(new(offer))
	s.MCP.AddReceivingMiddleware(s.registerTools)
	return s
}

// Offer replaces the plugin that is served.
func (s *Server) Offer(plugin core.Plugin, tools []core.Tool) { s.offer.Store(&offer{plugin, tools}) }

// Plugin returns the plugin that is served, or nil.
func (s *Server) Plugin() core.Plugin { return s.offer.Load().Plugin }

// Run speaks MCP until in ends or ctx is done. It does not wait long for a handler
// that ignores its context.
func (s *Server) Run(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s.MCP.AddReceivingMiddleware(s.survivePanics)
	done := make(chan error, 1)
	go func() {
		var background sync.WaitGroup
		if s.starts {
			background.Go(func() { s.Start(ctx) })
		}
		err := s.MCP.Run(ctx, newStream(ctx, stop, in, out, &s.added))
		stop()
		s.added.wait()
		background.Wait()
		done <- err
	}()
	return awaitEnd(ctx, done)
}

// Start runs the plugin's background work. A panic ends only that, and is logged.
func (s *Server) Start(ctx context.Context) {
	_, _ = core.Protect(s.name, func() (any, error) {
		s.Plugin().Start(ctx)
		return nil, nil
	})
}

// outcomeUnknown follows the error for a panic in a tool.
const outcomeUnknown = "; if the call writes, its outcome is unknown, so check before repeating it"

// survivePanics makes a panic cost one request.
func (s *Server) survivePanics(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		result, err := core.Protect(s.name, func() (mcp.Result, error) { return next(ctx, method, req) })
		if errors.Is(err, core.ErrPanic) && method == "tools/call" {
			return failure(err.Error() + outcomeUnknown), nil
		}
		return result, err
	}
}
