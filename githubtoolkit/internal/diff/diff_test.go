package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const twoHunks = "@@ -10,3 +10,4 @@ func f() {\n a\n-b\n+c\n+d\n e\n@@ -40 +41 @@\n-x\n\\ No newline at end of file\n+y\n\\ No newline at end of file"

func layout(budget int) Layout { return Layout{budget, func(s string) string { return s }} }

func TestParse(t *testing.T) {
	for patch, want := range map[string]string{
		"":                                   "",
		twoHunks:                             "10-12>10-13 40>41 ",
		"@@ -1,2 +1,2 @@\r\n a\r\n-b\r\n+\r": "1-2>1-2 ",
		"@@ -1,2 +1,2 @@\n\n--- a\n+++ b\n":  "1-2>1-2 ",
		"@@ -1 +1 @@\n @@ -5 +5 @@":          "1>1 ",
		"diff --git a/x b/x":                 "line 1 of the patch is not a hunk header",
		"@@ -1,-1 +1 @@":                     "line 1 of the patch is not a hunk header",
		"@@ -1 +99999999999999999999 @@":     "line 1 of the patch is not a hunk header",
		"@@ -1 +1 @@\n a\n b":                "line 3 of the patch is not a hunk header",
		"@@ -1 +1 @@\n+a\n+b":                "line 3 of the patch does not fit its hunk",
		"@@ -1 +1 @@\na":                     "line 2 of the patch does not fit its hunk",
		"@@ -1,2 +1,2 @@\n a":                "the patch ends inside a hunk, at line 2",
	} {
		hunks, err := Parse(patch)
		got := ""
		for _, hunk := range hunks {
			got += fmt.Sprintf("%s>%s ", hunk.Old, hunk.New)
		}
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("Parse(%q) gave %q, want %q", patch, got, want)
		}
	}
}

