package mcpserver

import (
	"cmp"
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dshplugins/dsh-plugins/shared/internal/core"
	"github.com/dshplugins/dsh-plugins/shared/plugin/exchange"
)

const promptArgument = "arguments"

// plain is any MCP client. All it can say of a call's context is its roots.
type plain struct {
	plugin core.Plugin
	dir    string // where the server was started
}

// NewPlain returns a server for any MCP client, for the project in the client's roots, or else in dir.
func NewPlain(program core.Program, plugin core.Plugin, dir string) *Server {
	client := plain{plugin, dir}
	return client.serve(program, client)
}

// serve returns a server with the plugin's tools, prompt and commands.
func (p plain) serve(program core.Program, client Client) *Server {
	description := p.plugin.Describe()
	options := mcp.ServerOptions{Instructions: description.Prompt}
	if description.Commands {
		options.Capabilities = &mcp.ServerCapabilities{Prompts: &mcp.PromptCapabilities{}}
	}
	s := New(program, client, options)
	s.opens = true
	s.Offer(p.plugin, p.plugin.Tools())
	s.MCP.AddReceivingMiddleware(p.commandsAsPrompts)
	return s
}

func (p plain) Context(req *mcp.CallToolRequest) (exchange.Caller, core.Services, error) {
	return p.caller(req.Session, req.ClientCapabilities()), Services{Session: req.Session, Token: req.Params.GetProgressToken()}, nil
}

func (plain) QuestionMeta(*mcp.CallToolRequest) mcp.Meta { return nil }
func (plain) ReplyMeta(core.Reply) mcp.Meta              { return nil }
func (plain) Unasked(*mcp.ElicitResult) (string, bool)   { return "", false }

// commandsAsPrompts answers for MCP's prompts, because the SDK's own list is fixed and
// slash commands can change.
func (p plain) commandsAsPrompts(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		switch req := req.(type) {
		case *mcp.ListPromptsRequest:
			return p.listPrompts(ctx, p.caller(req.Session, req.ClientCapabilities()))
		case *mcp.GetPromptRequest:
			return p.getPrompt(ctx, p.caller(req.Session, req.ClientCapabilities()), req.Params)
		}
		return next(ctx, method, req)
	}
}

func (p plain) listPrompts(ctx context.Context, caller exchange.Caller) (mcp.Result, error) {
	commands, err := p.plugin.SlashCommands(ctx, caller.Workspace)
	result := &mcp.ListPromptsResult{Prompts: []*mcp.Prompt{}, Cacheable: mcp.Cacheable{CacheScope: "private"}} // MCP 2026-07-28 requires a scope
	for _, c := range commands {
		prompt := &mcp.Prompt{Name: c.Name, Description: c.Description}
		if c.Hint != "" {
			prompt.Arguments = []*mcp.PromptArgument{{Name: promptArgument, Description: c.Hint}}
		}
		result.Prompts = append(result.Prompts, prompt)
	}
	return result, err
}

func (p plain) getPrompt(ctx context.Context, caller exchange.Caller, params *mcp.GetPromptParams) (mcp.Result, error) {
	result, err := core.RunSlashCommand(ctx, p.plugin, caller, params.Name, params.Arguments[promptArgument])
	if err != nil {
		return nil, err
	}
	content := &mcp.TextContent{Text: cmp.Or(result.Prompt, result.Text)}
	return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: content}}}, nil
}
