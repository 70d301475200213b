package policy

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/prgate/internal/pattern"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

func TestDefaults(t *testing.T) {
	w := newWorld(t, "pkg/")
	w.expect(w.judge(Settings{}), ".", map[string]string{
		"src/a.go": "allow", "src/CODEOWNERS": "allow", ".github/workflows2/a": "allow", ".gitignore": "allow",
		"../elsewhere/x": "allow", "$/tmp/x": "allow", ".dsh-pr-gate/notes": "allow", "pkg/.git": "allow",
		".github/workflows/a/ci.yml": "ask .github/workflows/**",
		"CODEOWNERS":                 "ask CODEOWNERS",
		".github/CODEOWNERS":         "ask .github/CODEOWNERS",
		"docs/CODEOWNERS":            "ask docs/CODEOWNERS",
		standardName:                 "ask " + standardName,
		hiddenName:                   "ask " + hiddenName,
		testLedger:                   "deny (ledger)",
		testLedger + "/x":            "deny (ledger)",
		".dsh-pr-gate":               "deny (ledger)",
		".dsh-pr-gate/.gitignore":    "deny (ledger)",
		"":                           "deny (bad path)",
	})
	w.expect(w.judge(Settings{}), "pkg", map[string]string{
		"CODEOWNERS": "allow", "../.git/info/exclude": "allow", "../CODEOWNERS": "ask CODEOWNERS",
		".git": "ask (project root)", ".git/HEAD": "ask (project root)",
	})
}

func TestWhoMayWaiveApproval(t *testing.T) {
	w := newWorld(t, onePolicy(`allow: ["**"], deny: [CODEOWNERS]`))
	w.expect(w.judge(Settings{}), ".", map[string]string{standardName: "ask " + standardName, "CODEOWNERS": "deny CODEOWNERS"})
	w.expect(w.judge(Settings{Allow: []string{".github/", "CODEOWNERS", ".dsh-pr-gate/"}}), ".", map[string]string{
		".github/workflows/ci.yml": "allow", "CODEOWNERS": "deny CODEOWNERS", standardName: "deny (allowlist)", testLedger: "deny (ledger)",
	})
}

func TestBothPoliciesMustPass(t *testing.T) {
	w := newWorld(t, onePolicy(`allow: [src/, lib/], deny: ["**/*.key"]`))
	w.expect(w.judge(Settings{Allow: []string{"src/**", "docs/**"}, Deny: []string{"**/*.pem"}}), ".", map[string]string{
		"src/a": "allow", "lib/a": "deny (allowlist)", "docs/a": "deny (allowlist)",
		"src/a.pem": "deny **/*.pem", "src/a.key": "deny **/*.key", "a.key": "deny **/*.key",
	})
}

func TestParentSteps(t *testing.T) {
	w := newWorld(t, "output/a/", "secret/inner/", "output/deep -> ../secret/inner")
	j := w.judge(Settings{Allow: []string{"output/**"}})
	w.expect(j, ".", map[string]string{
		"output/a/../x": "allow", "../repo/output/x": "allow", "../tmp/x": "allow", "$/tmp/x": "allow",
		"output/../x": "deny (allowlist)", "output/deep/../x": "deny (allowlist)",
		"output/../../x": "deny (outside)", "$/x": "deny (outside)", "$/tmp/../x": "deny (outside)", "$/repo2/output/x": "deny (outside)",
	})
	j.temps = []string{w.top}
	w.expect(j, ".", map[string]string{
		"$/x": "allow", "../x": "deny (outside)", "$/repo/output/../../x": "deny (outside)",
	})
	w.expect(w.judge(Settings{Deny: []string{"secret/"}}), ".", map[string]string{"output/deep/../x": "deny secret/"})
}

func TestRealTempFolder(t *testing.T) {
	w := newWorld(t)
	j, err := New(Settings{Allow: []string{"src/"}})
	w.must(err)
	w.expect(j, ".", map[string]string{filepath.Join(os.TempDir(), "x"): "allow", "../x": "deny (outside)"})
}

func TestLinks(t *testing.T) {
	w := newWorld(t, "secret/", "lib/", "../elsewhere/",
		"src/in -> ../secret", "src/lib -> ../lib", "src/dangling -> ../secret/new", "secret/out -> ../src", "secret/loose -> ../src/new",
		"src/away -> ../../elsewhere", "src/temp -> ../../tmp", "src/loop -> loop",
		"../alias -> repo", "../middle -> repo/src", "../tmp/in -> ../repo", "../tmp/away -> ../elsewhere")
	both := map[string]string{
		"src/x": "allow", "$/alias/src/x": "allow", "$/middle/x": "allow", "$/repo/src/x": "allow",
		"src/in/a/x": "deny secret/", "src/dangling": "deny secret/", "secret/out/x": "deny secret/", "src/in/loose": "deny secret/",
		"$/tmp/in/secret/x": "deny secret/", "$/tmp/in/secret/out/x": "deny secret/", "$/middle/in/x": "deny secret/",
		"src/away/x": "deny (outside)", "src/temp/x": "deny (outside)", "$/middle/away/x": "deny (outside)", "src/away/../x": "deny (outside)",
		"src/loop": "deny (bad path)",
	}
	open, narrow := w.judge(Settings{Deny: []string{"secret/"}}), w.judge(Settings{Allow: []string{"src/"}, Deny: []string{"secret/"}})
	for _, dir := range []string{".", "../alias"} {
		w.expect(open, dir, both)
		w.expect(narrow, dir, both)
		w.expect(open, dir, map[string]string{"src/lib/x": "allow", "$/tmp/away/x": "allow"})
		w.expect(narrow, dir, map[string]string{"src/lib/x": "deny (allowlist)", "$/tmp/away/x": "deny (outside)"})
	}
}

