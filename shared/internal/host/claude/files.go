package claude

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/shared/internal/hook"
	"github.com/dshplugins/dsh-plugins/shared/internal/host/market"
)

//go:embed mod.js
var mod string

func files(p market.Package) market.Files {
	binary := "${CLAUDE_PLUGIN_ROOT}/" + p.Binary
	files := market.Files{".claude-plugin/plugin.json": p.Manifest()}
	events := hook.Manifest(p.Program, Dialect(p.Program), p.Offers, p.HasTools, `"`+binary+`" hook --agent claude`)
	if hasPrompts(p) {
		events[hook.UserPromptExpansion] = events[hook.UserPromptSubmit]
	}
	hooks := market.Object{"hooks": events}
	if p.Redacts {
		hooks["modules"] = []string{"./mod.js"}
		files["hooks/mod.js"] = []byte(strings.NewReplacer("PLUGIN_NAME", p.Name, "PLUGIN_BINARY", p.Binary).Replace(mod))
	}
	files["hooks/hooks.json"] = market.JSON(hooks)
	if p.HasTools || p.Offers.Prompt != "" || hasPrompts(p) {
		files[".mcp.json"] = market.JSON(market.Object{"mcpServers": market.Object{
			p.Name: market.Object{"command": binary, "args": []string{"serve", "--agent", "claude"}},
		}})
	}
	if p.StatusCommand != "" {
		// The file puts the command in the menu. The hook answers it, so the model reads this only if hooks are off.
		files["commands/"+p.StatusCommand+".md"] = fmt.Appendf(nil, "---\ndescription: Show the status of %s\ndisable-model-invocation: true\n---\n\n"+
			"Tell the person that the hooks of %[1]s did not run, and that \"%[1]s doctor --agent claude\" says why.\n", p.Name)
	}
	return files
}

// hasPrompts reports whether the plugin may have commands besides its status, which needs no server.
func hasPrompts(p market.Package) bool {
	plugin, err := p.Configure(p.Settings)
	if err != nil || !p.Offers.Commands || p.Offers.Revision {
		return p.Offers.Commands
	}
	commands, err := plugin.SlashCommands(context.Background(), "")
	return err != nil || len(commands) != 1 || commands[0].Name != p.StatusCommand
}

func limits(p market.Package) (limits []string) {
	add := func(applies bool, text string) {
		if applies {
			limits = append(limits, text)
		}
	}
	add(p.Offers.Guard != nil, "Claude Code runs no plugin's hooks with --bare, with disableAllHooks in any of its settings, or once this plugin's folder is gone")
	add(p.Offers.Guard != nil, "with --print Claude Code refuses a call that needs approval, and the model reads only the question")
	add(p.Redacts, "where Claude Code's mods are off, only the results of successful calls are redacted: not failed commands, notices of background work or @file mentions")
	add(p.Redacts, "Claude Code keeps long and background output in files of its own, unredacted; the model gets them redacted")
	add(p.KeepDotenvFromShells, "Claude Code's shell inherits every variable that Claude Code was started with")
	add(p.Client != "", "Claude Code has no page for plugins, so this plugin's panels and settings form are in DSH only")
	add(slices.Contains(p.Offers.Events, "step"), "Claude Code turns a plugin's message of over 10,000 characters into a file and a preview")
	add(p.Offers.Revision, "Claude Code lists this plugin's commands and skills when it starts, so new ones need a restart")
	return limits
}
