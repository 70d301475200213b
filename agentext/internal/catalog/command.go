package catalog

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/agentext/internal/frontmatter"
)

// StatusCommand is the name of the plugin's own slash command.
const StatusCommand = "dsh-extension-status"

const (
	placeholder    = "$ARGUMENTS"
	maxCommandText = 16 << 20
	maxMenuText    = 200 // in characters
)

// A Command is a slash command. DSH refuses an empty description or hint, so
// neither is ever empty.
type Command struct {
	File                    `json:"-"`
	Name, Description, Hint string
}

func (c *Command) key() string { return c.Name }

// Text reads the command and returns the message that it sends. The arguments
// take the place of each $ARGUMENTS, or follow a body that has none.
func (c *Command) Text(arguments string) (string, error) {
	doc, err := c.document()
	if err != nil {
		return "", err
	}
	body, arguments := cmp.Or(trimBody(doc.Body), doc.Prose("description")), strings.TrimSpace(arguments)
	switch count := strings.Count(body, placeholder); {
	case count*len(arguments) > maxCommandText:
		return "", fmt.Errorf("/%s repeats its arguments %d times, which makes over %d MiB; put them in a file and name that", c.Name, count, maxCommandText>>20)
	case count > 0:
		return strings.ReplaceAll(body, placeholder, arguments), nil
	case arguments != "":
		return body + "\n\nArguments: " + arguments, nil
	}
	return body, nil
}

// reserved reports whether DSH or one of our plugins has a command of that name,
// which a conversation's own command would hide without a word.
func reserved(name string) bool {
	return slices.Contains([]string{"compact", "export", "feedback", "goal", "model", "permission", "plan", "gate", StatusCommand}, name)
}

func (p *parsed) command(doc *frontmatter.Document) {
	given, stem := doc.Text("name"), stem(p.Path)
	name, description := strings.TrimPrefix(given, "/"), doc.Prose("description")
	if trimBody(doc.Body) == "" && description == "" {
		p.fault(Skipped, "it is empty; write what the command should ask for")
		return
	}
	var title, first string
	if !validCommand(name) || description == "" {
		title, first = outline(doc.Body)
	}
	called, caption := slashTitle(title)
	switch {
	case validCommand(name):
	case validCommand(called):
		name = strings.Clone(called)
	case stem == "README" && !doc.HasHeader:
		p.note(Skipped, "it is a README; give it a header to make it a command")
		return
	case validCommand(stem):
		name = stem
	default:
		if name = cmp.Or(slug(stem, "_"), slug(given, "_")); name == "" {
			p.fault(Skipped, `its name has no letter from a to z, which DSH needs; add "name: my-command" to its header`)
			return
		}
		if !validCommand(name) {
			name = "cmd-" + name
		}
		p.note(Repaired, "DSH does not allow its file name as a command, so it is /"+name)
	}
	if reserved(name) {
		p.fault(Shadowed, "shadowed by the built-in command /"+name+"; give it another name")
		return
	}
	if given != "" && strings.TrimPrefix(given, "/") != name {
		p.note(Repaired, fmt.Sprintf("DSH does not allow the name %.80q, so it is /%s", given, name))
	}
	if doc.Unclosed {
		p.fault(Repaired, `its header has no closing "---" line and was read as text; add one`)
	}
	p.advise(doc)
	p.definition = &Command{
		File: p.File, Name: name,
		Description: menuText(cmp.Or(description, caption, first, "Run "+name)),
		Hint:        menuText(cmp.Or(doc.Prose("argument-hint"), "[arguments]")),
	}
}

// advise points out what other agents would act on.
func (p *parsed) advise(doc *frontmatter.Document) {
	var ignored []string
	for _, key := range []string{"allowed-tools", "tools", "model", "agent", "subtask", "context", "hooks"} {
		if doc.Has(key) {
			ignored = append(ignored, key)
		}
	}
	if len(ignored) > 0 {
		p.note(Advice, "not enforced: "+strings.Join(ignored, ", "))
	}
	if i := strings.Index(doc.Body, "!`"); i >= 0 && (i == 0 || strings.Contains(doc.Body[i-1:], " !`") || strings.Contains(doc.Body[i-1:], "\n!`")) {
		p.note(Advice, "inline shell is sent as text, and is not run")
	}
}

// outline returns the first H1 outside code fences, and the first line of prose
// before it or, if that heading is only a command's name, after it.
func outline(body string) (title, first string) {
	fence, titled := "", false
	for line := range strings.Lines(body) {
		text := strings.TrimSpace(line)
		switch {
		case text == "":
		case fence != "":
			if strings.HasPrefix(text, fence) && strings.Trim(text, fence[:1]) == "" {
				fence = ""
			}
		case strings.HasPrefix(text, "~~~"), strings.HasPrefix(text, "```") && !strings.Contains(strings.TrimLeft(text, "`"), "`"):
			fence = text[:len(text)-len(strings.TrimLeft(text, text[:1]))]
		case !titled && (strings.HasPrefix(text, "# ") || strings.HasPrefix(text, "#\t")) && !strings.HasPrefix(line, "    ") && line[0] != '\t':
			title, titled = strings.TrimSpace(text[1:]), true
		case first == "" && !strings.HasPrefix(text, "<"):
			first = strings.Trim(text, "#>*-= \t")
		}
		if titled && first != "" {
			break
		}
	}
	return title, first
}

// slashTitle splits a heading such as "/release - Cut a release".
func slashTitle(title string) (name, caption string) {
	rest, ok := strings.CutPrefix(strings.TrimLeft(title, "`*"), "/")
	if !ok {
		return "", title
	}
	if end := strings.IndexAny(rest, " \t—–："); end >= 0 {
		rest, caption = rest[:end], rest[end:]
	}
	return strings.TrimRight(rest, "`*:"), strings.TrimLeft(caption, " \t-—–:：")
}

// menuText returns one short line that shares no memory with text.
func menuText(text string) string {
	count := 0
	for i := range text {
		if count++; count > maxMenuText {
			text = text[:i] + "…"
			break
		}
	}
	return strings.Clone(cmp.Or(strings.TrimSpace(strings.ReplaceAll(text, "\n", " ")), "…"))
}

// stem is a file's name without its extension and Copilot's ".prompt".
func stem(path string) string {
	name := filepath.Base(path)
	return strings.TrimSuffix(strings.TrimSuffix(name, filepath.Ext(name)), ".prompt")
}

func validCommand(name string) bool {
	return name != "" && 'a' <= name[0] && name[0] <= 'z' && !strings.ContainsFunc(name, func(r rune) bool { return !plain(r) && r != '-' && r != '_' })
}

func plain(r rune) bool { return 'a' <= r && r <= 'z' || '0' <= r && r <= '9' }

// slug joins the runs of ASCII letters, digits and characters of keep with "-".
func slug(text, keep string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !plain(r) && !strings.ContainsRune(keep, r) }), "-")
}
