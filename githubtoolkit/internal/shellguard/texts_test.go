package shellguard

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

func TestTheQuestionShowsWhatGhSends(t *testing.T) {
	config, temporary := defaults(t), t.TempDir()
	project := config.Env["GH_CONFIG_DIR"]
	t.Setenv("TMPDIR", temporary)
	for name, text := range map[string]string{
		"b.md": "\ufeffThe body.\r\n", "sub/b.md": "In sub.\n", ".draft.md": "The body.", ".github/b.txt": "The body.", "big.md": strings.Repeat("x", maxShownBytes+1), "a.png": "\x00",
		".env": "TITLE=The body.\r\nexport API_KEY='HUSH-HUSH' # ours\r\n", "prod.env": "HUSH", ".aws/credentials": "HUSH", "key": "-----BEGIN PRIVATE " + "KEY-----\nHUSH", "token.txt": "HUSH",
		"$TMP/b.txt": "The body.", "$TMP/spill/out.txt": "HUSH",
	} {
		path := filepath.Join(project, name)
		if rest, ok := strings.CutPrefix(name, "$TMP"); ok {
			path = temporary + rest
		}
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	if err := os.Symlink(".env", filepath.Join(project, "link.md")); err != nil {
		t.Fatal(err)
	}
	told := func(v plugin.Verdict) string {
		_, notes, _ := strings.Cut(v.Reason, ". ")
		return fmt.Sprint(notes, v.Passages[1:])
	}
	for want, commands := range map[string][]string{
		"as it is now The body.}]": {
			"gh pr create -t x --body-file b.md", "gh pr comment 7 --body-file=b.md", "gh pr review 7 -aF b.md", "gh pr merge -m -Fb.md", "gh release create v1 --notes-file b.md",
			"gh api x --input b.md", "gh api x -F body=@b.md", "gh workflow run ci -F a=@b.md", "gh gist create -d x b.md", "gh issue create -F - < b.md", "cat b.md | gh issue create -F -",
			`gh pr create --body "$(cat b.md)"`, `gh api x -f body="$(cat < b.md)"`, "git push && timeout 9 gh pr create -F b.md && rm b.md", "gh pm -F b.md", "op run -- gh pr edit -F b.md",
			"gh pr edit -F .draft.md", "gh pr edit -F .github/b.txt", "gh pr edit -F $TMP/b.txt",
		},
		"as it is now In sub.}]":              {"cd sub && gh pr create -F b.md"},
		"standard input Hello, you.}]":        {"who=you; gh pr comment -F - <<E\nHello, $who.\nE"},
		"may change it The body.}]":           {"make notes && gh pr create -F b.md", "sed -i s/a/b/ b.md; gh pr create -F b.md", "echo > $f; gh pr create -F b.md"},
		"adds to it The body.}]":              {"date >> b.md; gh pr create -F b.md"},
		"the command writes it first.[]":      {"git log > b.md && gh pr create -F b.md", "cp sub/b.md b.md; gh pr create -F b.md", "date | tee new.md; gh pr edit -F new.md"},
		"it does not exist yet.[]":            {"gh pr create -F new.md", "make && gh pr create -F new.md"},
		"known until the command runs.[]":     {"git log | gh pr create -F -", "gh pr create -F $f", "cd $d; gh pr create -F b.md", "gh pr create -F <(git log)", "gh pr edit -F - <<E\n$X\nE"},
		"may hold secrets.[]":                 {"gh pr edit -F .env", "gh pr edit -F link.md", "gh api x -F a=@prod.env", "gh gist create .aws/credentials"},
		"holds a private key.[]":              {"gh pr edit -F key"},
		"lies outside the project.[]":         {"gh pr edit -F /etc/hosts", "gh pr edit -F $TMP/spill/out.txt"},
		"it is too long.[]":                   {"gh pr edit -F big.md"},
		"cannot be read as text of up to 1 M": {"gh pr edit -F a.png", "gh pr edit -F sub"},
		"[]": {
			"gh pr comment -F - <<E\nIn the command.\nE", "gh api x -f body=@b.md", "gh pr comment -b -F b.md", "gh release upload v1 b.md",
			"gh secret set A < token.txt", `gh secret set A -b "$(cat token.txt)"`, "gh auth login --with-token < token.txt", `gh api -X PUT x -H "A: $(cat token.txt)"`,
		},
	} {
		for _, command := range commands {
			verdict := judge(t, config, "bash", strings.ReplaceAll(command, "$TMP", filepath.ToSlash(temporary)))
			if got := told(verdict); verdict.Decision != plugin.Ask || !strings.Contains(got, want) || want == "[]" && got != want || strings.Contains(got, "HUSH") {
				t.Errorf("%q: got %s %.300q, want %q", command, verdict.Decision, got, want)
			}
		}
	}
	if got := told(judge(t, config, "pwsh", `echo x > sub\b.md; gh pr create -F sub\b.md`)); !strings.Contains(got, "may change it In sub.") {
		t.Errorf("PowerShell: got %q", got)
	}
	lasting := plugin.Call{Caller: plugin.Caller{Dir: project}, Tool: "bash", Shell: "one", Args: json.RawMessage(`{"command": "gh pr create -F b.md"}`)}
	if verdict, err := guardFor(config).Before(t.Context(), lasting); err != nil || !strings.Contains(told(verdict), "if no earlier cd") {
		t.Errorf("a lasting shell: got %v, %v", verdict, err)
	}
}
