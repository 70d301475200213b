package exchange

import (
	"encoding/json"

	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

// A Call is what a guard judges or a watch hears of: a tool's arguments, or the plan that it made.
type Call struct {
	Caller `json:"context"`
	Tool   string          `json:"tool"`
	Args   json.RawMessage `json:"arguments,omitempty"` // unvalidated, as the model sent them; nil for a plan
	Plan   *Effects        `json:"plan,omitempty"`
	// Shell names the shell that will run the call, if that lasts from call to call.
	// No other shell has that name, also after a restart of the host.
	Shell string `json:"shell,omitempty"`
}

// Action says what the call or the plan does. A plan's changes have no text. A guard
// should refuse a call that gives an error, which means that its arguments are bad.
func (c Call) Action() (toolcall.Action, error) {
	if c.Plan != nil {
		return c.Plan.action(), nil
	}
	action, err := toolcall.Describe(c.Tool, c.Args, c.Dir)
	if action.Script != nil && c.Shell != "" {
		action.Script.Shell, action.Script.Dir = c.Shell, c.Dir // such a shell takes no folder from a call
	}
	return action, err
}

// Effects is the part of a tool's plan that guards see. Paths are absolute.
type Effects struct {
	Reads  []string `json:"reads,omitempty"`
	Writes []string `json:"writes,omitempty"`
	Text   string   `json:"text,omitempty"`
	// PersonWrites are the files that the person, not the model, fills in.
	PersonWrites []string `json:"personWrites,omitempty"`
}

func (e Effects) action() toolcall.Action {
	action := toolcall.Action{Reads: e.Reads, Sends: e.Text, PersonWrites: e.PersonWrites}
	for _, path := range e.Writes {
		action.Changes = append(action.Changes, toolcall.Change{Path: path, Op: toolcall.Write})
	}
	for kind, size := range map[toolcall.Kind]int{
		toolcall.Reading: len(e.Reads), toolcall.Changing: len(e.Writes), toolcall.Sending: len(e.Text), toolcall.PersonWriting: len(e.PersonWrites),
	} {
		if size > 0 {
			action.Kind |= kind
		}
	}
	return action
}

// A Decision is a guard's answer.
type Decision string

// The decisions. There is no default: an empty one is an error.
const (
	Allow Decision = "allow"
	Ask   Decision = "ask" // the person decides; with nobody to ask, the call is refused
	Deny  Decision = "deny"
)

// A Verdict is a decision with its reason.
type Verdict struct {
	Decision Decision `json:"decision"`
	Reason   string   `json:"reason,omitempty"` // for Deny, what the model reads; for Ask, the question to the person
	Advice   string   `json:"advice,omitempty"` // for Ask, added to the refusal when nobody can be asked

	// Passages follow the question about a tool call, but not one about a plan.
	// Past 500,000 characters, the call is denied.
	Passages []Passage `json:"-"`

	// Memo is handed to the guard's After as JSON. The host keeps it, so it outlives a
	// restart of the binary.
	Memo any `json:"memo,omitempty"`
	// NoWait lets the host go on with the call's result while After runs. Set it when no notice is
	// expected. After still ends before the conversation's next call or step, which gets any notice.
	NoWait bool `json:"noWait,omitempty"`
}

// A Status says how a call ended.
type Status string

// The ways in which a call ends.
const (
	Succeeded Status = "succeeded"
	Failed    Status = "failed"  // it may have done part of its work
	Refused   Status = "refused" // this guard asked, and consent was not given
)

// An Outcome is the end of a call that a guard judged.
type Outcome struct {
	Caller `json:"context"`
	Tool   string          `json:"tool"`
	Status Status          `json:"status"`
	Memo   json.RawMessage `json:"memo"`
}

// A Passage is a text that the person reads whole, under a question. Each of its lines
// starts with a bar, so that none can pass for a label, and a character that cannot be
// seen is written as ⟨U+200B⟩. Nothing else is changed.
//
// DSH's card collapses the line breaks, unless the plugin's page keeps them with CSS.
type Passage struct {
	Label string // such as "Comment on main.go:7"
	Text  string
}

// A Span says that Text takes the place of the bytes from Start up to End.
type Span struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
}

// A Step is what has happened in a conversation since the last one.
type Step struct {
	Caller    `json:"context"`
	First     bool   `json:"first,omitempty"`     // it starts a turn
	Compacted bool   `json:"compacted,omitempty"` // earlier messages have been replaced by a summary
	Calls     []Call `json:"calls,omitempty"`     // those that succeeded, and commands whatever their exit status
}

// A Lull says that a plugin has no interest in a conversation's reads and writes of single
// files, by a tool or the shell, so that a host may keep them from its watch and its guard. It covers
// the files below Root that are reached through no link. The answer to the next step replaces it.
type Lull struct {
	Root string `json:"root"`
	// Markers are names. A folder below Root that holds one is left out, with all below it.
	Markers []string `json:"markers,omitempty"`
	// Stamps has the modification times of paths, in Unix milliseconds, or 0 for one that
	// is absent. The lull holds only while each is right.
	Stamps map[string]int64 `json:"stamps,omitempty"`
}
