// Package toolcall reads a host's tool call as the files that it would change,
// and resolves their paths, so that a guard judges what the host would really do.
package toolcall

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
)

// An Op is what a change does to its file.
type Op string

// The operations.
const (
	Write  Op = "write" // creates or replaces the whole file
	Edit   Op = "edit"  // changes part of the file, or of From
	Delete Op = "delete"
)

// A Change is one file's share of a tool call.
type Change struct {
	Path string // as the call gave it; see [Locate]
	Op   Op
	From string // the source of a move
	Text string // the new text or fragment as the call gave it; for a patch, the added lines

	edit editor
}

// Changes returns, in order, what a call of write, edit, str_replace_editor or
// apply_patch would change; a patch may name a file more than once. A move is a
// Delete of the source, then an Edit of the target with From set. Other tools, and
// str_replace_editor's view, give nil. Arguments that it cannot understand are an
// error, which a guard should treat as a refusal.
func Changes(tool string, args json.RawMessage) ([]Change, error) {
	var read func(*arguments) []Change
	switch tool {
	case "write":
		read = readWrite
	case "edit":
		read = readEdit
	case "str_replace_editor":
		read = readEditor
	case "apply_patch":
		read = readPatch
	default:
		return nil, nil
	}
	var a arguments
	if err := json.Unmarshal(args, &a.values); err != nil {
		return nil, fmt.Errorf("%s: the arguments must be a JSON object", tool)
	}
	changes := read(&a)
	if a.err != nil {
		return nil, fmt.Errorf("%s: %w", tool, a.err)
	}
	return changes, nil
}

// arguments keeps a call's values in a map because a struct would match keys in any
// letter case, and the host does not. It remembers the first fault.
type arguments struct {
	values map[string]any
	err    error
}

func (a *arguments) fail(err error) {
	if a.err == nil {
		a.err = err
	}
}

func (a *arguments) text(key string) string {
	text, ok := a.values[key].(string)
	if !ok {
		a.fail(fmt.Errorf("the argument %s must be given, as a string", key))
	}
	return text
}

func readWrite(a *arguments) []Change {
	return []Change{{Path: a.text("file_path"), Op: Write, Text: a.text("content")}}
}

func readEdit(a *arguments) []Change {
	return []Change{{
		Path: a.text("file_path"), Op: Edit, Text: a.text("new_string"),
		edit: replacement{old: a.text("old_string"), all: a.values["replace_all"] == true},
	}}
}

func readEditor(a *arguments) []Change {
	command := a.text("command")
	if command == "view" {
		return nil
	}
	change := Change{Path: a.text("path"), Op: Edit}
	switch command {
	case "create":
		change.Op, change.Text = Write, a.text("file_text")
	case "str_replace":
		change.edit = replacement{old: a.text("old_str"), verbatim: true}
		if a.values["new_str"] != nil {
			change.Text = a.text("new_str")
		}
	case "insert":
		line, ok := a.values["insert_line"].(float64)
		if !ok || line < 0 || line != math.Trunc(line) {
			a.fail(errors.New("the argument insert_line must be given, as a whole number from 0"))
		}
		change.Text, change.edit = a.text("new_str"), insertion{after: int(min(line, math.MaxInt32))}
	default:
		a.fail(fmt.Errorf("the command %.40q is not view, create, str_replace or insert", command))
	}
	return []Change{change}
}

func readPatch(a *arguments) []Change {
	changes, err := parsePatch(a.text("input"))
	a.fail(err)
	return changes
}
