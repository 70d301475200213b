package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dshplugins/dsh-plugins/shared/internal/core"
	"github.com/dshplugins/dsh-plugins/shared/plugin/exchange"
)

func (r *run) call() *cobra.Command {
	var yes bool
	command := r.command("call TOOL [JSON]", "Run one tool and print what the model would read", interruptible(func(ctx context.Context) error {
		args := json.RawMessage("{}")
		if len(r.Args) > 1 {
			args = json.RawMessage(r.Args[1])
		}
		if err := json.Unmarshal(args, new(map[string]any)); err != nil {
			return Usagef(`the arguments must be one JSON object, such as '{"key": "value"}': %w`, err)
		}
		plugin, settings, err := r.configure()
		if err != nil {
			return err
		}
		r.noteConfig(settings)
		if err := r.checkTool(plugin.Tools(), r.Args[0]); err != nil {
			return err
		}
		services := &console{terminal: r.Terminal}
		reply, err := core.Protect(r.Args[0], func() (core.Reply, error) { return r.runTool(core.WithServices(ctx, services), plugin, args, yes) })
		if err != nil {
			reply = core.Reply{Text: err.Error(), IsError: true}
		}
		services.clearProgress()
		return r.printReply(reply)
	}))
	command.Flags().BoolVarP(&yes, "yes", "y", false, "give consent without being asked")
	return command
}

func (r *run) runTool(ctx context.Context, plugin core.Plugin, args json.RawMessage, yes bool) (core.Reply, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	prepared, err := plugin.Prepare(ctx, exchange.Caller{Dir: r.Dir}, r.Args[0], args)
	switch {
	case err != nil:
		return core.Reply{}, err
	case !prepared.Asks || yes:
	case !isTerminal(r.In):
		return core.Reply{}, prepared.Unasked("standard input is not a terminal; --yes gives consent")
	case !r.confirm(ctx, prepared.Question):
		return core.Reply{}, core.ErrDeclined
	}
	return prepared.Act(ctx)
}

func (r *run) checkTool(tools []core.Tool, name string) error {
	var names []string
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	switch {
	case len(names) == 0:
		return Usagef("this plugin has no tools; see \"%s --help\" for its commands", r.Name)
	case !slices.Contains(names, name):
		return Usagef("there is no tool %q; the tools are %s", name, strings.Join(names, ", "))
	}
	return nil
}

func (r *run) confirm(ctx context.Context, question string) bool {
	if first, _, long := strings.Cut(question, "\n"); long { // the question may have scrolled away
		question += "\n\n" + first
	}
	r.Notef("%s [y/N] ", question)
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(r.In).ReadString('\n') // the end of input is a no
		typed <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-typed:
		return answer == "y" || answer == "yes"
	case <-ctx.Done():
		return false
	}
}

func (r *run) printReply(reply core.Reply) error {
	if r.JSON {
		if err := r.PrintJSON(reply); err != nil {
			return err
		}
	} else {
		for line := range strings.Lines(reply.Text) {
			line = strings.TrimSuffix(line, "\n")
			if isTerminal(r.Out) {
				line = core.Printable(strings.ReplaceAll(strings.TrimSuffix(line, "\r"), "\t", "    "))
			}
			r.Printf("%s\n", line)
		}
	}
	if reply.IsError {
		return ErrReported
	}
	return nil
}
