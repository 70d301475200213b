package toolcall

import (
	"slices"
	"strings"
	"testing"
)

func patchOf(body string) string { return "*** Begin Patch\n" + body + "*** End Patch\n" }

func patchCases() map[string]string {
	add := patchOf("*** Add File: a\n+x\n")
	return map[string]string{
		patchOf(""):                           "",
		add:                                   "write|a||x\n",
		"\n <<'EOF'\n" + add + "EOF\n":        "write|a||x\n",
		strings.ReplaceAll(add, "\n", "\r\n"): "write|a||x\n",
		patchOf("*** Add File:  a b \t\n"):    "write| a b||",
		patchOf("*** Add File: a\n+*** Delete File: b\n \u00a0*** Delete File: c\n\t*** Update File: d\n-x\n"): "write|a||*** Delete File: b\n;delete|c||;edit|d||",
		patchOf("*** Update File: a\n *** Delete File: b\n+x\n*** Delete File: c\n"):                           "edit|a||x\n;delete|c||",
		patchOf("*** Update File: a\n*** Move to: b \r\n@@ f\n-x\n+y\n"):                                       "delete|a||;edit|b|a|y\n",
		patchOf("*** Update File: a\n*** End of File\n*** Move to: b\n+y\n"):                                   "delete|a||;edit|b|a|y\n",
		patchOf("*** Update File: a\n+y\n*** End of File\n\n*** End Patch\n\n"):                                "edit|a||y\n",
	}
}

func TestPatchPaths(t *testing.T) {
	for patch, want := range patchCases() {
		if changes, err := parsePatch(patch); err != nil || describe(changes) != want {
			t.Errorf("%q = %q, %v; want %q", patch, describe(changes), err, want)
		}
	}
}

func TestPatchRefusals(t *testing.T) {
	for patch, want := range map[string]string{
		"":                                   "Begin Patch",
		"*** Begin Patch\n*** Add File: a\n": "End Patch",
		patchOf("*** Copy File: a\n"):        "line 2",
		patchOf("*** Add File: a\nx\n"):      "line 3",
		patchOf("*** Update File: a\n+x\n*** Move to: b\n"): "line 4",
	} {
		if _, err := parsePatch(patch); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v; want %q", patch, err, want)
		}
	}
}

func TestPatchApply(t *testing.T) {
	for _, tt := range []struct{ hunks, before, want string }{
		{" a\n-b\n+x\n", "a\nb\nc", "a\nx\nc\n"},
		{"-b\n+x\n", "a\r\nb\r\n", "a\r\nx\r\n"},
		{"@@ g\n-a\n+x\n", "f\na\ng\na\n", "f\na\ng\nx\n"},
		{"-a\n+x\n*** End of File\n", "a\na\n", "a\nx\n"},
		{"@@\n+z\n@@\n-a\n+x\n", "a\nb\n", "x\nb\nz\n"},
		{"-a\n+x\n\n@@\n-c\n", "a\nb\nc\n", "x\nb\n"},
		{"-a\n+x\n", "  a\na\n", "  a\nx\n"},
		{"-it's\n+x\n", "  it\u2019s\nb\n", "x\nb\n"},
		{"-absent\n+x\n", "a\n", "a\nx\n"},
		{"@@ absent\n+x\n", "a\n", "a\nx\n"},
	} {
		changes, err := parsePatch(patchOf("*** Update File: f\n" + tt.hunks))
		if err != nil {
			t.Fatal(err)
		}
		if got := string(changes[0].Apply([]byte(tt.before))); got != tt.want {
			t.Errorf("%q on %q = %q, want %q", tt.hunks, tt.before, got, tt.want)
		}
	}
}

// FuzzPatch checks that no header goes unreported and no added line goes missing.
func FuzzPatch(f *testing.F) {
	for patch := range patchCases() {
		f.Add(patch, "f\nx\n")
	}
	f.Fuzz(func(t *testing.T, patch, before string) {
		changes, err := parsePatch(patch)
		if err != nil {
			return
		}
		for line := range strings.Lines(patch) {
			for _, marker := range []string{"Add File", "Update File", "Delete File", "Move to"} {
				path, ok := strings.CutPrefix(trimRight(line), "*** "+marker+": ")
				closesHereDocument := strings.HasSuffix(path, "EOF")
				if ok && !closesHereDocument && !slices.ContainsFunc(changes, func(c Change) bool { return c.Path == path }) {
					t.Errorf("%q is not reported", path)
				}
			}
		}
		for _, change := range changes {
			after := string(change.Apply([]byte(before)))
			for line := range strings.Lines(change.Text) {
				if !strings.Contains(after, trimRight(line)) {
					t.Errorf("the added line %q is not in %q", line, after)
				}
			}
		}
	})
}
