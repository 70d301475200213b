package plugin

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/dshplugins/dsh-plugins/shared/internal/core"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

// A Guard judges the host's tool calls before they run. No other plugin can
// overrule its denial. A plain MCP client, which has no hooks, never consults it.
type Guard struct {
	// Kinds are the calls that it covers, by what they do; see [Call.Action]. They include
	// other plugins' plans, and Sending the arguments of a [Tool.Remote]. Other calls cost nothing.
	Kinds toolcall.Kind
	// Tools adds tools by name.
	Tools []string

	// Words, if set, spares the guard every script
	// that holds none of them as a whole word. Letter case, quotes and escapes are seen
	// through: "gh" is found in g\h, "g"h, /usr/bin/gh and GH.exe, but not in github or
	// high. A word that the command puts together as it runs, as in $a$b, is not found.
	Words []string

	// Advisory marks a guard whose denials inform the model and protect nothing. In DSH, a call
	// that another plugin keeps from it is let through, and the model reads its denial even
	// if another guard's is the call's result.
	Advisory bool

	// Before gives the verdict. For an error, see [Plugin.FailClosed].
	Before func(context.Context, Call) (Verdict, error)

	// After runs when a call has ended whose verdict had a Memo. The model reads
	// the notice, if any, or else the error.
	After func(context.Context, Outcome) (notice string, err error)
}

func (c configured) Before(ctx context.Context, call Call) (Verdict, error) {
	if c.features.Guard == nil {
		return Verdict{}, lacks("guard")
	}
	if !filepath.IsAbs(call.Dir) {
		return Verdict{}, fmt.Errorf("context.cwd is %q, but must be an absolute path", call.Dir)
	}
	call.Caller = core.WithWorkspace(call.Caller)
	verdict, err := c.features.Guard.Before(ctx, call)
	if err != nil {
		return Verdict{}, err
	}
	answer := Verdict{Decision: verdict.Decision, Reason: verdict.Reason, Advice: verdict.Advice}
	switch verdict.Decision {
	case Allow, Deny:
	case Ask:
		if answer.Reason, err = core.LayOut(verdict.Reason, verdict.Passages); err != nil {
			return Verdict{Decision: Deny, Reason: err.Error()}, nil
		}
	default:
		return Verdict{}, fmt.Errorf("the guard's decision is %q, but must be allow, ask or deny", verdict.Decision)
	}
	if verdict.Memo != nil && c.features.Guard.After != nil {
		var memo json.RawMessage
		memo, err = json.Marshal(verdict.Memo)
		answer.Memo, answer.NoWait = memo, verdict.NoWait
	}
	return answer, err
}

func (c configured) After(ctx context.Context, outcome Outcome) (string, error) {
	if c.features.Guard == nil || c.features.Guard.After == nil {
		return "", nil
	}
	outcome.Caller = core.WithWorkspace(outcome.Caller)
	return c.features.Guard.After(ctx, outcome)
}
