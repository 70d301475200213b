package frontmatter

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
	"pgregory.net/rapid"
)

func header(t interface{ Fatal(...any) }, text string) *Document {
	d, err := Parse("---\n" + text + "\n---\nBody\n")
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestFences(t *testing.T) {
	for _, c := range []struct {
		text, name, body string
		unclosed         bool
	}{
		{"---\nname: a\n---\nB", "a", "B", false},
		{"\n\n--- \t\nname: a\n---  \nB", "a", "B", false},
		{"<!-- generated -->\n<!--\nx\n-->\n---\nname: a\n---\nB", "a", "B", false},
		{"<!-- note -->\n---\n---\n", "", "<!-- note -->\n---\n---\n", false},
		{"---\nname: a\n---", "a", "", false},
		{"---\n  name: a\n  other: b\n---\nB", "a", "B", false},
		{"---\n# note\n---\nB", "", "B", false},
		{"---\nOnly prose.\n---\nB", "", "---\nOnly prose.\n---\nB", false},
		{"---\nname: a\nB", "", "---\nname: a\nB", true},
		{"A\n---\nname: a\n---\n", "", "A\n---\nname: a\n---\n", false},
	} {
		d, err := Parse(c.text)
		if err != nil || d.Text("name") != c.name || d.Body != c.body || d.Unclosed != c.unclosed {
			t.Errorf("%q: got %+v, %v", c.text, d, err)
		}
	}
	if _, err := Parse("---\nk: " + strings.Repeat("x", maxHeader) + "\n---\n"); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a huge header gave %v", err)
	}
}

func TestProse(t *testing.T) {
	for _, c := range []struct {
		header, want string
		repaired     bool
	}{
		{"k: 3000", "3000", false},
		{"K: 1.10", "1.10", false},
		{`"k" : a`, "a", false},
		{"k:\u00a0a", "a", false},
		{"k: ~", "", false},
		{"k: fix #12 now", "fix #12 now", false},
		{"k: a # comment", "a", false},
		{"k: 'it''s'", "it's", false},
		{"k: >-\n  a\n  b: c", "a b: c", false},
		{"k: \"a\nname: b\"", "a name: b", false},
		{"j: &x shared\nk: *x", "shared", false},
		{"j: \"open\nk: \"b\"", "b", false},
		{"k: Use for: totals", "Use for: totals", true},
		{"k: Use for: totals\n  and tax\n# comment", "Use for: totals and tax", true},
		{"k: [a] [b]", "[a] [b]", true},
		{"k: [level: short | long]", "[level: short | long]", true},
		{`k: "say "hi" now"`, `say "hi" now`, true},
		{"k: >\n\ttabbed", "tabbed", true},
		{"k: !important", "!important", true},
		{"k:tight", "tight", true},
		{"k: a\nk: b", "b", true},
	} {
		d := header(t, c.header)
		if got := d.Prose("k"); got != c.want || len(d.Repairs) > 0 != c.repaired {
			t.Errorf("%q: got %q, repairs %q", c.header, got, d.Repairs)
		}
	}
}

func TestList(t *testing.T) {
	for text, want := range map[string]string{
		"k:":                               "",
		"k: []":                            "",
		"k: **/*":                          "**/*",
		"k: *.ts,*.js # web":               "*.ts *.js",
		`k: "*.ts", "*.tsx"`:               "*.ts *.tsx",
		"k: [**/*.{ts,tsx}, src/**]":       "**/*.{ts,tsx} src/**",
		"k: [src/*.{js,ts}]":               "src/*.{js,ts}",
		"k: [\n  **/a,\n  'b',\n]":         "**/a b",
		"k: [\"a\", \"b\"":                 "a b",
		`k: "['a', 'b']"`:                  "a b",
		"k: [id]/**/[x]":                   "[id]/**/[x]",
		"k: {a,b}/**":                      "{a,b}/**",
		"k: a{, b/**":                      "a{ b/**",
		"k:\n- a\n- b":                     "a b",
		"k:\n\t- \"a\"\n\t- b # c":         "a b",
		"k:\n  -a\n  -b":                   "a b",
		"k:\n  - **/a\n  # - old\n\n  - b": "**/a b",
		"k:\n  - !gen/**\n  - a":           "!gen/** a",
		"k: |\n  a\n  b":                   "a b",
		"k: a\nk: b":                       "a b",
		"k: “a/**”":                        "a/**",
	} {
		if got := header(t, text).List("k"); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%q: got %q, want %s", text, got, want)
		}
	}
}

