// Package codex is OpenAI's Codex as a host: how a plugin is installed there, what is
// peculiar to its hooks, and the filter that redacts a command's output while it runs.
package codex

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/shared/internal/hook"
	"github.com/dshplugins/dsh-plugins/shared/internal/host/market"
)

func files(p market.Package) market.Files {
	files := market.Files{".codex-plugin/plugin.json": p.Manifest(), "hooks/hooks.json": market.JSON(market.Object{"hooks": hooks(p)})}
	if p.HasTools {
		files[".mcp.json"] = market.JSON(market.Object{"mcpServers": market.Object{p.Name: server(p)}})
	}
	if p.Redacts || p.OnPath {
		files[preludeFile] = prelude(p.Program)
	}
	return files
}

func hooks(p market.Package) map[string][]hook.Group {
	return hook.Manifest(p.Program, Dialect(p.Program), p.Offers, p.HasTools, `"${PLUGIN_ROOT}/`+p.Binary+`" hook --agent codex`)
}

func server(p market.Package) market.Object {
	// An hour, since a tool may wait for the person or for a build. Codex's default is minutes.
	s := market.Object{"args": []string{"serve", "--agent", "codex"}, "env_vars": variables(p), "tool_timeout_sec": 3600}
	if p.Dir != "" {
		s["command"] = filepath.Join(p.Dir, p.Binary) // with no cwd, the server starts in the project
	} else {
		s["command"], s["cwd"] = "./"+p.Binary, "."
	}
	return s
}

// variables names what the server gets of Codex's environment, beyond HOME, PATH and a few more.
func variables(p market.Package) []string {
	names := strings.Fields(`
		DSH_HOME DSH_AGENTS_HOME CODEX_HOME XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_RUNTIME_DIR
		HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy SSL_CERT_FILE SSL_CERT_DIR
		SSH_AUTH_SOCK SSH_CONNECTION DBUS_SESSION_BUS_ADDRESS BROWSER DISPLAY WAYLAND_DISPLAY XAUTHORITY XDG_CURRENT_DESKTOP`)
	names = append(names, p.Offers.Env...)
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func limits(p market.Package) (limits []string) {
	add := func(applies bool, text string) {
		if applies {
			limits = append(limits, text)
		}
	}
	guards := p.Offers.Guard != nil
	add(guards, "Codex's hooks cannot ask you, so a call that needs your approval is refused, with the way to go ahead")
	add(guards, "Codex shows no hook what the model types into a running command, so that is not judged")
	add(p.HasTools, "with full access Codex declines a tool's questions without showing them, so a tool that needs your consent is refused")
	add(p.HasTools, "Codex passes on to this plugin's tools only the environment variables that were named at the install; install again after naming another in the config")
	add(p.Redacts, "Codex shows no hook an MCP tool's error, so the errors of other servers' tools are not redacted")
	add(p.Redacts, "what a running command writes straight to /dev/tty is not redacted in Codex, nor on Windows is the output of any command that is still running")
	add(p.Redacts || p.OnPath, fmt.Sprintf("this plugin puts a line before each shell command, so your \"allow\" rules for Codex no longer match; to have them back, "+
		"add this to a file in its rules folder: prefix_rule(pattern=[\".\", %q], decision=\"allow\")", filepath.Join(p.Dir, preludeFile)))
	add(p.KeepDotenvFromShells, "Codex's shell inherits the variables that Codex was started with, as its shell_environment_policy allows")
	add(p.Client != "", "Codex has no page for plugins, so this plugin's panels and settings form are in DSH only")
	add(p.Offers.Commands, "Codex's / menu takes no commands from plugins; start a message with $NAME to run one")
	return limits
}
