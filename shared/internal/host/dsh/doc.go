// Package dsh is DeepSeek Harness as a host: its profiles, the bundle that it installs,
// and the protocol between the bundle's JavaScript adapter and the binary.
//
// # Protocol
//
// The wire is MCP 2025-11-25 over standard streams. The adapter runs "serve --hosted" and
// adds these requests. adapter/types.js describes the same messages from its side.
//
//	method        params                                    result
//	dsh/describe  config, started (DSH's start, Unix ms)    protocol (1), tools, and a core.Description
//	dsh/before    an exchange.Call                          an exchange.Verdict
//	dsh/after     an exchange.Outcome                       notice
//	dsh/redact    context, text (about 1 MiB at most)       spans, counted in UTF-16 units
//	dsh/event     event (step, turnEnd, end), and a Step    text for the model; for a step also lull, an exchange.Lull
//	dsh/batch     requests, each a method and its params    answers, each a result or an error
//	dsh/skills    cwd, and name for one with its content    skills
//	dsh/commands  cwd                                       commands
//	dsh/command   context, name, input                      prompt, text, inline
//	dsh/revision  cwd                                       text
//	dsh/request   route, body, and an exchange.Request      body
//
// A context is an exchange.Caller. A job's output travels as progress notifications, and
// the rest in _meta:
//
//	key          on                           holds
//	dsh/context  tools/call                   the context
//	dsh/value    the result of a tool that ran  data, truncated, spillPath
//	dsh/call     an elicitation               the progress token of the call that asks
//	dsh/unasked  a declined elicitation       why nobody could be asked
//	dsh/host     an elicitation               op, call, args: a request to the host, not the person
//	dsh/result   the answer to that           its result
//
// The requests to the host are:
//
//	op          args                           result
//	check       an exchange.Effects            a core.Objections
//	credential  name                           value, source
//	store       name, value (empty removes it)
//	show        text                           comes when the person cancels
//	job         kind, label                    comes when the job is admitted; the call stays open as the job
//
// # Waiting
//
// DSH waits for a verdict and for a redaction, and saves its log while it waits for the verdict.
// An outcome is sent only for a verdict with a memo. It leaves in a dsh/batch, together with the
// plugin's redaction or step if one follows at once. The result waits for its notice unless
// the verdict has noWait; then the conversation's next call or step does. During a lull, the
// calls that it covers are neither judged nor listed in a step.
//
// # Mixed versions
//
// Each bundle carries the adapter that it was built with. Adapters share two events, which
// only ever gain fields. Through dsh-plugins/check each guard sees the others' plans, and a
// remote tool's arguments as a plan with only text. Through dsh-plugins/call they all start
// on a call at once.
package dsh
