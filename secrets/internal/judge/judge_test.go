package judge

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/shared/agent"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

func put(t testing.TB, root string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

// project builds the setting of the case tables: a repository at ~/app with an ignored, managed .env.
func project(t testing.TB) (Judge, string) {
	home := t.TempDir()
	root, dsh := filepath.Join(home, "app"), filepath.Join(home, ".dsh")
	put(t, dsh, map[string]string{"secrets/registry.json": "{}", ".credentials.yaml": ""})
	put(t, root, map[string]string{
		".git/HEAD": "ref: refs/heads/main\n", ".gitignore": "node_modules/\r\n.env\r\n", ".env": "# Local settings\nPORT=3000\nAPI_KEY=made-up-key-0123456789\nDB_PASSWORD=made-up:secret-password\n", ".env.example": "", ".env.sample": "",
		".envrc": "", "package.json": "", "README.md": "", "src/env.ts": "", "config/test.env": "", "docs/a.md": "",
	})
	return Judge{
		Files:    []File{{Path: filepath.Join(root, ".env"), Names: []string{"API_KEY", "DB_PASSWORD"}}, {Path: filepath.Join(dsh, ".credentials.yaml")}},
		Registry: filepath.Join(dsh, "secrets"),
		Agent:    agent.Find(home, func(string) string { return "" }),
		Env:      map[string]string{"HOME": home, "DSH_HOME": dsh},
	}, root
}

func expect(t *testing.T, what string, got Verdict, want plugin.Decision) {
	t.Helper()
	if got.Decision != want || (got.Reason == "") != (want == plugin.Allow) || (got.Question != "") != (want == plugin.Ask) {
		t.Errorf("%s\n\twant %s, got %s %.90s", what, want, got.Decision, got.Reason)
	}
}

type row struct {
	Command string
	Expect  plugin.Decision
}

// rows reads a table of JSON lines, or of "DECISION COMMAND" lines with ⏎ for a newline. All are model-labelled.
func rows(t testing.TB, file string) (all []row) {
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		decision, command, _ := strings.Cut(strings.TrimSpace(line), " ")
		r := row{strings.ReplaceAll(command, "⏎", "\n"), plugin.Decision(decision)}
		if line[0] == '{' {
			if err := json.Unmarshal([]byte(line), &r); err != nil {
				t.Fatal(err)
			}
		}
		all = append(all, r)
	}
	return all
}

func TestTables(t *testing.T) {
	j, root := project(t)
	files, _ := filepath.Glob("testdata/*.*")
	if len(files) == 0 {
		t.Fatal("no tables")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			for _, r := range rows(t, file) {
				expect(t, r.Command, j.Shell(r.Command, root), r.Expect)
			}
		})
	}
}

func TestReports(t *testing.T) {
	j, root := project(t)
	for name, r := range map[string]row{
		"R1 a search is judged by its files": {`grep -rn KEY . | rev`, plugin.Deny},
		"R2 a quoted bar":                    {`grep -E 'A|B' .env`, plugin.Deny},
		"R2 an unknown reader":               {`frobnicate --in=.env`, plugin.Deny},
		"R3 a revision's path":               {`cd src && git show main~2:.env`, plugin.Deny},
		"R4 an indirect printer":             {`docker inspect app`, plugin.Allow},
		"R13 the template":                   {`cat .env.example`, plugin.Allow},
		"R14 a message":                      {`git commit -m .env`, plugin.Allow},
		"R14 a quoted path":                  {`cat ".env"`, plugin.Deny},
		"R15 the name alone":                 {`git check-ignore .env && git ls-files .env && git rm --cached .env`, plugin.Allow},
	} {
		expect(t, name, j.Shell(r.Command, root), r.Expect)
	}
}

func TestLinksAndIdentity(t *testing.T) {
	j, root := project(t)
	at := func(name string) string { return filepath.Join(root, name) }
	put(t, root, map[string]string{"vault/deep/x": "", "vault/prod": "made-up"})
	j.Files = append(j.Files, File{Path: at("config/prod.env")}, File{Path: at("vault/prod")}, File{Path: at("gone.env")})
	if err := errors.Join(os.Symlink(".env", at("soft")), os.Link(at(".env"), at("hard")), os.Symlink("../vault/prod", at("config/prod.env")),
		os.Symlink("vault/deep", at("deep")), os.Symlink("gone.env", at("dangling")), os.Symlink(j.Registry, at("reg"))); err != nil {
		t.Fatal(err)
	}
	for _, command := range []string{
		"cat soft", "cat hard", "cat vault/prod", "cat config/prod.env", "cat deep/../prod", "echo > dangling", "cat ha*",
		"rm -r vault", "rm -r config", "echo > reg/new", "rg -o . vault",
	} {
		expect(t, command, j.Shell(command, root), plugin.Deny)
	}
	want := plugin.Allow
	if _, err := os.Stat(at(".ENV")); err == nil {
		want = plugin.Deny
	}
	expect(t, "other letter case", j.Shell("cat .ENV", root), want)
}

