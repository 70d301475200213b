package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/creack/pty"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/dshplugins/dsh-plugins/shared/internal/core"
	"github.com/dshplugins/dsh-plugins/shared/internal/hook"
	"github.com/dshplugins/dsh-plugins/shared/internal/host/codex"
	"github.com/dshplugins/dsh-plugins/shared/plugin/exchange"
)

// filter is for codex/filter.sh, and runs inside Codex's sandbox.
func (r *run) filter() *cobra.Command {
	var terminal bool
	command := r.command("filter MARK", "Redact a command's output up to MARK", func(ctx context.Context) error {
		signal.Ignore(os.Interrupt, syscall.SIGQUIT) // those are for the command, which may then print more
		in, out := r.In, r.Out
		if terminal {
			outlet, inlet, err := openTerminal()
			if err != nil {
				return fmt.Errorf("nothing ran, because no terminal could be made for the output; run it without one: %w", err)
			}
			defer inlet.Close() // held open, so that the outlet does not end
			r.Printf("%s\n", inlet.Name())
			in, out = outlet, r.Err
		}
		return r.redactStream(ctx, out, in)
	})
	command.Flags().BoolVar(&terminal, "terminal", false, "read from a new terminal, whose name is printed, and write to standard error")
	command.Hidden = true
	return command
}

func (r *run) redactStream(ctx context.Context, out io.Writer, in io.Reader) error {
	caller, services := hook.Recall(r.Program, codex.Dialect(r.Program), os.Getenv("CODEX_SESSION_ID"), r.Dir)
	ctx = core.WithServices(ctx, services)
	configure := sync.OnceValues(r.plugin)
	err := codex.Filter(out, in, r.Args[0], func(text string) ([]exchange.Span, error) {
		return core.Protect(r.Name, func() ([]exchange.Span, error) {
			plugin, err := configure()
			if err != nil || !plugin.Describe().Redact {
				return nil, err
			}
			return plugin.Redact(ctx, caller, text)
		})
	})
	if err != nil {
		return fmt.Errorf("the output is withheld, because it could not be checked: %w. Tell the person", err)
	}
	return nil
}

// openTerminal returns a pseudo-terminal as large as standard error's. It passes bytes on as they
// are, since that one will translate line endings.
func openTerminal() (outlet, inlet *os.File, err error) {
	if outlet, inlet, err = pty.Open(); err != nil {
		return nil, nil, err
	}
	if _, err = term.MakeRaw(int(inlet.Fd())); err == nil {
		err = pty.InheritSize(os.Stderr, inlet)
	}
	return outlet, inlet, err
}
