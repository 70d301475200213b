package plugintest

import (
	"encoding/json"
	"fmt"

	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// A Judgement is the guard's verdict on one call.
type Judgement struct {
	plugin.Verdict
	Err error // the guard could not decide; Decision is then empty

	host    *Host
	outcome plugin.Outcome
}

// Before asks the guard about a call of a host's tool. As in DSH, a tool that the
// guard does not cover is allowed without asking it, as is a command with none of its words.
// A script with no description or workdir goes to a lasting shell, since DSH's fresh one requires a description.
func (h *Host) Before(tool string, args any) Judgement {
	call := plugin.Call{Caller: h.caller(), Tool: tool, Args: h.encode(args)}
	var given struct{ Description, Workdir, SessionID any }
	if json.Unmarshal(call.Args, &given) == nil && given.Description == nil && given.Workdir == nil {
		call.Shell = fmt.Sprint(call.Session, " ", tool, " ", given.SessionID)
	}
	return h.judge(call)
}

// BeforePlan asks the guard about a plan that another plugin's tool made.
func (h *Host) BeforePlan(tool string, plan plugin.Effects) Judgement {
	return h.judge(plugin.Call{Caller: h.caller(), Tool: tool, Plan: &plan})
}

// After tells the guard how the call ended, and returns its notice for the model.
func (j Judgement) After(status plugin.Status) (string, error) {
	if j.outcome.Memo == nil {
		return "", nil
	}
	j.outcome.Status = status
	result, err := send[struct{ Notice string }](j.host, "dsh/after", j.outcome)
	return result.Notice, err
}

func (h *Host) judge(call plugin.Call) Judgement {
	if !h.description.Guard.Covers(call) {
		return Judgement{Verdict: plugin.Verdict{Decision: plugin.Allow}}
	}
	verdict, err := send[struct {
		plugin.Verdict
		Memo json.RawMessage `json:"memo"`
	}](h, "dsh/before", call)
	if err != nil {
		return Judgement{Err: err}
	}
	return Judgement{Verdict: verdict.Verdict, host: h, outcome: plugin.Outcome{Caller: call.Caller, Tool: call.Tool, Memo: verdict.Memo}}
}
