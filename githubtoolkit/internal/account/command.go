package account

import (
	"context"
	"flag"
	"fmt"

	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/action"
	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/settings"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// LoginCommand returns the command that logs in by Device Flow and hands the token to gh.
func LoginCommand() plugin.Command[settings.Config] {
	var in hostInput
	return plugin.Command[settings.Config]{
		Use: "login", Doc: "Log in by Device Flow, and hand the token to gh",
		Flags: func(flags *flag.FlagSet) {
			flags.StringVar(&in.Hostname, "hostname", "", "the GitHub host (default: that of apiBaseURL)")
		},
		Run: func(ctx context.Context, config settings.Config, t *plugin.Terminal) error {
			kit, err := action.NewKit(config)
			if err != nil {
				return plugin.Usagef("%w", err)
			}
			return loginInTerminal(ctx, kit, in, t)
		},
	}
}

func loginInTerminal(ctx context.Context, kit *action.Kit, in hostInput, t *plugin.Terminal) error {
	host, err := in.host(kit)
	if err != nil {
		return plugin.Usagef("%w", err)
	}
	flow, err := deviceFlow(kit, host, ghScope(kit.Config.DeviceFlowScope))
	if err != nil {
		return plugin.Usagef("%w", err)
	}
	if _, err := ghVersion(ctx, kit); err != nil {
		return fmt.Errorf("the token would be handed to gh: %w", err)
	}
	code, err := flow.Start(ctx)
	if err != nil {
		return err
	}
	t.Notef("%s\n", code)
	token, err := flow.Wait(ctx, code)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, kit.Config.Timeout())
	defer cancel()
	result, err := keeper{kit: kit, host: host, toGh: true}.keep(ctx, token)
	if err != nil {
		return err
	}
	if t.JSON {
		return t.PrintJSON(result.Data)
	}
	t.Printf("%s\n", result.Text)
	return nil
}
