// Package tamper finds the calls that would switch a guard off: through an agent's
// settings, its plugin commands, or the plugin's own files and commands.
//
// It judges what a call says. What a script on disk does when it runs is not seen.
package tamper

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/dshplugins/dsh-plugins/shared/agent"
	"github.com/dshplugins/dsh-plugins/shared/internal/core"
	"github.com/dshplugins/dsh-plugins/shared/internal/host"
	"github.com/dshplugins/dsh-plugins/shared/plugin/exchange"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

// kinds are the calls that [Warning] needs to see.
const kinds = toolcall.Changing | toolcall.RunningScript | toolcall.RunningCode

// Switches are the ways to turn one plugin off in one agent. Each host declares its own.
type Switches struct {
	Agent agent.Agent

	// Files are the files and folders in Agent.Home that matter, with slashes. The last name
	// may start with *. The plugin's config and its folder in Agent.Installs are added.
	Files []string
	// ProjectFiles count in any folder in which the agent could be started. Only writing one matters.
	ProjectFiles []string

	// Aliases are other names of Agent.Program, such as its npm package's.
	Aliases []string
	// Removals are subcommands, such as "plugin remove", that count unless they name another plugin.
	// Commands always count.
	Removals, Commands []string
	// Flags start the agent without the plugin. One given as "--flag WORD" counts only if its value holds WORD.
	Flags []string
	// Variables do so when they are set, as does a change to one of Agent.Vars.
	Variables []string
}

// inquiry is the judging of one call.
type inquiry struct {
	program core.Program
	hosts   []Switches
	caller  exchange.Caller
	home    string
	places  func() []place
}

// Warning returns a sentence for the person about a call that could switch program off, or "".
func Warning(program core.Program, hosts []Switches, call exchange.Call) string {
	action, err := call.Action()
	if err != nil || !action.Is(kinds) {
		return "" // the host refuses bad arguments too
	}
	q := newInquiry(program, hosts, call.Caller)
	deed := q.code(action.Code)
	if script := action.Script; script != nil && script.Dialect == toolcall.Bash {
		deed = q.script(script.Text, script.Dir)
	} else if script != nil {
		deed = q.foreignScript(script.Text)
	}
	for _, change := range action.Changes {
		if deed == "" {
			deed = q.touches(call.Dir, change.Path, change.Op == toolcall.Delete)
		}
	}
	if deed == "" {
		return ""
	}
	return fmt.Sprintf("This call %s, which could switch %s off.", deed, program.Name)
}

// present reports whether the agent has the plugin, as far as can be told without asking it.
func (s Switches) present(program core.Program) bool {
	if s.Agent.Program == agent.Current().Program {
		return true
	}
	_, err := os.Stat(s.installed(program))
	return err == nil
}

// installed returns the plugin's folder in an agent that has a marketplace for it, or "".
func (s Switches) installed(program core.Program) string {
	if s.Agent.Installs == "" {
		return ""
	}
	return filepath.Join(s.Agent.Installs, host.FileStem(program))
}

func (s Switches) isNamed(name string) bool {
	return name == s.Agent.Program || slices.Contains(s.Aliases, name)
}
