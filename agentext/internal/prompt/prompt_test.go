package prompt

import (
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
	"pgregory.net/rapid"

	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// anyFile finds every path that ends in a letter.
func anyFile(mention string) string {
	if strings.ContainsAny(mention[len(mention)-1:], ".,)") {
		return ""
	}
	return mention
}

// shown writes commands as «command» and files as a last line.
func shown(t Template, typed string) string {
	m, err := t.Expand(Invocation{Typed: typed, Locate: anyFile, Variables: map[string]string{"CLAUDE_PROJECT_DIR": "/my app"}})
	if err != nil {
		return "refused"
	}
	var out strings.Builder
	for _, part := range m.Parts {
		if part.Shell {
			part.Text = "«" + part.Text + "»"
		}
		out.WriteString(part.Text)
	}
	if len(m.Files) > 0 {
		out.WriteString("\nfiles: " + strings.Join(m.Files, "|"))
	}
	return out.String()
}

func TestExpand(t *testing.T) {
	const script = "```sh\nlocal x=$1\n```"
	for _, c := range []struct {
		tool                    Tool
		hint, body, typed, want string
	}{
		{Claude, "", "$1 $0 $ARGUMENTS[1] $2 $ARGUMENTS", `"a b" c`, `c a b c $2 "a b" c`},
		{Claude, "", "$0|$1|$2|$3", `it's C:\x '' “d e”`, `it's|C:\x||d e`},
		{Claude, "", "$0 $1", "$1 @a !`ls`", "$1 @a\n\nArguments: $1 @a !`ls`"},
		{Claude, "", `\$0 \\$0 \$HOME \$ARGUMENTS`, "a", `$0 \\a \$HOME $ARGUMENTS`},
		{Claude, "", "$issue on $branch, $issues", "7", "7 on , $issues"},
		{Claude, "", "$0: $1.50, $1,000, $1k, awk -F'\\t' '{print $1}' $1", "a b", "a: $1.50, $1,000, $1k, awk -F'\\t' '{print $1}' b"},
		{Claude, "", "Costs $2. $ARGUMENTS_x", "a b c", "Costs $2. a b c_x"},
		{Claude, "[a] [b]", "$ARGUMENTS\n" + script, "a b", "a b\n" + script},
		{Claude, "[a] [b]", script, "a b", "```sh\nlocal x=b\n```\n\nArguments: a b"},
		{Claude, "", "See @a.go, (@b) @docs/$0 me@c `x @d`\n```\n @e\n```", `"x y"`, "See @a.go, (@b) @docs/x y me@c `x @d`\n```\n @e\n```\nfiles: a.go|b|docs/x y"},
		{Claude, "", "!`a` k=!`b` !`c $0`\n  ```!\n  d\n  e\n  ```\nEnd", "x;y", "«a» k=!`b` «c 'x;y'»\n  «  d\n  e»\nEnd"},
		{Claude, "", "!`git log $ARGUMENTS ${CLAUDE_PROJECT_DIR} ${HOME}`", `-n 3 "a b"`, "«git log '-n' '3' 'a b' '/my app' ${HOME}»"},
		{Claude, "", "!`echo \"$HOME$0\" $(($1 + 1))`", "x 2", `«echo "$HOME""x" $((2 + 1))»`},
		{Claude, "", "!`echo $(($0))`", "x", "refused"},
		{Claude, "", "!`[[ $0 -eq 1 ]]`", "a[$(b)]", "refused"},
		{Claude, "", "!`sh -c 'cat $0'`", "a;b", "refused"},
		{Claude, "", "!`sh -c 'cat $0'`", "a/b.go", "«sh -c 'cat a/b.go'»"},
		{Claude, "", "```!\ncat <<E\n$0\nE\n```", "$(b)", "refused"},
		{Claude, "", "!`echo $$0`", "HOME", "refused"},
		{Claude, "", "!`echo \"$0`", "a", "refused"},
		{Codex, "", "$1 $2 $3|$0 $$1 $HOME !`ls` @a", "a 'b c'", "a b c |$0 $1 $HOME !`ls` @a"},
		{Codex, "FILE=<path> [TITLE=<text>]", "$FILE|$TITLE|$ID", `ID=7 FILE="a b"`, "a b||7"},
		{OpenCode, "", "$1 !`ls $2`", "a b", "a «ls 'b'»"},
		{Copilot, "", "${input:a} ${input:b:hint} ${input:a} ${input:c} $1", `b="x y" z`, "z x y z ${input:c} $1"},
		{Copilot, "", "Explain ${input:topic} #file:a.md", "how it works", "Explain how it works #file:a.md\nfiles: a.md"},
		{Copilot, "", "${input:a} ${input:b}", "do it now", "${input:a} ${input:b}\n\nArguments: do it now"},
		{Cursor, "", "$1 !`ls` @a", "x y", "$1 !`ls` @a\n\nArguments: x y\nfiles: a"},
		{Standard, "[a] [b]", "$1 $HOME", "a b", "$1 $HOME\n\nArguments: a b"},
		{Standard, "", "$0 $1 !`ls`", "a b", "a b «ls»"},
	} {
		template := Template{Tool: c.tool, Body: c.body, Hint: c.hint}
		if strings.Contains(c.body, "$issue") {
			template.Names = []string{"issue", "branch"}
		}
		if got := shown(template, c.typed); got != c.want {
			t.Errorf("%s %q with %q:\n got %q\nwant %q", c.tool, c.body, c.typed, got, c.want)
		}
	}
}

func TestInstructions(t *testing.T) {
	m, err := Template{Body: "Review @a.go given !`git status`."}.Expand(Invocation{Locate: anyFile})
	want := "- \"a.go\"\n\nRun command 1 with your shell tool, exactly as written:\n```sh\ngit status\n```\n\nThen carry out this request:\n\nReview @a.go given [output of command 1]."
	if got := Instructions(m); err != nil || !strings.HasSuffix(got, want) {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestSkill(t *testing.T) {
	for _, c := range []struct {
		tool Tool
		body string
		told bool
	}{
		{Claude, "Use $0 and @a.go. Done!`x`", false},
		{Claude, "```json\n!`cat a.json`\n```", true},
		{Standard, "```!\nls\n```", true},
		{Cursor, "See !`ls`.", false},
	} {
		note, whole := strings.CutSuffix(Template{Tool: c.tool, Body: c.body}.Skill(), c.body)
		if !whole || strings.Contains(note, "Run each") != c.told {
			t.Errorf("%q: got %q", c.body, note)
		}
	}
}

func TestAnArgumentIsOnlyDataToTheShell(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringOfN(rapid.RuneFrom([]rune("a '\"\\$`;|&(){},*~#\n<>!")), 1, 10, -1).Draw(t, "value")
		quotes := rapid.SampledFrom([]string{"", `"`, "'"}).Draw(t, "quotes")
		source, err := script([]piece{{text: "echo " + quotes + "x"}, valueOf(value), {text: "y" + quotes}})
		if err != nil {
			t.Fatal(err)
		}
		file, err := syntax.NewParser().Parse(strings.NewReader(source), "")
		if err != nil || len(file.Stmts) != 1 {
			t.Fatalf("%s: %v", source, err)
		}
		got, err := expand.Fields(nil, file.Stmts[0].Cmd.(*syntax.CallExpr).Args...)
		if err != nil || !slices.Equal(got, []string{"echo", "x" + value + "y"}) {
			t.Fatalf("%s gives %q, %v", source, got, err)
		}
	})
}

// FuzzExpand holds that typing adds no command, and that a body without syntax is kept.
func FuzzExpand(f *testing.F) {
	f.Add("$0 @a !`b \"$1\"`\n```!\nc ${x:-$0}\n```\n${input:a} $$A", `A="b c" !`+"`d`")
	f.Fuzz(func(t *testing.T, body, typed string) {
		for _, tool := range []Tool{Standard, Claude, Codex, Copilot} {
			template := Template{Tool: tool, Body: body}
			commands := func(typed string) (int, error) {
				m, err := template.Expand(Invocation{Typed: typed, Locate: anyFile})
				return len(slices.DeleteFunc(m.Parts, func(p plugin.Part) bool { return !p.Shell })), err
			}
			without, errWithout := commands("")
			if with, err := commands(typed); err == nil && errWithout == nil && with != without {
				t.Fatalf("%d commands became %d", without, with)
			}
			if got := shown(template, ""); !strings.ContainsAny(body, "$!@#") && got != body {
				t.Fatalf("got %q", got)
			}
		}
	})
}
