package core

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/dshplugins/dsh-plugins/shared/plugin/exchange"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

// Coverage says which calls a hook wants. It is data, so that a host can leave the
// plugin alone for all others.
type Coverage struct {
	Tools []string `json:"tools"` // "*" is every tool
	// Plans names fields of [exchange.Effects], as in JSON. A plan is covered if it has one of them.
	Plans []string `json:"plans,omitempty"`
	// A call of one of Shells is covered only if its command matches Pattern, in any
	// letter case. Shells maps a tool to the argument that holds the command.
	Pattern string            `json:"pattern,omitempty"`
	Shells  map[string]string `json:"shells,omitempty"`
}

// NewCoverage covers the calls of tools, and the calls and plans of kinds. With words,
// it leaves out shell commands that hold none of them.
func NewCoverage(tools []string, kinds toolcall.Kind, words []string) *Coverage {
	c := &Coverage{Tools: append(append([]string{}, tools...), kinds.Tools()...), Plans: planFields(kinds)}
	if len(words) > 0 {
		c.Pattern = wordPattern(words)
		c.Shells = map[string]string{"bash": "command", "pwsh": "command", "terminal_send": "text"}
	}
	return c
}

// With covers what either covers, and may cover more. Either may be nil.
func (c *Coverage) With(other *Coverage) *Coverage {
	if c == nil || other == nil {
		return cmp.Or(c, other)
	}
	union := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	both := &Coverage{Tools: union(c.Tools, other.Tools), Plans: union(c.Plans, other.Plans)}
	if c.Pattern == other.Pattern {
		both.Pattern, both.Shells = c.Pattern, c.Shells
	}
	return both
}

func planFields(kinds toolcall.Kind) (fields []string) {
	for kind, field := range map[toolcall.Kind]string{
		toolcall.Reading: "reads", toolcall.Changing: "writes", toolcall.Sending: "text", toolcall.PersonWriting: "personWrites",
	} {
		if kinds&kind != 0 {
			fields = append(fields, field)
		}
	}
	slices.Sort(fields)
	return fields
}

// Covers reports whether the hook wants a call or a plan. A nil Coverage wants none.
func (c *Coverage) Covers(call exchange.Call) bool {
	if c == nil {
		return false
	}
	if call.Plan != nil {
		action, _ := call.Action() // a plan has no arguments that could be bad
		return slices.ContainsFunc(planFields(action.Kind), func(field string) bool { return slices.Contains(c.Plans, field) })
	}
	return (slices.Contains(c.Tools, call.Tool) || slices.Contains(c.Tools, "*")) && !c.lacksWords(call)
}

func (c *Coverage) lacksWords(call exchange.Call) bool {
	var fields map[string]any
	if c.Shells[call.Tool] == "" || json.Unmarshal(call.Args, &fields) != nil {
		return false
	}
	command, ok := fields[c.Shells[call.Tool]].(string)
	return ok && !regexp.MustCompile("(?i)"+c.Pattern).MatchString(command)
}

// wordPattern returns an expression that finds any of words in a command line. It
// means the same in Go and in JavaScript, and is matched without regard to case.
func wordPattern(words []string) string {
	const (
		// What a shell drops from inside a word: quotes, escapes, line continuations and empty expansions.
		dropped = "(?:[\\\\`^](?:\\r?\\n)?|\\$?['\"]|\\$(?:[@*1-9]|\\{\\w*\\}|\\(\\)))*"
		// Text for printf or $'...' may have an escape in place of a blank.
		before = `(?:^|\W|\\[nrt]|\\x[0-9a-f]{2}|\\[0-7]{2,4})`
	)
	spelt := make([]string, len(words))
	for i, word := range words {
		var letters []string
		for _, r := range word {
			lower, upper := unicode.ToLower(r), unicode.ToUpper(r)
			letters = append(letters, fmt.Sprintf(`(?:%s|\\[xu]0*(?:%x|%x)|\\0?(?:%o|%o))`, regexp.QuoteMeta(string(r)), lower, upper, lower, upper))
		}
		spelt[i] = strings.Join(letters, dropped)
	}
	return before + "(?:" + strings.Join(spelt, "|") + `)(?:\W|$)`
}
