package plugin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/shared/internal/core"
)

func (c configured) Prepare(ctx context.Context, caller Caller, name string, args json.RawMessage) (core.Prepared, error) {
	at := slices.IndexFunc(c.features.Tools, func(tool Tool) bool { return tool.name == name })
	if at < 0 {
		return core.Prepared{}, fmt.Errorf("there is no tool %.80q", name)
	}
	call, err := c.features.Tools[at].bind(args)
	if err != nil {
		return core.Prepared{}, c.features.Tools[at].argumentError(err)
	}
	caller = core.WithWorkspace(caller)
	plan, err := call.plan(ctx, caller)
	if err != nil {
		return core.Prepared{}, err
	}
	prepared := core.Prepared{Advice: plan.Advice, Act: plan.act}
	if call.readOnly {
		return prepared, nil
	}
	questions, err := plan.check(ctx, caller)
	if err != nil || plan.Waived && len(questions) == 0 {
		return prepared, err
	}
	prepared.Asks = true
	prepared.Question, err = core.LayOut(strings.Join(append([]string{plan.Question}, questions...), " "), plan.Passages)
	return prepared, err
}

func (p Plan) act(ctx context.Context) (core.Reply, error) {
	if err := ctx.Err(); err != nil {
		return core.Reply{}, err
	}
	result, err := p.Act(ctx)
	if err != nil {
		return core.Reply{}, err
	}
	reply := core.Reply{Text: result.Text, Truncated: result.Truncated, SpillPath: result.SpillPath, IsError: result.Failed}
	if result.Data != nil {
		if reply.Data, err = json.Marshal(result.Data); err != nil {
			return core.Reply{}, fmt.Errorf("the tool ran, but its data is not JSON: %w", err)
		}
	}
	return reply, nil
}

// check applies the trust rules to a plan, then shows it to the host's guards. It
// returns their questions for the person. A denial is an error.
func (p Plan) check(ctx context.Context, caller Caller) ([]string, error) {
	if p.Question == "" || p.Act == nil {
		return nil, errors.New("the tool's plan lacks a Question or an Act; nothing was changed")
	}
	if len(p.Writes)+len(p.PersonWrites) > 0 && caller.Sandbox == "read-only" {
		return nil, errors.New("this conversation is in read-only mode, so no local file may be written; ask the person to change the mode")
	}
	reads, readErr := confine(caller, p.Reads)
	writes, writeErr := confine(caller, p.Writes)
	filled, fillErr := confine(caller, p.PersonWrites)
	if err := errors.Join(readErr, writeErr, fillErr); err != nil || len(reads)+len(writes)+len(filled)+len(p.Text) == 0 {
		return nil, err
	}
	objections, err := core.ServicesOf(ctx).Check(ctx, Effects{Reads: reads, Writes: writes, Text: p.Text, PersonWrites: filled})
	if err != nil {
		return nil, fmt.Errorf("the host's guards could not check this call, so nothing was changed: %w", err)
	}
	if len(objections.Deny) > 0 {
		return nil, errors.New(strings.Join(objections.Deny, "\n"))
	}
	return objections.Ask, nil
}

// confine returns paths as absolute, but spelled as given, since a guard may
// have a rule for either end of a link.
func confine(caller Caller, paths []string) ([]string, error) {
	var absolute []string
	for _, path := range paths {
		if _, err := caller.Resolve(path); err != nil {
			return nil, err
		}
		if !filepath.IsAbs(path) {
			path = caller.Dir + string(filepath.Separator) + path
		}
		absolute = append(absolute, path)
	}
	return absolute, nil
}