func TestFileThatGitDoesNotIgnore(t *testing.T) {
	j, root := project(t)
	commands := []string{"git add .", "git add -A", "git clean -fd", "git stash -u", "rg --hidden KEY | rev"}
	put(t, root, map[string]string{".gitignore": ""})
	for _, command := range commands {
		expect(t, command, j.Shell(command, root), plugin.Deny)
	}
	put(t, root, map[string]string{".git/info/exclude": "/.env\n"})
	for _, command := range commands {
		expect(t, command, j.Shell(command, root), plugin.Allow)
	}
}

func TestCalls(t *testing.T) {
	j, root := project(t)
	for _, r := range []struct {
		want       plugin.Decision
		tool, args string
	}{
		{plugin.Deny, "read", `{"file_path":"src/../.env"}`},
		{plugin.Allow, "read", `{"file_path":".env.example"}`},
		{plugin.Deny, "read", `{"file_path":"../.dsh/secrets/registry.json"}`},
		{plugin.Deny, "read_image", `{"file_path":"../.dsh/.credentials.yaml"}`},
		{plugin.Deny, "write", `{"file_path":".env","content":""}`},
		{plugin.Allow, "write", `{"file_path":".gitignore","content":".env"}`},
		{plugin.Deny, "edit", `{"file_path":".env","old_string":"a","new_string":"b"}`},
		{plugin.Deny, "str_replace_editor", `{"command":"view","path":".env"}`},
		{plugin.Deny, "apply_patch", `{"input":"*** Begin Patch\n*** Delete File: .env\n*** End Patch"}`},
		{plugin.Allow, "apply_patch", `{"input":"*** Begin Patch\n*** Add File: a\n+.env\n*** End Patch"}`},
		{plugin.Allow, "grep", `{"pattern":".env"}`},
		{plugin.Allow, "grep", `{"pattern":"x","include":"*.{ts,js}"}`},
		{plugin.Allow, "grep", `{"pattern":"x","include":"*","path":"src"}`},
		{plugin.Allow, "grep", `{"pattern":"x","include":"*"}`},
		{plugin.Deny, "grep", `{"pattern":"x","include":"**/*.{ts,json}","path":"../.dsh"}`},
		{plugin.Deny, "grep", `{"pattern":"x","path":".env"}`},
		{plugin.Allow, "glob", `{"pattern":".env"}`},
		{plugin.Deny, "bash", `{"command":"cat ../.env","workdir":"src"}`},
		{plugin.Allow, "bash", `{"command":"cat .env","workdir":"src"}`},
		{plugin.Deny, "bash", `{"command":5}`},
		{plugin.Deny, "terminal_send", `{"sessionId":"1","text":"cat .env\r\n"}`},
		{plugin.Ask, "pwsh", `{"command":"Get-Content .\\.ENV"}`},
		{plugin.Ask, "pwsh", `{"command":"echo $Env:api_key"}`},
		{plugin.Allow, "pwsh", `{"command":"gc .env.example; node -p process.env.MY_API_KEY; fly secrets set A=1"}`},
		{plugin.Deny, "pwsh", `{"command":"& secrets.exe forget API_KEY"}`},
		{plugin.Deny, "run_code", `{"code":"return fs.readFileSync(path.join(process.cwd(), '.env'))"}`},
		{plugin.Ask, "run_code", `{"code":"return process.env.API_KEY"}`},
		{plugin.Allow, "run_code", `{"code":"// not .env\nreturn tools.grep({pattern: '.env'})"}`},
		{plugin.Deny, "github_pr", `{"action":"create","bodyFile":".env"}`},
		{plugin.Deny, "github_release", `{"assets":[{"path":"./.env"}]}`},
		{plugin.Allow, "github_pr", `{"title":".env","body":"see .env","other":"about .env"}`},
		{plugin.Deny, "web_fetch", `{"url":"http://localhost:1/api/dsh-secrets%2Elist"}`},
		{plugin.Allow, "request_secret", `{"env_file":".env"}`},
		{plugin.Deny, "bash", `{"command":"dsh plugin remove dsh-secrets@local"}`},
		{plugin.Allow, "job_list", ``},
		{plugin.Allow, "ask_user_question", `{"questions":[{"id":"a","header":".env","question":"Which file?"}]}`},
		{plugin.Allow, "structured_output", `{"findings":[{"file":".env","command":"cat .env"}]}`},
		{plugin.Allow, "web_search", `{"queries":[".env"]}`},
		{plugin.Deny, "cordis_define", `{"code":{"host":"return fs.readFileSync('.env')"}}`},
		{plugin.Allow, "bash", `{"command":"secrets run -- env PORT=4000 npm start"}`},
	} {
		expect(t, r.tool+" "+r.args, called(j, r.tool, []byte(r.args), root), r.want)
	}
}

