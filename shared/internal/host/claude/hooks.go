package claude

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"

	"github.com/dshplugins/dsh-plugins/shared/internal/agentid"
	"github.com/dshplugins/dsh-plugins/shared/internal/core"
	"github.com/dshplugins/dsh-plugins/shared/internal/hook"
	"github.com/dshplugins/dsh-plugins/shared/internal/host"
	"github.com/dshplugins/dsh-plugins/shared/plugin/exchange"
)

// Dialect returns what is peculiar to Claude Code's hooks.
func Dialect(program core.Program) hook.Dialect {
	return hook.Dialect{
		Agent: agentid.Claude, Tools: counterparts(), Translate: translate, Encode: encode, CallIDKey: "claudecode/toolUseId",
		OwnPrefix: "mcp__plugin_" + toolNamePart(host.FileStem(program)) + "_" + toolNamePart(program.Name) + "__",
		Workspace: func() string { return os.Getenv("CLAUDE_PROJECT_DIR") },
		Sandbox: func(e hook.Event) string {
			if e.Mode == "plan" {
				return "read-only"
			}
			return ""
		},
	}
}

// toolNamePart spells a plugin's or a server's name as Claude Code does in the name of a tool.
func toolNamePart(name string) string {
	return regexp.MustCompile(`[^\w-]`).ReplaceAllString(name, "_")
}

func counterparts() map[string]string {
	return map[string]string{
		"Bash": "bash", "Monitor": "bash", "PowerShell": "pwsh", "Workflow": "workflow", "TaskOutput": "job_output",
		"Read": "read", "Grep": "grep", "Glob": "glob",
		"Write": "write", "Edit": "edit", "NotebookEdit": "str_replace_editor",
		"WebFetch": "web_search", "WebSearch": "web_search",
		"AskUserQuestion": "ask_user_question", "ExitPlanMode": "exit_plan_mode",
	}
}

// translate passes on only what Claude Code acts on, so that an argument such as workdir cannot mislead a guard.
func translate(e hook.Event) exchange.Call {
	call := exchange.Call{Tool: counterparts()[e.Tool], Args: e.Input}
	var in map[string]json.RawMessage
	if json.Unmarshal(e.Input, &in) != nil {
		return call // a guard refuses it
	}
	var args map[string]any
	switch e.Tool {
	case "Bash", "PowerShell", "Monitor":
		if e.Tool == "Monitor" && in["command"] == nil { // it listens to a socket
			return exchange.Call{Tool: e.Tool, Args: e.Input}
		}
		args = map[string]any{"command": in["command"]}
	case "Grep":
		args = map[string]any{"pattern": in["pattern"], "path": in["path"], "include": in["glob"]}
	case "NotebookEdit": // the vocabulary has no cells, so the source counts as added to the file
		args = map[string]any{"command": "insert", "path": in["notebook_path"], "insert_line": 0, "new_str": ""}
		if in["new_source"] != nil {
			args["new_str"] = in["new_source"]
		}
	case "WebFetch":
		args = map[string]any{"query": in["url"]}
	default:
		return call
	}
	call.Args, _ = json.Marshal(args) // its parts were just decoded
	return call
}

// encode replaces the result of a call that succeeded. A command hook can replace nothing else, so mod.js redacts the rest.
func encode(e hook.Event, answer hook.Answer, out *hook.Output) {
	// With --print or its SDK, Claude Code may hand a question to the model. A passage may be a file that the model may not read.
	if question, _, hasPassages := strings.Cut(answer.Reason, "\n"); hasPassages && answer.Decision == exchange.Ask && strings.HasPrefix(os.Getenv("CLAUDE_CODE_ENTRYPOINT"), "sdk") {
		out.Specific.PermissionReason = question + " Its texts are not shown: without its terminal, Claude Code may give this question to the model."
	}
	out.Specific.UpdatedToolOutput = answer.Response
	if answer.Withheld != "" {
		out.Specific.UpdatedToolOutput = withheld(e.Response, answer.Withheld)
	}
}

// withheld replaces every text in a response with why. It keeps the shape, or Claude Code would ignore the replacement.
func withheld(response json.RawMessage, why string) json.RawMessage {
	var blank func(any) any
	blank = func(value any) any {
		switch value := value.(type) {
		case string:
			if value != "" {
				return why
			}
		case []any:
			for i, item := range value {
				value[i] = blank(item)
			}
		case map[string]any:
			for key, item := range value {
				if key != "type" && key != "mode" && key != "status" { // words from a fixed list
					value[key] = blank(item)
				}
			}
		}
		return value
	}
	var value any
	_ = json.Unmarshal(response, &value) // it was read as part of the event
	data, _ := json.Marshal(blank(value))
	return data
}
