package cli

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/dshplugins/dsh-plugins/shared/agent"
	"github.com/dshplugins/dsh-plugins/shared/internal/agentid"
	"github.com/dshplugins/dsh-plugins/shared/internal/core"
	"github.com/dshplugins/dsh-plugins/shared/internal/host"
	"github.com/dshplugins/dsh-plugins/shared/internal/host/claude"
	"github.com/dshplugins/dsh-plugins/shared/internal/host/codex"
	"github.com/dshplugins/dsh-plugins/shared/internal/host/dsh"
	"github.com/dshplugins/dsh-plugins/shared/internal/host/market"
	"github.com/dshplugins/dsh-plugins/shared/internal/tamper"
)

// host returns the agent that the flags select.
func (r *run) host() (host.Host, error) {
	h, err := r.open(r.agentID)
	if err != nil {
		return nil, usageError{err}
	}
	return h, nil
}

func (r *run) open(id string) (host.Host, error) {
	switch id {
	case agentid.Claude:
		return market.Open(r.Program, claude.Vendor())
	case agentid.Codex:
		return market.Open(r.Program, codex.Vendor())
	}
	return dsh.Open(r.Program, r.profileName)
}

// Switches returns the ways to turn a plugin off in each agent.
func Switches(program core.Program) []tamper.Switches {
	return []tamper.Switches{dsh.Switches(), claude.Switches(program), codex.Switches(program)}
}

// chooseAgent settles which agent the command is for, and tells package agent.
func (r *run) chooseAgent(command *cobra.Command) error {
	flags := command.Flags()
	switch {
	case flags.Changed("agent") && !slices.Contains(agentid.All(), r.agentID):
		return fmt.Errorf("there is no agent %q; --agent takes dsh, claude or codex", r.agentID)
	case flags.Changed("agent") && r.agentID != agentid.DSH && flags.Changed("profile"):
		return fmt.Errorf("--profile is for DSH; leave it out with --agent %s", r.agentID)
	case flags.Changed("agent"):
	case flags.Changed("profile") || flags.Changed("hosted") || slices.Contains([]string{"install", "uninstall", "bundle"}, command.Name()):
		r.agentID = agentid.DSH
	default:
		r.agentID, r.guessed = r.likeliestAgent(), true
	}
	if r.agentID == agentid.DSH {
		return os.Unsetenv(agentid.Variable)
	}
	return os.Setenv(agentid.Variable, r.agentID)
}

// likeliestAgent picks among the agents that have this plugin: the one whose model runs
// the command, else the one that this binary is installed in, else the first.
func (r *run) likeliestAgent() string {
	self, _ := os.Executable() // without it, no agent has this binary
	best, bestScore := agentid.DSH, -1
	for _, h := range r.installedHosts() {
		score := 0
		if agentid.InShell(h.Agent().Program, os.Getenv) {
			score += 2
		}
		if slices.ContainsFunc(h.Binaries(), func(binary string) bool { return sameFile(binary, self) }) {
			score++
		}
		if score > bestScore {
			best, bestScore = h.Agent().Program, score
		}
	}
	return best
}

// installedHosts returns the agents that have this plugin.
func (r *run) installedHosts() (hosts []host.Host) {
	for _, id := range agentid.All() {
		if h, err := r.open(id); err == nil && len(h.Binaries()) > 0 {
			hosts = append(hosts, h)
		}
	}
	return hosts
}

// noteConfig tells a person at a terminal which config was picked for them. It says
// nothing if the choice cannot matter: the plugin is in DSH alone, or has no config anywhere.
func (r *run) noteConfig(settings host.Settings) {
	if !r.guessed || r.configFile != "" || !isTerminal(r.Err) {
		return
	}
	var outsideDSH, configured bool
	for _, h := range r.installedHosts() {
		other, err := h.Settings()
		configured = configured || err != nil || len(other.JSON) > 0
		outsideDSH = outsideDSH || h.Agent().Program != agentid.DSH
	}
	if outsideDSH && configured {
		r.Notef("%s: config for %s: %s (--agent picks another)\n", r.Name, agent.Current().Name, settings.Source)
	}
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
