package plugin

import "github.com/dshplugins/dsh-plugins/shared/plugin/exchange"

// These values pass between a host and a plugin. Package [exchange] documents their
// fields and contracts: "go doc exchange.Verdict" shows one.
type (
	// Call is what a guard judges.
	Call = exchange.Call
	// Caller says who is calling.
	Caller = exchange.Caller
	// Decision is a guard's answer.
	Decision = exchange.Decision
	// Diagnosis is one line of the doctor command.
	Diagnosis = exchange.Diagnosis
	// Effects is the part of a [Plan] that guards see.
	Effects = exchange.Effects
	// Inline is a prompt with scripts to run and files to bring in.
	Inline = exchange.Inline
	// Outcome is the end of a call that a guard judged.
	Outcome = exchange.Outcome
	// Part is a piece of an [Inline].
	Part = exchange.Part
	// Passage is a text that the person reads under a question.
	Passage = exchange.Passage
	// Request says where a browser's request came from.
	Request = exchange.Request
	// Skill is guidance that the model loads on demand.
	Skill = exchange.Skill
	// SlashCommand is an entry of the / menu.
	SlashCommand = exchange.SlashCommand
	// SlashResult is what a slash command returns.
	SlashResult = exchange.SlashResult
	// Span is a part of a text to replace.
	Span = exchange.Span
	// Status says how a call ended.
	Status = exchange.Status
	// Step is what has happened since the last step.
	Step = exchange.Step
	// Lull is a time in which calls on files are of no interest.
	Lull = exchange.Lull
	// Terminal is a command's operands and streams.
	Terminal = exchange.Terminal
	// Tone says whether news is good.
	Tone = exchange.Tone
	// Verdict is a decision with its reason.
	Verdict = exchange.Verdict
)

// The values of a [Decision].
const (
	Allow = exchange.Allow
	Ask   = exchange.Ask
	Deny  = exchange.Deny
)

// The values of a [Status].
const (
	Succeeded = exchange.Succeeded
	Failed    = exchange.Failed
	Refused   = exchange.Refused
)

// The values of a [Tone].
const (
	Good    = exchange.Good
	Warning = exchange.Warning
	Bad     = exchange.Bad
)
