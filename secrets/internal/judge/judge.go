// Package judge decides whether a tool call may run: it denies what would read,
// change or delete a guarded file, and asks before a command prints or sends a
// secret variable. It opens a guarded file only to tell what a filter would print
// of it and whether git has its content. No verdict quotes a value.
//
// It judges what a call says. What a script or build does once started is left to redaction.
package judge

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"

	"github.com/dshplugins/dsh-plugins/shared/agent"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/toolcall/shell"
)

// A Verdict is the strictest decision on any part of a call.
type Verdict struct {
	Decision plugin.Decision
	Reason   string // for the model, with the safe way; empty for Allow
	Question string // for the person; set only for Ask
}

// A File is a guarded file. One with no Names, such as the agent's credential store, is guarded all the same.
type File struct {
	Path  string   // clean and absolute; a file that is a link must be listed under both of its ends
	Names []string // its secret variables
	// Mixed marks a file such as compose, which holds more than secrets. It may be read, edited, moved
	// and committed, since redaction covers it, but not sent away or printed past redaction.
	Mixed bool
	// Unread marks a file whose values are unknown, so that redaction does not cover it. It is never opened.
	Unread bool
	// Foreign marks a file of another project or of the home folder. The person is not asked about a partly
	// unknown path that merely resembles it.
	Foreign bool
}

// A Judge holds what is guarded. It keeps no state and looks at the disk afresh
// for each decision, so it is free to build and safe for concurrent use.
type Judge struct {
	Agent        agent.Agent
	Project      string // the folder where the conversation started; if empty, that of the call
	Files        []File
	Registry     string            // the absolute folder that nothing may read or change; may be empty
	Env          map[string]string // shell variables that lead to paths: HOME and the agent's Vars
	Variables    []string          // the secret variables of the environment
	TrustedHosts []string          // host names, or *.example.com, to which a secret may be sent

	// At, if set, examines a real path that a call reads or changes and that is not in Files.
	At func(path string) (File, bool)
	// Under, if set, finds the files below a real folder and makes redaction cover them.
	// It returns false if the folder was too large to finish.
	Under func(folder string) ([]File, bool)
	// ValueIn, if set, names a secret whose value is in the file at a path, or returns "".
	ValueIn func(path string) string
}

// Shell judges a bash command line that starts in the absolute folder dir.
func (j Judge) Shell(command, dir string) Verdict {
	q := j.inquire(dir)
	q.shell(command, dir)
	return q.verdict
}

// Plan judges the paths that another plugin will read and write, relative to dir.
// What is read counts as sent away. A folder that is read stands
// for all that is in it; one that is written, for itself.
func (j Judge) Plan(dir string, reads, writes []string) Verdict {
	q := j.inquire(dir)
	for _, path := range reads {
		q.tree(use{who: "This call", dir: dir, act: send}, shell.Word{Text: path}, nil, "")
	}
	for _, path := range writes {
		q.file(use{who: "This call", dir: dir, act: change}, shell.Word{Text: path})
	}
	return q.verdict
}

// An inquiry holds the state of one decision while it is being made.
type inquiry struct {
	Judge
	dir, top string // where the call starts, and its project
	verdict  Verdict
	names    []string
	targets  []*target
	byPath   map[string]*target
	commands []*shell.Command

	// Caches, so that nothing is worked out twice.
	examined     map[string]bool
	stats        map[string]fs.FileInfo
	reals        map[string]string
	ignores      map[string][]string
	contents     map[*target][]line
	repositories map[string]*repository
	flows        map[*shell.Command]flow
	lists        map[*shell.Command][]listed
	filters      map[*shell.Command]filter
	remotes      map[*shell.Command]*remote
	usedBy       map[*shell.Command][]*shell.Command

	// The state of the shell at the command being judged.
	ifMissing  string  // it runs only if this file is missing
	remote     *remote // the container or machine that it runs in
	dirCut     bool    // its folder is unknown, because the parser reached a limit
	inTempDir  bool    // the shell has moved into a folder made by mktemp
	tracing    bool    // set -x
	untracking bool    // git rm --cached has run
	sourced    bool    // the shell has loaded a guarded file

	depth, steps, gitCalls int
}

