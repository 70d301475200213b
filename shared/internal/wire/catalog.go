package wire

import "github.com/modelcontextprotocol/go-sdk/mcp"

// DirParams asks for the skills, commands or revision of a directory. With Name
// it asks for one skill, with its content.
type DirParams struct {
	mcp.ParamsBase
	Dir  string `json:"cwd,omitempty"`
	Name string `json:"name,omitempty"`
}

// Skills answers MethodSkills.
type Skills struct {
	mcp.ResultBase
	Skills []Skill `json:"skills"`
}

// Skill is an entry of DSH's catalog.
type Skill struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	Content     string         `json:"content,omitempty"`
	WhenToUse   string         `json:"whenToUse,omitempty"`
	Metadata    map[string]any `json:"metadata,omitempty"`
	NotForModel bool           `json:"notForModel,omitempty"`
	NotForUser  bool           `json:"notForUser,omitempty"`
	Path        string         `json:"path,omitempty"`
	Folder      string         `json:"folder,omitempty"`
	Source      string         `json:"source,omitempty"`
	Rank        int            `json:"rank,omitempty"`
}

// Commands answers MethodCommands.
type Commands struct {
	mcp.ResultBase
	Commands []Command `json:"commands"`
}

// Command is an entry of the / menu.
type Command struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Hint        string `json:"hint,omitempty"`
}

// CommandParams runs a command.
type CommandParams struct {
	mcp.ParamsBase
	Context Context `json:"context"`
	Name    string  `json:"name"`
	Input   string  `json:"input,omitempty"`
}

// CommandResult answers CommandParams.
type CommandResult struct {
	mcp.ResultBase
	Prompt string `json:"prompt,omitempty"`
	Text   string `json:"text,omitempty"`
}
