package toolcall

import (
	"fmt"
	"strings"
	"testing"
)

func describe(changes []Change) string {
	var parts []string
	for _, c := range changes {
		parts = append(parts, fmt.Sprintf("%s|%s|%s|%s", c.Op, c.Path, c.From, c.Text))
	}
	return strings.Join(parts, ";")
}

func TestChanges(t *testing.T) {
	const editor = "str_replace_editor"
	for _, tt := range []struct{ tool, args, want, fault string }{
		{tool: "write", args: `{"file_path":"a","content":""}`, want: "write|a||"},
		{tool: "write", args: `{"file_path":"a","FILE_PATH":"b","content":"x","Content":"y"}`, want: "write|a||x"},
		{tool: "write", args: `{"file_path":"a","file_path":"b","content":"x"}`, want: "write|b||x"},
		{tool: "edit", args: `{"file_path":"a","old_string":"x","new_string":"y"}`, want: "edit|a||y"},
		{tool: editor, args: `{"command":"view","path":"/a"}`},
		{tool: editor, args: `{"command":"create","COMMAND":"view","path":"/a","file_text":"x","new_str":null}`, want: "write|/a||x"},
		{tool: editor, args: `{"command":"str_replace","path":"/a","old_str":"x"}`, want: "edit|/a||"},
		{tool: editor, args: `{"command":"insert","path":"/a","insert_line":1.0,"new_str":"x"}`, want: "edit|/a||x"},
		{tool: "bash", args: `not JSON`},
		{tool: "write", args: `[]`, fault: "JSON object"},
		{tool: "write", args: `null`, fault: "file_path"},
		{tool: "write", args: `{"FILE_PATH":"a","content":""}`, fault: "file_path"},
		{tool: "write", args: `{"file_path":"a","content":["x"]}`, fault: "content"},
		{tool: editor, args: `{"command":"undo_edit","path":"/a"}`, fault: "undo_edit"},
		{tool: editor, args: `{"command":"insert","path":"/a","insert_line":-1,"new_str":"x"}`, fault: "insert_line"},
		{tool: "apply_patch", args: `{"patch":""}`, fault: "input"},
	} {
		changes, err := Changes(tt.tool, []byte(tt.args))
		if got := describe(changes); got != tt.want || (err != nil) != (tt.fault != "") || !strings.Contains(fmt.Sprint(err), tt.fault) {
			t.Errorf("%s %s = %q, %v; want %q, %q", tt.tool, tt.args, got, err, tt.want, tt.fault)
		}
	}
}

func TestApply(t *testing.T) {
	const editor = "str_replace_editor"
	for _, tt := range []struct{ tool, args, before, want string }{
		{"write", `"content":"new"`, "old", "new"},
		{"edit", `"old_string":"b","new_string":"x"`, "a b c", "a x c"},
		{"edit", `"old_string":"a","new_string":"x","replace_all":true`, "a a", "x x"},
		{"edit", `"old_string":"a\nb","new_string":"x\ny"`, "a\r\nb\r\nc\r\n", "x\r\ny\r\nc\r\n"},
		{"edit", `"old_string":"a\r\nb","new_string":"x\r\ny"`, "a\nb\n", "x\ny\n"},
		{"edit", `"old_string":"absent","new_string":"x"`, "a", "a\nx"},
		{"edit", `"old_string":"","new_string":"x"`, "", "x"},
		{editor, `"command":"str_replace","old_str":"b","new_str":"x\ny"`, "a\r\nb\r\n", "a\r\nx\ny\r\n"},
		{editor, `"command":"insert","insert_line":0,"new_str":"x"`, "a\nb\n", "x\na\nb\n"},
		{editor, `"command":"insert","insert_line":2,"new_str":"x"`, "a\nb\n", "a\nb\nx\n"},
		{editor, `"command":"insert","insert_line":1e30,"new_str":"x"`, "a\n", "a\nx"},
	} {
		changes, err := Changes(tt.tool, []byte(`{"file_path":"f","path":"/f",`+tt.args+`}`))
		if err != nil {
			t.Fatal(err)
		}
		if got := string(changes[0].Apply([]byte(tt.before))); got != tt.want {
			t.Errorf("%s on %q = %q, want %q", tt.args, tt.before, got, tt.want)
		}
	}
}

func TestApplyBoundsGrowth(t *testing.T) {
	big := strings.Repeat("a", 1<<20)
	change := Change{Op: Edit, Text: "new" + big, edit: replacement{old: "a", all: true}}
	if after := change.Apply([]byte(big)); len(after) > maxGrowth || !strings.Contains(string(after), change.Text) {
		t.Errorf("got %d bytes; want a bounded result that holds the new text", len(after))
	}
}