func TestProtectionFollowsLinks(t *testing.T) {
	w := newWorld(t, ".github/workflows -> ../ci", "CODEOWNERS -> owners.txt", standardName+" -> conf/gate.yaml", "conf/gate.yaml = ",
		".dsh-pr-gate -> state", "state/session.jsonl = ", "../tmp/mine.yaml = ")
	w.must(os.Link(filepath.Join(w.root, testLedger), filepath.Join(w.root, "twin")))
	w.expect(w.judge(Settings{}), ".", map[string]string{
		"ci/test.yml": "ask .github/workflows/**", "owners.txt": "ask CODEOWNERS", "conf/gate.yaml": "ask " + standardName,
		"state/session.jsonl": "deny (ledger)", "state/.gitignore": "deny (ledger)", "twin": "deny (ledger)", "conf/other.yaml": "allow",
	})
	mine := filepath.Join(w.top, "tmp", "mine.yaml")
	w.expect(w.judge(Settings{Allow: []string{"**"}, File: mine, Ledger: filepath.Join(w.top, "tmp", "log")}), ".", map[string]string{
		mine: "ask " + mine, "$/tmp/log": "deny (ledger)", "$/tmp/.gitignore": "allow",
	})
}

func TestLetterCase(t *testing.T) {
	w := newWorld(t)
	j := w.judge(Settings{Deny: []string{"**/*.pem", "caf\u00e9/"}})
	folded := map[string]string{
		"KEY.PEM": "deny **/*.pem", "CAFE\u0301/x": "deny caf\u00e9/", ".Claude/Settings.json": "ask .claude/settings.json", "codeowners": "ask CODEOWNERS",
		".GitHub/Workflows/ci.yml": "ask .github/workflows/**", strings.ToUpper(testLedger): "deny (ledger)",
	}
	for path := range folded {
		w.expect(j, ".", map[string]string{path: "allow"})
	}
	j.foldOf = func(string) pattern.Fold { return pattern.Caseless }
	w.expect(j, ".", folded)
}

func TestDetectFold(t *testing.T) {
	w := newWorld(t, "plain/Name = ")
	_, err := os.Stat(filepath.Join(w.root, "plain", "NAME"))
	for _, root := range []string{w.root, filepath.Join(w.root, "plain")} {
		if got := detectFold(root); (got == pattern.Caseless) != (err == nil) {
			t.Errorf("detectFold(%s) = %d, but looking up the other case gives %v", root, got, err)
		}
	}
	if err != nil { // a hard link stands in for a file system that folds
		w.must(os.Link(filepath.Join(w.root, "plain", "Name"), filepath.Join(w.root, "plain", "nAME")))
	}
	if got := detectFold(filepath.Join(w.root, "plain")); got != pattern.Caseless {
		t.Errorf("got fold %d where both spellings name one file", got)
	}
}

func TestRulingExplains(t *testing.T) {
	var many []string
	for i := range 50 {
		many = append(many, fmt.Sprintf("dir%d/", i))
	}
	w := newWorld(t, onePolicy("deny: [secret/]"), "alias -> secret")
	p := w.judge(Settings{Allow: many, Deny: []string{"*.pem"}}).Project(w.root)
	w.contains(p.Decide(w.root, "a.pem").Why, `"*.pem"`, "deny key")
	w.contains(p.Decide(w.root, "x").Why, "allow key", `"dir0/"`, "and 38 more")
	r := p.Decide(w.root, "./alias/x")
	w.contains(r.Why, `"secret/x"`, `"secret/"`, standardName+":2")
	if r.Path != "alias/x" || r.Real != filepath.Join(w.root, "secret", "x") || r.Outside {
		t.Errorf("through a link: %+v", r)
	}
	if r := p.Decide(w.root, "../x"); r.Path != filepath.Join(w.top, "x") || !r.Outside {
		t.Errorf("outside: %+v", r)
	}
}

func TestBadSettings(t *testing.T) {
	w := newWorld(t)
	_, err := New(Settings{Deny: []string{`src\**`}})
	w.contains(fmt.Sprint(err), "deny:", `"src\**"`, `with "/"`)
	_, err = New(Settings{Allow: []string{"!x"}})
	w.contains(fmt.Sprint(err), "allow:", `"!x"`, "negated")
	_, err = New(Settings{Policies: []string{""}})
	w.contains(fmt.Sprint(err), "policies:", "empty")
	if r := w.judge(Settings{}).Project("").Decide("", filepath.Join(w.root, "x")); r.MatchedBy != "(policy error)" {
		t.Errorf("with no directory: %+v", r)
	}
}

func BenchmarkDecide(b *testing.B) {
	var patterns []string
	for i := range 25 {
		patterns = append(patterns, fmt.Sprintf("**/*.ext%d", i), fmt.Sprintf("gen%d/**", i), fmt.Sprintf("**/{a,b}%d/*.go", i), fmt.Sprintf("src/*/secret%d*", i))
	}
	run := func(name string, s Settings, entries ...string) {
		w := newWorld(b, append(entries, "src/app/main.go = ", ".github/workflows/", testLedger+" = ")...)
		j := w.judge(s)
		j.foldOf = detectFold
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if r := j.Project(w.root).Decide(w.root, "src/app/main.go"); r.Decision != plugin.Allow {
					b.Fatal(r)
				}
			}
		})
	}
	run("inline", Settings{Deny: patterns})
	run("file", Settings{}, onePolicy(`deny: ["`+strings.Join(patterns, `", "`)+`"]`))
}