func TestAnchor(t *testing.T) {
	for _, c := range []struct {
		patch       string
		left        bool
		first, last int
		want        string
	}{
		{twoHunks, false, 10, 13, "<nil>"},
		{twoHunks, false, 41, 41, "<nil>"},
		{twoHunks, true, 40, 40, "<nil>"},
		{twoHunks, false, 9, 9, "RIGHT those cover lines 10-13, 41"},
		{twoHunks, false, 14, 14, "10-13, 41"},
		{twoHunks, true, 13, 13, "LEFT those cover lines 10-12, 40"},
		{twoHunks, false, 13, 41, "within one hunk"},
		{twoHunks, false, 12, 11, "startLine is after"},
		{"@@ -1 +0,0 @@\n-a", false, 1, 1, "use side LEFT"},
		{"", false, 1, 1, "no patch"},
	} {
		if got := fmt.Sprint(File{Patch: c.patch}.Anchor(c.left, c.first, c.last)); !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestFilter(t *testing.T) {
	files := []File{{Path: "a.go"}, {Path: "src/b.go", From: "old/b.go"}, {Path: "srcs/c.js"}, {Path: "app/[id]/d.js"}}
	for patterns, want := range map[string]string{
		"": "a.go b.go c.js d.js", ".": "a.go b.go c.js d.js", "src": "b.go", "./src/": "b.go", "old": "b.go", "*.go": "a.go b.go", "**/*.go": "a.go b.go",
		"src/**": "b.go", "app/[id]/d.js": "d.js", "!*.js": "a.go b.go", "*.js !app": "c.js", "a.go srcs": "a.go c.js", "a": "", "(\xff": "",
	} {
		var got []string
		for _, file := range Filter(files, strings.Fields(patterns)) {
			got = append(got, file.Path[len(file.Path)-4:])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q picked %q, want %q", patterns, got, want)
		}
	}
}

func TestPageMarksWhatItCannotShow(t *testing.T) {
	huge := File{Path: "huge", Status: "added", Patch: "@@ -0,0 +1 @@\n+" + strings.Repeat("x", 900)}
	page := layout(800).Page([]File{{Path: "a", Status: "modified", Additions: 3, Deletions: 2, Patch: twoHunks}, huge, {Path: "png"}, {Path: "big", Additions: 9}, {Path: "cut", Patch: "@@ -1 +1 @@"}}, 0)
	for _, want := range []string{
		"modified a +3 -2\n@@ -10,3 +10,4 @@ func f() {\n10  a\n11 -b\n11 +c\n12 +d\n13  e\n@@ -40 +41 @@\n40 -x\n\\ No newline at end of file\n41 +y\n",
		"a hunk of 918 bytes is left out", "no patch: binary", "too large for GitHub", "ends inside a hunk",
	} {
		if !strings.Contains(page.Text, want) || page.Oversize != 1 {
			t.Errorf("want %q and one oversize hunk in %+v", want, page)
		}
	}
	if alone := layout(800).Page([]File{huge}, 0); !strings.Contains(alone.Text, strings.Repeat("x", 900)) {
		t.Errorf("a file alone gave %q", alone.Text)
	}
}

// drawFile writes each line's side and number into its text.
func drawFile(t *rapid.T, name string) (file File, lines []string) {
	before, after := 1, 1
	for range rapid.IntRange(0, 4).Draw(t, "hunks") {
		gap := rapid.IntRange(1, 30).Draw(t, "gap")
		before, after = before+gap, after+gap
		body, oldStart, newStart := "", before, after
		for _, sign := range rapid.SliceOfN(rapid.SampledFrom([]string{" ", "+", "-"}), 1, 8).Draw(t, "signs") {
			number := after
			if sign == "-" {
				number = before
			}
			line := fmt.Sprintf("%s%s:%d", sign, name, number)
			body, lines = body+line+"\n", append(lines, fmt.Sprintf("%d %s", number, line))
			if sign != "+" {
				before++
			}
			if sign != "-" {
				after++
			}
		}
		file.Patch += fmt.Sprintf("@@ -%d,%d +%d,%d @@\n%s", oldStart, before-oldStart, newStart, after-newStart, body)
	}
	file.Path, file.Status = name, "modified"
	return file, lines
}

func TestPagesGiveEveryLineOnceWithANumberThatAnchors(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var files []File
		var want, got []string
		for i := range rapid.IntRange(1, 8).Draw(t, "files") {
			file, lines := drawFile(t, fmt.Sprintf("d%d/f", i))
			files, want = append(files, file), append(want, lines...)
			for _, line := range lines {
				var number int
				if _, err := fmt.Sscan(line, &number); err != nil || file.Anchor(strings.Contains(line, " -"), number, number) != nil {
					t.Fatalf("%q does not anchor in\n%s", line, file.Patch)
				}
			}
		}
		l := layout(rapid.IntRange(200, 900).Draw(t, "budget"))
		for skip, more := 0, true; more; {
			page := l.Page(files, skip)
			if len(page.Text) > l.Budget || len(l.Summary(files)) > l.Budget || page.Next != 0 && page.Next <= skip {
				t.Fatalf("skip %d gave %+v", skip, page)
			}
			got = append(got, slices.DeleteFunc(strings.Split(page.Text, "\n"), func(line string) bool { return !strings.Contains(line, "/f:") })...)
			skip, more = page.Next, page.Next > 0
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add(twoHunks)
	f.Add("@@ -0,0 +1,2 @@\n+a\n+\n")
	f.Fuzz(func(t *testing.T, patch string) {
		if layout(100).Page([]File{{Patch: patch}}, 0).Text == "" {
			t.Error("the file is not shown")
		}
		hunks, err := Parse(patch)
		var lines []string
		for _, hunk := range hunks {
			lines = append(append(lines, hunk.Header), hunk.Lines...)
		}
		if err == nil && strings.Join(lines, "\n") != strings.TrimSuffix(patch, "\n") {
			t.Errorf("the hunks hold %q", lines)
		}
	})
}
