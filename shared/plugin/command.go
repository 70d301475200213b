package plugin

import (
	"context"
	"encoding/json"
	"flag"

	"github.com/dshplugins/dsh-plugins/shared/config"
	"github.com/dshplugins/dsh-plugins/shared/internal/cli"
	"github.com/dshplugins/dsh-plugins/shared/internal/core"
)

// A Command is a plugin's own subcommand. It also takes --json, --config and --profile.
type Command[C any] struct {
	// Use is the name and the operands, such as "check PATH..." or "log [N]".
	// The number of operands is checked against it.
	Use string
	Doc string // one line

	Flags func(*flag.FlagSet) // optional

	// Run gets the config that the plugin has in DSH. An error is printed and
	// exits 1; see also [ErrReported] and [Usagef].
	Run func(context.Context, C, *Terminal) error
}

// ErrReported makes a command exit 1 and print nothing more, for a refusal or a
// finding that is already in its output.
var ErrReported = cli.ErrReported

// Usagef returns an error that makes a command exit 2.
func Usagef(format string, args ...any) error { return cli.Usagef(format, args...) }

// Printable escapes the control and invisible characters in untrusted text, so
// that it cannot move a terminal's cursor or pass for other text.
func Printable(text string) string { return core.Printable(text) }

func (c Command[C]) untyped() cli.Command {
	return cli.Command{Use: c.Use, Doc: c.Doc, Flags: c.Flags,
		Run: func(ctx context.Context, settings json.RawMessage, t *Terminal) error {
			decoded, err := config.Decode[C](settings)
			if err != nil {
				return err
			}
			return c.Run(ctx, decoded, t)
		}}
}
