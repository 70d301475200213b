package tamper

import (
	"context"
	"sync"

	"github.com/dshplugins/dsh-plugins/shared/internal/core"
	"github.com/dshplugins/dsh-plugins/shared/plugin/exchange"
)

// Protect returns plugin with a guard that also asks before a call that could switch it off in one of the hosts.
func Protect(plugin core.Plugin, program core.Program, hosts func(core.Program) []Switches) core.Plugin {
	return protected{plugin, program, plugin.Describe().Guard, sync.OnceValue(func() []Switches { return hosts(program) })}
}

type protected struct {
	core.Plugin
	program core.Program
	own     *core.Coverage // what the plugin's own guard wants
	hosts   func() []Switches
}

func (p protected) Describe() core.Description {
	d := p.Plugin.Describe()
	d.Guard = p.own.With(core.NewCoverage(nil, kinds, nil))
	return d
}

func (p protected) Before(ctx context.Context, call exchange.Call) (verdict exchange.Verdict, err error) {
	verdict.Decision = exchange.Allow
	// The plugin's own guard is spared the calls that are covered only for this purpose.
	if action, _ := call.Action(); !action.Is(kinds) || p.own.Covers(call) {
		if verdict, err = p.Plugin.Before(ctx, call); err != nil || verdict.Decision == exchange.Deny || !action.Is(kinds) {
			return verdict, err
		}
	}
	switch warning := Warning(p.program, p.hosts(), call); {
	case warning == "":
	case verdict.Decision == exchange.Ask:
		verdict.Reason = warning + " " + verdict.Reason
	default:
		verdict.Decision, verdict.Reason, verdict.Advice = exchange.Ask, warning+" Allow it?", "If the person wants this, they can do it themselves."
	}
	return verdict, nil
}
