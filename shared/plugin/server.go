package plugin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dshplugins/dsh-plugins/shared/internal/wire"
	"github.com/dshplugins/dsh-plugins/shared/plugin/internal/bundle"
)

var errNoParams = errors.New("params are missing")

// server is one plugin on one connection.
type server struct {
	name      string
	configure func(json.RawMessage) (Features, error)
	dir       string // for a client that sends no context
	mcp       *mcp.Server

	features  atomic.Pointer[Features]
	described atomic.Bool // the client is a host that takes host requests
	waiting   sync.Map    // request state to *pending
}

func newServer(id bundle.Identity, configure func(json.RawMessage) (Features, error)) (*server, error) {
	s := &server{name: id.Binary, configure: configure}
	s.mcp = mcp.NewServer(&mcp.Implementation{Name: id.Binary, Version: id.Version},
		&mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}})
	s.mcp.AddReceivingMiddleware(s.survivePanics)
	return s, errors.Join(
		mcp.AddReceivingCustomMethod(s.mcp, wire.MethodDescribe, s.describe),
		mcp.AddReceivingCustomMethod(s.mcp, wire.MethodBefore, s.before),
		mcp.AddReceivingCustomMethod(s.mcp, wire.MethodAfter, s.after),
		mcp.AddReceivingCustomMethod(s.mcp, wire.MethodSkills, s.skills),
	)
}

// run returns when the client has gone, without waiting for a handler that
// ignores its context.
func (s *server) run(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	done := make(chan error, 1)
	// A tool call carries a whole file, so the SDK's cap on a line is lifted.
	transport := &mcp.IOTransport{Reader: endWatcher{in, stop}, Writer: keepOpen{out}, MaxLineLength: -1}
	go func() { done <- s.mcp.Run(ctx, transport) }()
	return awaitEnd(ctx, done)
}

func (s *server) describe(_ context.Context, _ *mcp.ServerSession, p *wire.DescribeParams) (*wire.Description, error) {
	var settings json.RawMessage
	if p != nil {
		settings = p.Config
	}
	features, err := s.load(settings)
	if err != nil {
		return nil, fmt.Errorf("bad config: %w", err)
	}
	s.described.Store(true)
	description := &wire.Description{Protocol: wire.Version, Skills: features.Skills != nil}
	for _, tool := range features.Tools {
		description.Tools = append(description.Tools, tool.definition)
	}
	if features.Guard != nil {
		description.Guard = &wire.Hook{Tools: append([]string{}, features.Guard.Tools...)}
	}
	return description, nil
}

// load replaces the plugin's features with those of a config.
func (s *server) load(settings json.RawMessage) (Features, error) {
	features, err := s.configure(settings)
	if err != nil {
		return features, err
	}
	if old := s.features.Swap(&features); old != nil {
		for _, tool := range old.Tools {
			s.mcp.RemoveTools(tool.definition.Name)
		}
	}
	for _, tool := range features.Tools {
		d := tool.definition
		s.mcp.AddTool(&mcp.Tool{
			Name: d.Name, Description: d.Description, InputSchema: d.Parameters,
			Annotations: &mcp.ToolAnnotations{ReadOnlyHint: d.ReadOnly},
		}, s.handler(tool))
	}
	return features, nil
}

// survivePanics makes a panic cost one request. Its value goes to the log only,
// because it may hold anything.
func (s *server) survivePanics(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (result mcp.Result, err error) {
		defer func() {
			if value := recover(); value != nil {
				fmt.Fprintf(os.Stderr, "%s: panic in %s: %v\n%s", s.name, method, value, debug.Stack())
				result, err = nil, fmt.Errorf("%s hit an internal error (a panic; details are in the host's log)", s.name)
				if method == "tools/call" {
					result, err = failure(fmt.Errorf("%w; if the call writes, its outcome is unknown, so check before repeating it", err)), nil
				}
			}
		}()
		return next(ctx, method, req)
	}
}
