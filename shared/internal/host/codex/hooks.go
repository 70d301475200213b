package codex

import (
	"encoding/json"
	"regexp"
	"runtime"
	"strings"

	"github.com/dshplugins/dsh-plugins/shared/internal/agentid"
	"github.com/dshplugins/dsh-plugins/shared/internal/core"
	"github.com/dshplugins/dsh-plugins/shared/internal/hook"
	"github.com/dshplugins/dsh-plugins/shared/plugin/exchange"
)

// shellTool is the hooks' name for the model's exec_command.
const shellTool = "Bash"

// Dialect returns what is peculiar to Codex's hooks.
func Dialect(program core.Program) hook.Dialect {
	var rewrites string
	if program.Redacts || program.OnPath {
		rewrites = shellTool
	}
	return hook.Dialect{
		Agent: agentid.Codex, Tools: counterparts(), Translate: translate, Failed: failed,
		OwnPrefix:   "mcp__" + regexp.MustCompile(`\W`).ReplaceAllString(program.Name, "_") + "__",
		Rewrites:    rewrites,
		CommandMark: "$", CallIDKey: "callId", UnlimitedContext: true, PromptByHook: true,
		CannotAsk: "Codex lets no plugin ask. The person can do this themselves, or allow it in the plugin's config.",
		NoForms: func(mode string) string {
			if mode != "bypassPermissions" {
				return ""
			}
			return "Codex declines every question while it never asks for approval; the person can choose a mode that asks, with /permissions"
		},
		Encode: func(e hook.Event, answer hook.Answer, out *hook.Output) { encode(program, e, answer, out) },
	}
}

func counterparts() map[string]string {
	shell := "bash"
	if runtime.GOOS == "windows" {
		shell = "pwsh"
	}
	return map[string]string{shellTool: shell, "apply_patch": "apply_patch", "view_image": "read_image"}
}

// translate needs no workdir: the event's cwd is the call's.
func translate(e hook.Event) exchange.Call {
	call := exchange.Call{Tool: counterparts()[e.Tool], Args: e.Input}
	var in map[string]json.RawMessage
	if json.Unmarshal(e.Input, &in) != nil {
		return call // a guard refuses it
	}
	args := map[string]json.RawMessage{"command": in["command"]}
	switch e.Tool {
	case "apply_patch":
		args = map[string]json.RawMessage{"input": in["command"]}
	case "view_image":
		args = map[string]json.RawMessage{"file_path": in["path"]}
	}
	call.Args, _ = json.Marshal(args) // its parts were just decoded
	return call
}

// failed knows only of patches, since Codex tells no hook a command's exit status.
func failed(e hook.Event) bool {
	var text string
	return e.Tool == "apply_patch" && json.Unmarshal(e.Response, &text) == nil &&
		strings.HasPrefix(text, "Exit code: ") && !strings.HasPrefix(text, "Exit code: 0\n")
}

// commandOf returns the command of a call of the shell, or "".
func commandOf(e hook.Event) string {
	var in map[string]any
	_ = json.Unmarshal(e.Input, &in) // a guard refuses bad arguments
	command, _ := in["command"].(string)
	return command
}

func encode(program core.Program, e hook.Event, answer hook.Answer, out *hook.Output) {
	switch {
	case answer.Withheld != "":
		out.Decision, out.Reason = "block", answer.Withheld
	case answer.Response != nil: // the reason of a block takes the place of the whole result
		out.Decision, out.Reason = "block", resultText(answer.Response)
	case e.Name == hook.PreToolUse && e.Tool == shellTool && answer.Decision == "" && (program.Redacts || program.OnPath):
		if command, changed := withPreludes(commandOf(e), preludes(program)); changed {
			// Codex takes a new input only with "allow", which here skips none of its own checks.
			out.Specific.Permission = "allow"
			out.Specific.UpdatedInput, _ = json.Marshal(map[string]string{"command": command}) // a string always encodes
		}
	}
}

// resultText returns a tool_response as the model would have read it.
func resultText(response json.RawMessage) string {
	var text string
	if json.Unmarshal(response, &text) == nil {
		return text
	}
	var result struct {
		Content []struct{ Type, Text string }
	}
	if json.Unmarshal(response, &result) != nil || len(result.Content) == 0 {
		return string(response)
	}
	var parts []string
	for _, part := range result.Content {
		switch part.Type {
		case "text":
			parts = append(parts, part.Text)
		case "image", "audio":
			parts = append(parts, "["+part.Type+" left out: Codex lets a redacted result hold only text]")
		default:
			return string(response)
		}
	}
	return strings.Join(parts, "\n")
}
