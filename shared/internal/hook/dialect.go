package hook

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/shared/internal/core"
	"github.com/dshplugins/dsh-plugins/shared/plugin/exchange"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

// A Dialect is what is peculiar to one agent's hooks, for one plugin.
type Dialect struct {
	Agent string // the value of --agent

	// Tools maps the agent's tools to their counterparts in package toolcall. Any other
	// tool keeps its name and arguments.
	Tools map[string]string
	// Translate returns a call of one of Tools as a call of its counterpart.
	Translate func(Event) exchange.Call
	// OwnPrefix is what the agent puts before the names of this plugin's tools.
	OwnPrefix string

	// Rewrites, if set, is a tool of the agent's whose every call Encode must see before it runs.
	Rewrites string
	// CommandMark is set if the agent's menu takes no commands. A prompt that starts with it, or
	// with a slash, and a command's name runs that command.
	CommandMark string
	// PromptByHook is set if the agent keeps an MCP server's instructions out of the system
	// prompt. The hooks then give the plugin's prompt at the start, and after a compaction.
	PromptByHook bool
	// UnlimitedContext is set if a hook can stop the agent from moving a long message to a file.
	UnlimitedContext bool

	// Workspace returns the folder in which the person started, if the agent says. The
	// default is the cwd of the first event that the plugin saw of the conversation.
	Workspace func() string
	// Sandbox returns the [exchange.Caller]'s. It may be nil.
	Sandbox func(Event) string
	// Failed reports whether a PostToolUse event is that of a call that failed. If it is nil,
	// the agent sends PostToolUseFailure for those.
	Failed func(Event) bool

	// CannotAsk is set if a hook cannot put a question to the person. It tells how they can
	// go ahead, and ends the denial that takes the question's place.
	CannotAsk string
	// CallIDKey is the key of a call's id in the _meta of its MCP request.
	CallIDKey string
	// NoForms says why the agent declines an MCP server's questions in a permission mode
	// without asking, and how the person can go ahead. It is empty if the agent asks. It may be nil.
	NoForms func(mode string) string

	// Encode adds to the output what the agents do in different ways: it must apply the
	// answer's Response and Withheld. It sees every event of the agent's, covered or not.
	Encode func(Event, Answer, *Output)
}

const mcpPrefix = "mcp__"

// translate returns the event's call in the kit's vocabulary. A tool of another MCP server
// goes by its bare name only if covered names it, so it cannot pass for one of the plugin's own.
func (d Dialect) translate(e Event, covered *core.Coverage) exchange.Call {
	call := exchange.Call{Tool: e.Tool, Args: e.Input}
	if _, known := d.Tools[e.Tool]; known {
		call = d.Translate(e)
	} else if name, own := strings.CutPrefix(e.Tool, d.OwnPrefix); own {
		call.Tool = name
	} else if strings.HasPrefix(e.Tool, mcpPrefix) && covered != nil {
		if name := e.Tool[strings.LastIndex(e.Tool, "__")+2:]; slices.Contains(covered.Tools, name) && !toolcall.Known(name) {
			call.Tool = name
		}
	}
	return call
}

// matcher returns the expression for the agent's names of tools, and for the plugin's own
// if own is set. It is "" for every tool. If there is no such name, ok is false.
func (d Dialect) matcher(tools []string, own bool) (expression string, ok bool) {
	if slices.Contains(tools, "*") {
		return "", true
	}
	var names []string
	for _, name := range slices.Sorted(maps.Keys(d.Tools)) {
		if slices.Contains(tools, d.Tools[name]) {
			names = append(names, regexp.QuoteMeta(name))
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(tools))) {
		if !toolcall.Known(name) {
			names = append(names, "("+mcpPrefix+".*__)?"+regexp.QuoteMeta(name))
		}
	}
	if own {
		names = append(names, regexp.QuoteMeta(d.OwnPrefix)+".*")
	}
	return "^(" + strings.Join(names, "|") + ")$", len(names) > 0
}