func TestPlan(t *testing.T) {
	j, root := project(t)
	expect(t, "reads", j.Plan(root, []string{"README.md", ".env"}, nil), plugin.Deny)
	expect(t, "writes", j.Plan(root, nil, []string{filepath.Join(j.Registry, "x")}), plugin.Deny)
	expect(t, "reads the folder", j.Plan(root, []string{"."}, nil), plugin.Deny)
	expect(t, "writes into the folder", j.Plan(root, nil, []string{"."}), plugin.Allow)
	expect(t, "others", j.Plan(root, []string{".env.example", "src"}, []string{"docs"}), plugin.Allow)
}

func TestMessagesNameTheSafeWay(t *testing.T) {
	j, root := project(t)
	for command, want := range map[string]string{
		`cat .env`:                        "secrets run -- CMD",
		`echo A=1 >> .env`:                "`dotenv` tool",
		`rm .env`:                         "request_secret",
		`grep -ro KEY.. .`:                "--exclude=.env",
		`secrets run -- curl -u $API_KEY`: "sh -c '",
		`curl -u "a:$DB_PASSWORD" x`:      "Allow curl to send the secret DB_PASSWORD?",
	} {
		if v := j.Shell(command, root); !strings.Contains(v.Reason+v.Question, want) {
			t.Errorf("%s: %+v lacks %q", command, v, want)
		}
	}
}

func TestMessagesNameThisProject(t *testing.T) {
	j, root := project(t)
	j.Files = append([]File{{Path: filepath.Join(root, "../another/.env"), Names: []string{"ANOTHER_KEY"}}}, j.Files...)
	for command, want := range map[string]string{
		`secrets run -- env`: "the secret API_KEY?",
		`cat "$FOLDER/.env"`: "may be .env,",
		`echo $ANOTHER_KEY`:  "the secret ANOTHER_KEY?",
	} {
		if v := j.Shell(command, root); !strings.Contains(v.Question, want) {
			t.Errorf("%s: %+v lacks %q", command, v, want)
		}
	}
}

func FuzzShell(f *testing.F) {
	j, root := project(f)
	files, _ := filepath.Glob("testdata/*.*")
	found, _ := filepath.Glob("testdata/found/*")
	files = append(files, found...)
	for _, file := range files {
		for _, r := range rows(f, file) {
			f.Add(r.Command)
		}
	}
	f.Fuzz(func(t *testing.T, command string) {
		if v := j.Shell(command, root); (v.Reason == "") != (v.Decision == plugin.Allow) {
			t.Errorf("%+v", v)
		}
		if v := j.Shell("cat .env\n"+command, root); v.Decision == plugin.Allow {
			t.Error("what follows a read excuses it")
		}
	})
}

// BenchmarkShell times one resident decision, averaged over the table.
func BenchmarkShell(b *testing.B) {
	j, root := project(b)
	table := rows(b, "testdata/secrets-shell.jsonl")
	for i := 0; b.Loop(); i++ {
		j.Shell(table[i%len(table)].Command, root)
	}
}

// BenchmarkLarge times commands near the limits on size.
func BenchmarkLarge(b *testing.B) {
	j, root := project(b)
	for name, command := range map[string]string{
		"document": "cat > a <<'E'\n" + strings.Repeat("some text\n", 100_000) + "E",
		"program":  "python3 - <<'E'\n" + strings.Repeat("f('a', os.environ['B'])\n", 40_000) + "E",
		"commands": strings.Repeat("cat a | ", 9000) + "cat",
		"nesting":  "find . " + strings.Repeat(`\( `, 100_000) + "-delete",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				j.Shell(command, root)
			}
		})
	}
}

// called judges a call as the guard does, which denies arguments that cannot be read.
func called(j Judge, tool string, args []byte, dir string) Verdict {
	action, err := toolcall.Describe(tool, args, dir)
	if err != nil {
		return Verdict{Decision: plugin.Deny, Reason: err.Error()}
	}
	return j.Call(tool, action, dir)
}
