package hook

import (
	"context"
	"fmt"
	"slices"

	"github.com/dshplugins/dsh-plugins/shared/plugin/exchange"
)

// follow answers the events that are not about a tool call.
func (r *run) follow(ctx context.Context) Answer {
	switch r.event.Name {
	case SessionStart:
		return Answer{Context: join("\n\n", r.prompt(), r.skillList(ctx), r.step(ctx, exchange.Step{}))}
	case UserPromptSubmit, SubagentStart:
		r.finishUnreported(ctx)
		answer := r.typedCommand(ctx)
		if answer.Decision == "" {
			answer.Context = join("\n\n", r.prompt(), answer.Context, r.step(ctx, exchange.Step{First: true}))
		}
		return answer
	case UserPromptExpansion:
		r.leaveInput()
	case PreCompact: // of a compaction's events, only this one precedes the next step in both agents
		r.update(func(c *conversation) {
			if c.Compacted == nil {
				c.Compacted = map[string]bool{}
			}
			c.Compacted[r.caller.Session] = true
		})
	case Stop:
		r.finishUnreported(ctx)
		return Answer{Context: r.turnEnd(ctx)}
	case SubagentStop:
		if r.caller.Subagent {
			r.end(ctx)
		}
	case SessionEnd:
		if r.end(ctx); !r.caller.Subagent {
			r.store.Drop(r.event.Session)
		}
	}
	return Answer{}
}

// watched returns what a call adds to the plugin's next step. As in DSH, a command counts whatever its exit status.
func (r *run) watched(status exchange.Status) []exchange.Call {
	call := r.dialect.translate(r.event, r.hooks.Watch)
	if !r.hooks.Watch.Covers(call) || status != exchange.Succeeded && call.Tool != "bash" {
		return nil
	}
	return []exchange.Call{call}
}

// step calls the plugin if the step starts a turn or has news. After an error the conversation goes on.
func (r *run) step(ctx context.Context, step exchange.Step) string {
	if !slices.Contains(r.hooks.Events, "step") {
		return ""
	}
	r.update(func(c *conversation) {
		step.Caller, step.Compacted = r.caller, c.Compacted[r.caller.Session]
		delete(c.Compacted, r.caller.Session)
	})
	if !step.First && !step.Compacted && len(step.Calls) == 0 {
		return ""
	}
	text, err := consult(r, func() (string, error) { return r.plugin.Step(ctx, step) })
	if err != nil {
		return ""
	}
	return text
}

// turnEnd returns a message only once in a turn, so that the model can always stop.
func (r *run) turnEnd(ctx context.Context) string {
	if r.caller.Subagent {
		return ""
	}
	text, err := consult(r, func() (string, error) { return r.plugin.TurnEnd(ctx, r.caller) })
	if err != nil {
		text = fmt.Sprintf("%s could not finish its work on this turn: %v. Tell the person.", r.program.Name, err)
	}
	if text == "" {
		return ""
	}
	var again bool
	r.update(func(c *conversation) { again, c.Continued = c.Continued == r.caller.Turn, r.caller.Turn })
	if again || r.dir == "" && r.event.Continued { // if nothing could be saved, the agent's own flag decides
		return ""
	}
	return text
}

func (r *run) end(ctx context.Context) {
	r.finishUnreported(ctx)
	// A panic is logged. The conversation is over, so nobody else can be told.
	_, _ = consult(r, func() (any, error) {
		r.plugin.End(ctx, r.caller)
		return nil, nil
	})
}