func TestBool(t *testing.T) {
	for text, want := range map[string]string{
		"a-b: Yes": "true", "aB: 1": "true", "a_b: 'on' # c": "true", "a-b: FALSE": "false", "other: true": "false",
		"a-b: maybe": "error", "a-b:": "error", "a-b: true\na-b: false": "error",
	} {
		value, err := header(t, text).Bool("a-b", false)
		if err != nil != (want == "error") || value != (want == "true") {
			t.Errorf("%q: got %v, %v; want %s", text, value, err, want)
		}
	}
}

func TestMap(t *testing.T) {
	bomb := "k:\n  a: &a [x,x,x,x,x,x,x,x,x]"
	for c := 'b'; c < 'm'; c++ {
		bomb += "\n  " + string(c) + ": &" + string(c) + " [" + strings.Repeat("*"+string(c-1)+",", 9) + "]"
	}
	for text, want := range map[string]string{
		"k:\n  404: x\n  n: .nan\n  d: 2026-01-02\n  l: [1.5, true, ~]": `{"404":"x","d":"2026-01-02","l":[1.5,true,null],"n":".nan"}`,
		"k: {id: 12345678901234567890}":                                 `{"id":"12345678901234567890"}`,
		"k:\n\ta: b":                                                    `{"a":"b"}`,
		"k: text":                                                       "null",
		"k: &a {self: *a}":                                              "null",
		bomb:                                                            "null",
	} {
		d := header(t, text)
		got, err := json.Marshal(d.Map("k"))
		if err != nil || string(got) != want || want == "null" && len(d.Repairs) == 0 {
			t.Errorf("%.60q: got %s, %v, repairs %q", text, got, err, d.Repairs)
		}
	}
}

func tricky() *rapid.Generator[string] {
	return rapid.StringOfN(rapid.RuneFrom([]rune("ab1 :#-'\"\\[]{},*&!|>%@`~?=<\té\u00a0\u2028")), 0, 12, -1)
}

func TestShortcutAgreesWithYAML(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		raw := " " + tricky().Draw(t, "value") + "\n"
		if quick, ok := simple(raw); ok {
			if full, ok := scalar(parse(raw)); !ok || full != quick {
				t.Fatalf("the shortcut read %q, and YAML %q (%v)", quick, full, ok)
			}
		}
	})
}

func TestListShortcutAgreesWithYAML(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(rapid.StringMatching(`[a*]{1,3}(/\{a,b\}|/\[a\]| a)?`), 1, 4).Draw(t, "items")
		flow, _ := json.Marshal(want)
		block, _ := yaml.Marshal(want)
		for _, text := range []string{"k: " + string(flow), "k:\n" + string(block)} {
			if d := header(t, text); !slices.Equal(d.List("k"), want) || len(d.Repairs) > 0 {
				t.Fatalf("got %q from %q", d.List("k"), text)
			}
		}
	})
}

func TestBadKeyCostsNoOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := strings.NewReplacer("\u2028", "", "\u00a0", "").Replace(tricky().Draw(t, "value"))
		good, err := yaml.Marshal(map[string]string{"good": want})
		if err != nil {
			t.Fatal(err)
		}
		// An open quote is left out: a later line may close it, which is valid YAML.
		bad := rapid.SampledFrom([]string{"[a] [b]", "a: b", "**/*", "{", `"a" b`, "\n\t- x", "@x"})
		d := header(t, "before: "+bad.Draw(t, "before")+"\n"+string(good)+"after: "+bad.Draw(t, "after"))
		if got := d.Text("good"); got != strings.TrimSpace(want) {
			t.Fatalf("got %q from %q", got, d.header)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"k: a", "k:\n  - **/a", "k: \"a\nb: c\"", "j: &a {b: [1]}\nk: *a", "k: a #b"} {
		f.Add("---\n" + seed + "\n---\nBody")
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := Parse(text)
		if err != nil {
			return
		}
		d.Prose("k")
		_, _ = d.Bool("k", false)
		if _, err := json.Marshal(d.Map("k")); err != nil || !strings.HasSuffix(text, d.Body) || slices.Contains(d.List("k"), "") {
			t.Fatalf("got %+v, %v", d, err)
		}
	})
}
