package pattern

import (
	"path"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct{ pattern, yes, no string }{
		{"**/*.ts", "a.ts x/y/a.ts .x/.ts", "a.tsx"},
		{"*.md", "a.md", "x/a.md"},
		{"**", "a x/y", ""},
		{"./src/", "src/a src/x/a", "src srcs/a"},
		{"/docs/*/**", "docs/x/a", "docs/a"},
		{"src/**.go", "src/a.go src/x/a.go", "a.go"},
		{"**test**", "a_test.go x/tests/a", "x/a"},
		{"*.{ts, tsx}", "a.ts a.tsx", "a.js"},
		{"{a,b/{c,d}}/*.{go}", "a/x.go b/d/x.go", "b/x.go"},
		{"{{name}}/*", "{{name}}/a", "x/a"},
		{"[a-z0-9_].c", "q.c 7.c _.c", "Q.c -.c"},
		{"[^a]*", "b", "a"},
		{"[!a-]", "b", "a -"},
		{"app/[...slug]/*", "app/[...slug]/a", "app/slug/a"},
		{`app/\[id\]/*`, "app/[id]/a", "app/id/a"},
		{"app/(shop)/[", "app/(shop)/[", "app/shop/["},
		{`src\**\*.cs`, "src/x/a.cs", "a.cs"},
		{"?.md", "é.md", "ab.md"},
		{"**/*test*/**/*.spec.*", "x/tests/a.spec.js", "x/a.spec.js"},
		{"**/*a*a*a*b*", "aaab", strings.Repeat("a", 255)},
		{"*[a]*?*[!b]*[b]*", "aaab", strings.Repeat("a", 255)},
		{"*?*?*?*?*[b]", "aaaab", strings.Repeat("a", 255)},
		{"*a?*[a]a*??*a*[bc]?", "", strings.Repeat("a", 255)},
		{strings.Repeat("**/a/", 30) + "b", "", strings.Repeat("a/", 200) + "c"},
	} {
		p, err := Compile(c.pattern)
		if err != nil {
			t.Errorf("%s: %v", c.pattern, err)
			continue
		}
		for want, paths := range map[bool]string{true: c.yes, false: c.no} {
			for path := range strings.FieldsSeq(paths) {
				if _, got := p.Match(strings.Split(path, "/")); got != want {
					t.Errorf("%s on %s: got %v", c.pattern, path, got)
				}
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"": "names no file", "!gen/**": "negation", "*.@(a|b)": "extended", "a{": "partner", "a}": "partner",
		"../x": `".."`, "~/x": "outside", `C:\x`: "outside", "*a*a*a*a*a*ac*": "stars",
		strings.Repeat("{a,a}", 22): "alternatives", strings.Repeat("{", 500) + strings.Repeat("}", 500): "alternatives",
		strings.Repeat("a", 2000): "longer",
	} {
		if _, err := Compile(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestSpecificity(t *testing.T) {
	last := -1
	for _, text := range []string{"**/*", "**/*.ts", "**/*.test.ts", "src/**", "src/**/*.ts", "src/ui/**", "src/ui/a.test.ts"} {
		p, _ := Compile(text)
		score, ok := p.Match([]string{"src", "ui", "a.test.ts"})
		if !ok || score <= last {
			t.Errorf("%s scores %d after %d", text, score, last)
		}
		last = score
	}
}

// reference tries every split, and leaves single names to the standard library.
func reference(pattern, names []string) bool {
	switch {
	case len(pattern) == 0:
		return len(names) == 0
	case pattern[0] == "**" && len(pattern) == 1:
		return len(names) > 0
	case pattern[0] == "**":
		return reference(pattern[1:], names) || len(names) > 0 && reference(pattern, names[1:])
	case len(names) == 0:
		return false
	}
	ok, _ := path.Match(pattern[0], names[0])
	return ok && reference(pattern[1:], names[1:])
}

func TestAgreesWithReference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		segments := rapid.SliceOfN(rapid.SampledFrom([]string{"**", "*", "a", "b", "a*", "*b", "?", "a*b*", "[a-b]", "[^a]*"}), 1, 5).Draw(t, "pattern")
		names := rapid.SliceOfN(rapid.StringMatching("[abc]{1,3}"), 1, 5).Draw(t, "path")
		p, err := Compile(strings.Join(segments, "/"))
		if err != nil {
			t.Fatal(err)
		}
		if _, got := p.Match(names); got != reference(segments, names) {
			t.Fatalf("got %v", got)
		}
	})
}

func FuzzCompile(f *testing.F) {
	f.Add("src/**/*.{ts,[a-z]x}", "src/a.ts")
	f.Add(`\[a\]**`, "[a]/b")
	f.Fuzz(func(t *testing.T, text, path string) {
		p, err := Compile(text)
		if err != nil {
			return
		}
		if score, _ := p.Match(strings.Split(path, "/")); score < 0 || p.Size() > maxAlternatives*(maxLength+1) {
			t.Fatalf("specificity %d, size %d", score, p.Size())
		}
	})
}
