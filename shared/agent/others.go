package agent

import (
	"path/filepath"
	"slices"

	"github.com/dshplugins/dsh-plugins/shared/internal/agentid"
)

func (e environment) claude() Agent {
	const variable = "CLAUDE_CONFIG_DIR"
	a := e.other("Claude Code", agentid.Claude, variable, "~/.claude")
	own := []string{"commands", "skills", "rules"}
	a.Loads = Loads{Paths: slices.Concat(inside(".claude", own...), inside(".claude", "CLAUDE.md"), inside(a.Home, own...)), Instructions: []string{"CLAUDE.md", "AGENTS.md"}, FirstOnly: true, Below: true}
	account := inside(e.folder(variable, "~"), ".claude.json")
	a.Credentials = slices.Concat(inside(a.Home, ".credentials.json"), account)
	a.Settings = slices.Concat(a.Settings, inside(a.Home, "settings.json", "settings.local.json", "plugins"), account)
	return a
}

func (e environment) codex() Agent {
	a := e.other("Codex", agentid.Codex, "CODEX_HOME", "~/.codex")
	a.Loads.Instructions = []string{"AGENTS.md"}
	for _, folder := range []string{".agents", ".codex", absolute(e.home, "~/.agents"), a.Home} {
		a.Loads.Paths = append(a.Loads.Paths, inside(folder, "skills")...)
	}
	a.Credentials = inside(a.Home, "auth.json", ".credentials.json")
	if a.Home != "" {
		a.Dotenv = filepath.Join(a.Home, ".env")
	}
	a.Settings = slices.Concat(a.Settings, inside(a.Home, "config.toml", "hooks.json", "rules", "plugins"))
	return a
}

// other returns what the agents other than DSH have in common. They share DSH's Data and
// Folders, so that the person's secrets, rules and commands are the same in all.
func (e environment) other(name, id, homeVariable, standardHome string) Agent {
	const folder = "dsh-plugins"
	dsh := e.dsh()
	a := Agent{
		Name: name, Program: id, Home: e.folder(homeVariable, standardHome),
		Data: dsh.Data, Vars: dsh.Vars, Folders: dsh.Folders, HookProcesses: true,
	}
	config := e.baseFolder("XDG_CONFIG_HOME", "~/.config")
	a.Vars[homeVariable], a.Vars["XDG_CONFIG_HOME"] = a.Home, config
	if config != "" {
		a.Config = filepath.Join(config, folder)
		a.Settings = append(a.Settings, a.Config)
	}
	if data := e.baseFolder("XDG_DATA_HOME", "~/.local/share"); data != "" {
		a.Installs = filepath.Join(data, folder, id)
		a.Settings = append(a.Settings, filepath.Dir(a.Installs))
	}
	return a
}
