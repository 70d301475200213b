package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/shared/internal/core"
	"github.com/dshplugins/dsh-plugins/shared/plugin/exchange"
	"github.com/dshplugins/dsh-plugins/shared/state"
)

// run is the handling of one event.
type run struct {
	program core.Program
	dialect Dialect
	event   Event

	plugin core.Plugin // nil if there is a fault
	fault  error
	hooks  core.Description

	store    state.Store[conversation]
	dir      string // the conversation's folder
	caller   exchange.Caller
	services services
}

// Run answers the event on in. configure's error, such as a bad config, is treated as the
// plugin's failure to decide. An error from Run means that there was no event to answer.
func Run(ctx context.Context, program core.Program, d Dialect, configure func() (core.Plugin, error), in io.Reader, out io.Writer) error {
	e, err := ReadEvent(in)
	if err != nil {
		return err
	}
	r := &run{program: program, dialect: d, event: e, store: state.Store[conversation]{Folder: folderOf(program, d)}}
	if r.plugin, r.fault = core.Protect(program.Name, configure); r.fault == nil {
		r.hooks = r.plugin.Describe()
	} else {
		r.plugin, r.hooks = nil, core.Description{Guard: &program.FailClosed, Redact: program.Redacts}
	}
	answer := r.answer(ctx)
	answer.Caller = r.caller
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	if e.Name == PlanCheck || e.Name == PlanEnd || e.Name == Redact {
		return encoder.Encode(answer)
	}
	output := answer.output(e.Name)
	d.Encode(e, answer, &output)
	if reflect.ValueOf(output).IsZero() {
		return nil
	}
	if !reflect.ValueOf(output.Specific).IsZero() {
		output.Specific.Event = e.Name
	}
	return encoder.Encode(output)
}

func (r *run) answer(ctx context.Context) Answer {
	e := r.event
	call := r.dialect.translate(e, r.hooks.Guard)
	if e.Name == PlanCheck {
		call = exchange.Call{Tool: e.Tool, Plan: e.Plan}
	}
	own := e.Name == PreToolUse && strings.HasPrefix(e.Tool, r.dialect.OwnPrefix)
	judged := (e.Name == PreToolUse || e.Name == PlanCheck) && r.hooks.Guard.Covers(call)
	if (e.Name == PreToolUse || e.Name == PlanCheck) && !judged && !own && !r.program.Redacts {
		return Answer{}
	}
	r.enter()
	ctx = core.WithServices(ctx, r.services)
	if own {
		r.leaveSighting()
	}
	if judged {
		call.Caller = r.caller
		return r.before(ctx, call)
	}
	switch e.Name {
	case PostToolUse, PostToolUseFailure:
		return r.afterTool(ctx)
	case PlanEnd:
		return Answer{Context: r.after(ctx, e.Status)}
	case Redact:
		return r.redact(ctx)
	}
	if input, ok := r.statusRequest(); ok {
		return Answer{Decision: exchange.Deny, Reason: r.status(ctx, input)}
	}
	if r.plugin != nil {
		return r.follow(ctx)
	}
	if e.Name == UserPromptSubmit && !r.caller.Subagent {
		return Answer{Warning: fmt.Sprintf("%s is not working: %v", r.program.Name, r.fault)}
	}
	return Answer{}
}

func (r *run) before(ctx context.Context, call exchange.Call) Answer {
	verdict, err := consult(r, func() (exchange.Verdict, error) { return r.plugin.Before(ctx, call) })
	asks := verdict.Decision == exchange.Ask
	memo, kept := verdict.Memo.(json.RawMessage)
	if kept && err == nil {
		err = r.keep(pending{exchange.Outcome{Caller: r.caller, Tool: call.Tool, Memo: memo}, asks})
	}
	switch {
	case err != nil && r.program.FailsClosed():
		return Answer{Decision: exchange.Deny, Reason: Unchecked(r.program.Name, err)}
	case verdict.Decision == exchange.Deny:
		r.after(ctx, exchange.Failed)
		return Answer{Decision: exchange.Deny, Reason: cmp.Or(verdict.Reason, r.program.Name+" denied this call.")}
	case asks && r.dialect.CannotAsk != "" && call.Plan == nil:
		r.after(ctx, exchange.Refused)
		question, _, _ := strings.Cut(verdict.Reason, "\n") // the passages below it are the model's own text
		return Answer{Decision: exchange.Deny, Reason: join(" ", "This needs the person's approval, but nobody could be asked. The question was:", question, verdict.Advice, r.dialect.CannotAsk)}
	case asks:
		return Answer{Decision: exchange.Ask, Reason: cmp.Or(verdict.Reason, r.program.Name+" asks whether this call may run."), Pending: kept}
	}
	return Answer{Pending: kept}
}

func (r *run) afterTool(ctx context.Context) (answer Answer) {
	e, status := r.event, exchange.Succeeded
	if e.Name == PostToolUseFailure || r.dialect.Failed != nil && r.dialect.Failed(e) {
		status = exchange.Failed
	}
	if e.Name == PostToolUse {
		answer = r.redact(ctx)
	}
	answer.Context = r.after(ctx, status)
	answer.Context = join("\n\n", answer.Context, r.step(ctx, exchange.Step{Calls: r.watched(status)}))
	return answer
}

// after tells the guard how the event's call ended, and returns its notices for the model.
func (r *run) after(ctx context.Context, status exchange.Status) (notices string) {
	for _, p := range r.take(false) {
		notices = join("\n", notices, r.finish(ctx, p, status))
	}
	return notices
}

// finishUnreported ends the calls whose end the agent never reported, as when the person or another
// guard refused them. Their notices are dropped, since later calls have had their own.
func (r *run) finishUnreported(ctx context.Context) {
	for _, p := range r.take(true) {
		r.finish(ctx, p, exchange.Refused)
	}
}

func (r *run) finish(ctx context.Context, p pending, status exchange.Status) string {
	if p.Outcome.Status = status; status == exchange.Refused && !p.Asked {
		p.Outcome.Status = exchange.Failed
	}
	notice, err := consult(r, func() (string, error) { return r.plugin.After(ctx, p.Outcome) })
	if err != nil {
		return Unfinished(r.program.Name, p.Outcome.Tool, err)
	}
	return notice
}

// consult calls the plugin through do. A bad config or a panic is an error.
func consult[T any](r *run, do func() (T, error)) (result T, err error) {
	if r.fault != nil {
		return result, r.fault
	}
	return core.Protect(r.program.Name, do)
}

// Unchecked is what the model reads when a guard that fails closed could not judge a call.
func Unchecked(plugin string, err error) string {
	return fmt.Sprintf("%s could not check this call, so it is refused: %v. Tell the person.", plugin, err)
}

// Unfinished is what the model reads when a guard failed after a call had ended.
func Unfinished(plugin, tool string, err error) string {
	return fmt.Sprintf("%s could not finish its work on the %s call: %v. Tell the person.", plugin, tool, err)
}

// join leaves out the texts that are empty.
func join(separator string, texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), separator)
}
