package hook

import (
	"slices"

	"github.com/dshplugins/dsh-plugins/shared/internal/core"
)

// timeoutSeconds is what the kit gives a hook in every host.
const timeoutSeconds = 30

// A Group is one entry of an event in hooks.json.
type Group struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []Handler `json:"hooks"`
}

// A Handler is the command of a [Group].
type Handler struct {
	Type      string `json:"type"`
	Command   string `json:"command"`
	Timeout   int    `json:"timeout,omitempty"`
	OnFailure string `json:"onFailure,omitempty"`
	// ContextLimit is the most tokens that a message may have, or 0 for any number.
	ContextLimit *int `json:"additionalContextLimit,omitempty"`
}

// Manifest returns the value of "hooks" in hooks.json. command is the shell's text for
// "PLUGIN hook --agent A". No process starts for a call that the plugin does not cover.
func Manifest(program core.Program, d Dialect, offers core.Description, hasTools bool, command string) map[string][]Group {
	manifest := map[string][]Group{}
	add := func(event, matcher string, blocks bool) {
		handler := Handler{Type: "command", Command: command, Timeout: timeoutSeconds}
		if blocks {
			handler.OnFailure = "block"
		}
		if d.UnlimitedContext && slices.Contains([]string{SessionStart, SubagentStart, UserPromptSubmit, PreToolUse, PostToolUse}, event) {
			handler.ContextLimit = new(0)
		}
		if event == SessionEnd {
			handler.Timeout = 0 // the agent's own, short limit keeps it quick to quit
		}
		manifest[event] = []Group{{Matcher: matcher, Hooks: []Handler{handler}}}
	}
	guarded, steps := program.FailClosed.With(offers.Guard).Tools, slices.Contains(offers.Events, "step")
	before, after := guarded, guarded
	if d.Rewrites != "" {
		before = slices.Concat(guarded, []string{d.Tools[d.Rewrites]})
	}
	if steps {
		after = slices.Concat(guarded, offers.Watch.Tools)
	}
	if matcher, ok := d.matcher(before, hasTools); ok {
		add(PreToolUse, matcher, program.AlwaysFailsClosed()) // the agent cannot look for words
	}
	matcher, follows := d.matcher(after, false)
	if program.Redacts {
		add(PostToolUse, "", true)
	} else if follows {
		add(PostToolUse, matcher, false)
	}
	if follows && d.Failed == nil {
		add(PostToolUseFailure, matcher, false)
	}
	events := []string{SessionStart, UserPromptSubmit, SessionEnd}
	if offers.Guard != nil || slices.Contains(offers.Events, "turnEnd") {
		events = append(events, Stop)
	}
	if offers.Guard != nil || slices.Contains(offers.Events, "end") {
		events = append(events, SubagentStop)
	}
	if steps {
		events = append(events, PreCompact, SubagentStart)
	} else if d.PromptByHook && offers.Prompt != "" {
		events = append(events, SubagentStart)
	}
	for _, event := range events {
		add(event, "", false)
	}
	return manifest
}
