package dsh

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"unicode/utf16"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dshplugins/dsh-plugins/shared/internal/core"
	"github.com/dshplugins/dsh-plugins/shared/internal/mcpserver"
	"github.com/dshplugins/dsh-plugins/shared/plugin/exchange"
)

const protocolVersion = 1

// server answers the adapter.
type server struct {
	*mcpserver.Server
	program core.Program
	methods map[string]mcpserver.Method
	begun   chan struct{} // closed by notifications/initialized, which sets session
	session atomic.Pointer[mcp.ServerSession]
	life    context.Context // ends with the connection
	started atomic.Int64    // when DSH started, in Unix milliseconds
}

// Serve speaks the protocol on in and out until in ends or ctx is done.
func Serve(ctx context.Context, program core.Program, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := &server{program: program, life: ctx, begun: make(chan struct{})}
	s.Server = mcpserver.New(program, s, mcp.ServerOptions{InitializedHandler: func(_ context.Context, req *mcp.InitializedRequest) {
		s.session.Store(req.Session)
		close(s.begun) // the SDK refuses a second notification
	}})
	s.methods = map[string]mcpserver.Method{
		"dsh/describe": anyTime(s, s.describe),
		"dsh/before":   method(s, s.before),
		"dsh/after":    method(s, s.after),
		"dsh/redact":   method(s, s.redact),
		"dsh/event":    method(s, s.event),
		"dsh/batch":    method(s, s.batch),
		"dsh/skills":   method(s, s.skills),
		"dsh/commands": method(s, s.commands),
		"dsh/command":  method(s, s.command),
		"dsh/revision": method(s, s.revision),
		"dsh/request":  method(s, s.request),
	}
	s.Add(s.methods)
	return s.Run(ctx, in, out)
}

// anyTime serves one of the protocol's methods, once MCP's handshake is over. Missing params count as empty ones.
func anyTime[T any](s *server, handle func(context.Context, T) (any, error)) mcpserver.Method {
	return func(ctx context.Context, params json.RawMessage) (any, error) {
		var p T
		if params != nil {
			if err := json.Unmarshal(params, &p); err != nil {
				return nil, fmt.Errorf("invalid params: %w", err)
			}
		}
		if !s.awaitHandshake(ctx) {
			return nil, errors.New("notifications/initialized has not been sent")
		}
		return handle(core.WithServices(ctx, s.services(s.session.Load(), nil)), p)
	}
}

// awaitHandshake reports true once the handshake is over, even if ctx has ended too:
// an outcome may arrive just before the input closes, and must still be recorded.
func (s *server) awaitHandshake(ctx context.Context) bool {
	select {
	case <-s.begun:
	case <-ctx.Done():
	}
	return s.session.Load() != nil
}

// method serves one of the methods that follow dsh/describe.
func method[T any](s *server, handle func(context.Context, T) (any, error)) mcpserver.Method {
	serve := anyTime(s, handle)
	return func(ctx context.Context, params json.RawMessage) (any, error) {
		if s.Plugin() == nil {
			return nil, errors.New("dsh/describe has not been sent")
		}
		return serve(ctx, params)
	}
}

type batchParams struct {
	Requests []struct {
		Method string
		Params json.RawMessage
	}
}

// batch answers requests in order. The failure of one leaves the others alone.
func (s *server) batch(ctx context.Context, p batchParams) (any, error) {
	answers := make([]mcpserver.Answer, len(p.Requests))
	for i, request := range p.Requests {
		serve := s.methods[request.Method]
		if serve == nil {
			return nil, fmt.Errorf("%q is not a method", request.Method)
		}
		answers[i] = serve.Answer(ctx, s.program.Name, request.Params)
	}
	return object{"answers": answers}, nil
}

type describeParams struct {
	Config  json.RawMessage
	Started int64
}

func (s *server) describe(ctx context.Context, p describeParams) (any, error) {
	plugin, err := s.program.Configure(p.Config)
	if err != nil {
		return nil, fmt.Errorf("bad config: %w", err)
	}
	tools := plugin.Tools()
	s.Offer(plugin, tools)
	s.started.Store(p.Started)
	if p.Started != 0 {
		go s.Start(core.WithServices(s.life, core.ServicesOf(ctx)))
	}
	return struct {
		Protocol int         `json:"protocol"`
		Tools    []core.Tool `json:"tools,omitempty"`
		core.Description
	}{protocolVersion, tools, plugin.Describe()}, nil
}

func (s *server) before(ctx context.Context, call exchange.Call) (any, error) {
	return s.Plugin().Before(ctx, call)
}

func (s *server) after(ctx context.Context, outcome exchange.Outcome) (any, error) {
	notice, err := s.Plugin().After(ctx, outcome)
	return object{"notice": notice}, err
}

type redactParams struct {
	Context exchange.Caller
	Text    string
}

// redact gives offsets in UTF-16 units, as JavaScript counts them.
func (s *server) redact(ctx context.Context, p redactParams) (any, error) {
	spans, err := s.Plugin().Redact(ctx, p.Context, p.Text)
	var bytes, units int
	advanceTo := func(offset int) int {
		for _, r := range p.Text[bytes:offset] {
			units += utf16.RuneLen(r)
		}
		bytes = offset
		return units
	}
	converted := make([]exchange.Span, len(spans))
	for i, span := range spans {
		converted[i] = exchange.Span{Start: advanceTo(span.Start), End: advanceTo(span.End), Text: span.Text}
	}
	return object{"spans": converted}, err
}

type eventParams struct {
	exchange.Step
	Event string
}

func (s *server) event(ctx context.Context, p eventParams) (_ any, err error) {
	var text string
	switch p.Event {
	case "step":
		text, err = s.Plugin().Step(ctx, p.Step)
		return object{"text": text, "lull": s.Plugin().Lull(ctx, p.Caller)}, err
	case "turnEnd":
		text, err = s.Plugin().TurnEnd(ctx, p.Caller)
	case "end":
		s.Plugin().End(ctx, p.Caller)
	}
	return object{"text": text}, err
}

type catalogParams struct{ Cwd, Name string }

// skills lists the skills of a directory without their content, or gives a named one whole.
func (s *server) skills(ctx context.Context, p catalogParams) (any, error) {
	skills, err := s.Plugin().Skills(ctx, p.Cwd)
	listed := []exchange.Skill{}
	for _, skill := range skills {
		if p.Name == skill.Name {
			if skill.Load != nil {
				skill.Content, err = skill.Load()
			}
			return object{"skills": []exchange.Skill{skill}}, err
		}
		if p.Name == "" {
			skill.Content = ""
			listed = append(listed, skill)
		}
	}
	return object{"skills": listed}, err
}

func (s *server) commands(ctx context.Context, p catalogParams) (any, error) {
	commands, err := s.Plugin().SlashCommands(ctx, p.Cwd)
	return object{"commands": append([]exchange.SlashCommand{}, commands...)}, err
}

func (s *server) revision(ctx context.Context, p catalogParams) (any, error) {
	text, err := s.Plugin().Revision(ctx, p.Cwd)
	return object{"text": text}, err
}

type commandParams struct {
	Context     exchange.Caller
	Name, Input string
}

func (s *server) command(ctx context.Context, p commandParams) (any, error) {
	return core.RunSlashCommand(ctx, s.Plugin(), p.Context, p.Name, p.Input)
}

type requestParams struct {
	exchange.Request
	Route string
	Body  json.RawMessage
}

func (s *server) request(ctx context.Context, p requestParams) (any, error) {
	body, err := s.Plugin().Request(ctx, p.Route, p.Request, p.Body)
	return object{"body": body}, err
}
