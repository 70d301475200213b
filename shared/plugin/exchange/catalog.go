package exchange

import "context"

// A Skill is guidance that the model loads when it needs it. Only the name and
// description are paid for in every conversation.
type Skill struct {
	Name        string `json:"name"` // in kebab-case
	Description string `json:"description"`
	Content     string `json:"content,omitempty"` // Markdown, without frontmatter

	// The rest is optional, and mostly for skills that are files on disk.

	Load        func() (string, error) `json:"-"` // gives the content on demand, in place of Content
	WhenToUse   string                 `json:"whenToUse,omitempty"`
	Metadata    map[string]any         `json:"metadata,omitempty"`
	NotForModel bool                   `json:"notForModel,omitempty"` // only the person may invoke it
	NotForUser  bool                   `json:"notForUser,omitempty"`  // only the model may
	Path        string                 `json:"path,omitempty"`        // its file
	Folder      string                 `json:"folder,omitempty"`      // where its resources are
	Source      string                 `json:"source,omitempty"`      // DSH's label for its origin; default "bundled"
	Rank        int                    `json:"rank,omitempty"`        // of two skills with one name the lower wins; default 600, after the person's own
}

// A SlashCommand is an entry of the host's / menu.
type SlashCommand struct {
	Name        string `json:"name"` // a lower-case letter, then letters, digits, _ and -
	Description string `json:"description"`
	// Hint describes the input. A command without one takes none, and runs when picked.
	Hint string `json:"hint,omitempty"`

	Run func(ctx context.Context, caller Caller, input string) (SlashResult, error) `json:"-"`
}

// A SlashResult has a Prompt that starts a turn, or a Text for the person alone.
type SlashResult struct {
	Prompt string `json:"prompt,omitempty"`
	Text   string `json:"text,omitempty"`
	// Inline takes the place of Prompt in a host that can call its own tools. Set Prompt too, for the others.
	Inline *Inline `json:"inline,omitempty"`
}

// Inline is a prompt with scripts to run and files to bring in. The plugin does neither.
// A host that can call its own tools ahead of the model does both, so that its sandbox,
// approvals, guards and redaction apply.
type Inline struct {
	Parts []Part   `json:"parts"`
	Files []string `json:"files,omitempty"` // or folders; absolute, or relative to the caller's Workspace
}

// A Part is text, or a bash command whose output belongs in its place.
type Part struct {
	Text  string `json:"text"`
	Shell bool   `json:"shell,omitempty"`
}

// A Request says where a browser's request came from.
type Request struct {
	// Caller is the conversation that the body's "sessionId" names. Its Dir is
	// empty if there is none, or DSH does not know it.
	Caller `json:"context"`
	// FromPage is set if DSH authenticated the request, or its headers are those
	// that a browser sends from DSH's own page.
	FromPage bool `json:"fromPage,omitempty"`
	// Services are those of approval, commands, credentials, jobs, skills,
	// systemPrompt and userQuestions that the host has.
	Services []string `json:"services,omitempty"`
}