// inquire puts the files nearest to dir first, so that a message names this project's file and variable.
func (j Judge) inquire(dir string) *inquiry {
	type ranked struct{ index, near int }
	order, count := make([]ranked, len(j.Files)), len(j.Variables)
	for i, f := range j.Files {
		n := 0
		for n < min(len(dir), len(f.Path)) && dir[n] == f.Path[n] {
			n++
		}
		order[i], count = ranked{i, n}, count+len(f.Names)
	}
	slices.SortStableFunc(order, func(a, b ranked) int { return b.near - a.near })
	q := &inquiry{
		Judge: j, dir: dir, verdict: Verdict{Decision: plugin.Allow},
		examined: map[string]bool{}, stats: map[string]fs.FileInfo{}, reals: map[string]string{}, ignores: map[string][]string{},
		contents: map[*target][]line{}, repositories: map[string]*repository{}, flows: map[*shell.Command]flow{},
		lists: map[*shell.Command][]listed{}, filters: map[*shell.Command]filter{}, remotes: map[*shell.Command]*remote{},
	}
	q.Files, q.names = make([]File, len(order)), make([]string, 0, count)
	for i, r := range order {
		q.Files[i] = j.Files[r.index]
		q.names = append(q.names, q.Files[i].Names...)
	}
	q.names = append(q.names, j.Variables...)
	return q
}

func (q *inquiry) isSecretVariable(name string) bool { return slices.Contains(q.names, name) }

func (q *inquiry) deny(format string, args ...any) {
	if q.verdict.Decision != plugin.Deny {
		q.verdict = Verdict{Decision: plugin.Deny, Reason: fmt.Sprintf(format, args...)}
	}
}

func (q *inquiry) ask(question, reason string) {
	if q.verdict.Decision == plugin.Allow {
		q.verdict = Verdict{plugin.Ask, reason, question}
	}
}

// tooLarge asks about a call that a limit kept from being checked whole.
func (q *inquiry) tooLarge(why string) {
	q.ask("Allow a command that is too large to check for secrets?", "The command could not be checked for secrets. "+why)
}

type action int

const (
	read   action = iota
	change        // or delete
	send          // to a machine that is not trusted
	name          // only its name or size is used, or the program that it is meant for loads it
)

// A use describes what a program does with the paths that it is given, and from which folder.
type use struct {
	who       string
	dir       string
	act       action
	exempt    func(*target) bool // may be nil
	publishes bool               // others will read the file, so it must hold no value even if it is not guarded
}

func (u use) to(act action) use {
	u.act = act
	return u
}

func (u use) in(dir string) use {
	u.dir = dir
	return u
}

// isHarmlessTo reports whether u may be done to a file of t's kind.
func (u use) isHarmlessTo(t *target) bool {
	return !t.registry && (u.act == name || t.readable() && u.act == read || t.Mixed && u.act == change)
}

// refuse denies u on t. The hint says how to leave t out of a larger job.
func (q *inquiry) refuse(u use, t *target, hint string) {
	switch {
	case q.verdict.Decision == plugin.Deny, u.isHarmlessTo(t):
	case t.registry:
		q.deny("%s would touch the secrets registry, which only the person manages. `secrets list` shows what is protected.", u.who)
	case u.act == change && q.ifMissing != "" && q.targetAt(q.ifMissing) == t, u.exempt != nil && u.exempt(t):
	default:
		verb := [...]string{read: "read", change: "change or delete", send: "send away"}[u.act]
		q.deny("%s would %s %s, which holds secrets. %s", u.who, verb, t.label(u.dir), cmp.Or(hint, t.advice(u.act)))
	}
}

// advice tells the model what to do instead of act on this kind of file.
func (t *target) advice(act action) string {
	switch {
	case act == send:
		return "Send a copy without the secrets, or ask the person to do it."
	case t.dotenv() && act == change:
		return "Use the `dotenv` tool to set or remove a variable that is no secret, and `request_secret` to change a secret."
	case t.dotenv():
		return "To use the values, run `secrets run -- CMD`; the `dotenv` tool lists the names."
	case act == change:
		return "Ask the person to make the change."
	}
	return "Give its path to the program that loads it; `secrets list` shows the names in it."
}

func (q *inquiry) askVariable(variable, program, verb string) {
	q.ask(fmt.Sprintf("Allow %s to %s the secret %s?", program, verb, variable),
		fmt.Sprintf("%s would %s the secret %s, which needs the person's approval. "+
			"A program started with `secrets run -- CMD` gets it from its environment; `test -n \"$%s\"` there checks that it is set.",
			program, verb, variable, variable))
}

func (q *inquiry) refuseControl(what string) {
	q.deny("%s is for the person alone. Use `request_secret` to change a value, or ask them to open Settings > Secrets.", what)
}
