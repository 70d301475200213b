package mcpserver

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dshplugins/dsh-plugins/shared/internal/core"
	"github.com/dshplugins/dsh-plugins/shared/internal/hook"
	"github.com/dshplugins/dsh-plugins/shared/internal/host/market"
	"github.com/dshplugins/dsh-plugins/shared/plugin/exchange"
)

// hooked is an agent whose hooks are processes: Claude Code or Codex.
type hooked struct {
	plain
	program core.Program
	dialect hook.Dialect
	peers   func() ([]market.Peer, error)
	session string // for calls that no hook saw
	started time.Time
}

// NewForAgent returns a server for an agent that started it in dir. peers lists the plugins
// that are installed there, whose guards judge this one's plans.
func NewForAgent(program core.Program, plugin core.Plugin, d hook.Dialect, dir string, peers func() ([]market.Peer, error)) *Server {
	if d.Workspace != nil && d.Workspace() != "" {
		dir = d.Workspace()
	}
	menu := plain{guarded{menu{plugin, program, d}, plugin.Tools()}, dir}
	s := menu.serve(program, hooked{menu, program, d, peers, rand.Text(), time.Now()})
	s.mustTick, s.starts = true, true
	return s
}

func (h hooked) Context(req *mcp.CallToolRequest) (exchange.Caller, core.Services, error) {
	id, _ := req.Params.Meta[h.dialect.CallIDKey].(string)
	seen, ok := hook.TakeSighting(h.program, h.dialect, id)
	if !ok {
		seen.Caller = exchange.Caller{Session: h.session, Root: h.session, CallID: id, Dir: h.dir, Workspace: h.dir}
	}
	call := &agentCall{
		Services: Services{Session: req.Session, Token: req.Params.GetProgressToken()},
		agent:    h, caller: seen.Caller, tool: req.Params.Name,
	}
	if h.dialect.NoForms != nil {
		call.noForms = h.dialect.NoForms(seen.Mode)
	}
	return seen.Caller, call, nil
}

// menu is a plugin with the commands that an agent should offer as prompts.
type menu struct {
	core.Plugin
	program core.Program
	dialect hook.Dialect
}

func (m menu) Describe() core.Description {
	d := m.Plugin.Describe()
	if m.dialect.PromptByHook {
		d.Prompt = ""
	}
	return d
}

func (m menu) SlashCommands(ctx context.Context, dir string) ([]exchange.SlashCommand, error) {
	commands, err := m.entries(ctx, dir)
	for i, command := range commands {
		commands[i].Run = func(ctx context.Context, caller exchange.Caller, input string) (exchange.SlashResult, error) {
			return command.Run(ctx, caller, hook.TakeInput(m.program, m.dialect, dir, command.Name, input))
		}
	}
	return commands, err
}

// entries leaves out the status command, which the hook shows to the person alone. It adds
// the skills that depend on the project, which cannot be installed.
func (m menu) entries(ctx context.Context, dir string) ([]exchange.SlashCommand, error) {
	commands, err := m.Plugin.SlashCommands(ctx, dir)
	commands = slices.DeleteFunc(slices.Clone(commands), func(c exchange.SlashCommand) bool { return c.Name == m.program.StatusCommand })
	if err != nil || !m.Describe().Revision {
		return commands, err
	}
	skills, err := m.Skills(ctx, dir)
	for _, skill := range skills {
		if !skill.NotForUser && !slices.ContainsFunc(commands, func(c exchange.SlashCommand) bool { return c.Name == skill.Name }) {
			commands = append(commands, commandOf(skill))
		}
	}
	return commands, err
}

func commandOf(skill exchange.Skill) exchange.SlashCommand {
	run := func(_ context.Context, _ exchange.Caller, input string) (result exchange.SlashResult, err error) {
		if result.Prompt = skill.Content; skill.Load != nil {
			result.Prompt, err = skill.Load()
		}
		if skill.Folder != "" {
			result.Prompt += "\n\nThis skill's files are in " + skill.Folder
		}
		if input != "" {
			result.Prompt += "\n\n" + input
		}
		return result, err
	}
	return exchange.SlashCommand{Name: skill.Name, Description: skill.Description, Hint: "what to do", Run: run}
}
