package judge

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// git runs each line of commands in dir, apart from the machine's own settings.
func git(t testing.TB, dir, commands string) {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for line := range strings.Lines(commands) {
		cmd := exec.CommandContext(t.Context(), "git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, strings.Fields(line)...)...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", line, err, out)
		}
	}
}

// foundProject builds a repository with many kinds of file. Those in services are known only through At and Under.
func foundProject(t testing.TB) (Judge, string) {
	j, root := project(t)
	home := j.Env["HOME"]
	key := "-----BEGIN PRIVATE" + " KEY-----\nbWFkZSB1cCBmb3IgYSB0ZXN0IGFuZCBubyBrZXkgYXQgYWxs\nbm90IGEga2V5Lg==\n-----END PRIVATE" + " KEY-----\n"
	credentials := map[string]string{
		".npmrc": "//npm.example.com/:_authToken=made-up-npm-token\n", ".envrc": "export CI_TOKEN=made-up-ci-token\n",
		"deploy_key": key, "certs/server.key": key, "sa.json": "{\n  \"private_key\": \"made-up-private-key\"\n}\n",
		"prod.tfvars": "db_password = \"made-up-tf-password\"\n", "kubeconfig": "token: made-up-kube-token\n",
	}
	put(t, root, credentials)
	put(t, root, map[string]string{
		".gitignore":         "node_modules\ndist\n.env\n.npmrc\n.envrc\ndeploy_key\n*.key\nsa.json\n*.tfvars\nkubeconfig\n",
		"docker-compose.yml": "services:\n  db:\n    image: postgres:15\n    ports: [\"5432:5432\"]\n    environment:\n      POSTGRES_PASSWORD: q7Vx" + "m2Lp9zRt4Kw\n",
		"services/api/.env":  "SIGNING_KEY=\"first-made-up-line\nsecond-made-up-line\"\n", "services/api/main.go": "",
		"certs/server.crt": "", "dist/app.js": "", "node_modules/a/index.js": "",
	})
	put(t, home, map[string]string{".aws/credentials": "[default]\naws_secret_access_key = made-up\n", ".ssh/id_ed25519": key})
	git(t, root, "init -q\nadd -A\ncommit -qm first")
	for name := range credentials {
		j.Files = append(j.Files, File{Path: filepath.Join(root, name)})
	}
	j.Files = append(j.Files, File{Path: filepath.Join(root, "docker-compose.yml"), Names: []string{"POSTGRES_PASSWORD"}, Mixed: true},
		File{Path: filepath.Join(home, ".aws", "credentials"), Foreign: true}, File{Path: filepath.Join(home, ".ssh", "id_ed25519"), Foreign: true})
	late := File{Path: filepath.Join(root, "services", "api", ".env")}
	j.At = func(path string) (File, bool) { return late, path == late.Path }
	j.Under = func(folder string) ([]File, bool) {
		if strings.HasPrefix(late.Path, folder+separator) {
			return []File{late}, true
		}
		return nil, true
	}
	j.Variables, j.TrustedHosts = []string{"CI_TOKEN"}, []string{"api.trusted.example", "*.corp.example"}
	return j, root
}

func TestFoundTables(t *testing.T) {
	j, root := foundProject(t)
	for _, file := range []string{"everyday.txt", "searches.txt", "sending.txt", "unusual.txt"} {
		t.Run(file, func(t *testing.T) {
			for _, r := range rows(t, filepath.Join("testdata", "found", file)) {
				expect(t, r.Command, j.Shell(r.Command, root), r.Expect)
			}
		})
	}
}

func TestWhichFoldersAreSearched(t *testing.T) {
	j, root := project(t)
	put(t, j.Env["HOME"], map[string]string{"other/a": ""})
	for command, want := range map[string][]string{
		"grep -r x src ../other": {"src", "../other"}, "cp -r docs /nowhere": {"docs"}, "tar cf /nowhere src": {"src"}, "rm -r docs ../other": {"docs"},
		"ls -R . && du -s src && find . -name x && tree && grep -rl x . && git status && git log -p .": nil,
	} {
		var asked []string
		j.Under = func(folder string) ([]File, bool) {
			rel, _ := filepath.Rel(root, folder)
			asked = append(asked, filepath.ToSlash(rel))
			return nil, false
		}
		decision := plugin.Ask
		if want == nil {
			decision = plugin.Allow
		}
		if expect(t, command, j.Shell(command, root), decision); !slices.Equal(asked, want) {
			t.Errorf("%s: searched %q, want %q", command, asked, want)
		}
	}
}

func TestUnreadFile(t *testing.T) {
	j, root := project(t)
	j.Files[0].Unread = true
	for command, want := range map[string]plugin.Decision{
		"grep -rn TODO .": plugin.Deny, "cut -d= -f1 .env": plugin.Deny, "find . -type f | xargs grep x": plugin.Deny,
		"grep -rn TODO . --exclude=.env": plugin.Allow, "grep -rc TODO .": plugin.Allow, "rg TODO": plugin.Allow,
	} {
		expect(t, command, j.Shell(command, root), want)
	}
	expect(t, "the grep tool", called(j, "grep", []byte(`{"pattern":"x","include":"*"}`), root), plugin.Deny)
}

func TestMixedFileAndTools(t *testing.T) {
	j, root := foundProject(t)
	expect(t, "read", called(j, "read", []byte(`{"file_path":"docker-compose.yml"}`), root), plugin.Allow)
	expect(t, "write", called(j, "write", []byte(`{"file_path":"docker-compose.yml","content":""}`), root), plugin.Allow)
	expect(t, "read a file found late", called(j, "read", []byte(`{"file_path":"services/api/.env"}`), root), plugin.Deny)
}

func TestAdviceFitsTheFile(t *testing.T) {
	j, root := foundProject(t)
	for _, command := range []string{"cat .npmrc", "rm deploy_key"} {
		if v := j.Shell(command, root); v.Decision != plugin.Deny || strings.Contains(v.Reason, "dotenv") || strings.Contains(v.Reason, "secrets run") {
			t.Errorf("%s: %+v", command, v)
		}
	}
	_, flags, _ := strings.Cut(j.Shell("tar czf /tmp/a.tgz .", root).Reason, "`")
	flags, _, _ = strings.Cut(flags, "`")
	expect(t, "tar with the advised "+flags, j.Shell("tar czf /tmp/a.tgz "+flags+" .", root), plugin.Allow)
}

func TestLimits(t *testing.T) {
	j, root := project(t)
	files := map[string]string{}
	for i := range 300 {
		files[fmt.Sprintf("f%d.txt", i)] = ""
	}
	put(t, root, files)
	const busy = "for i in {1..100}; do for j in {1..100}; do echo $i > out/$i-$j.txt; done; done; "
	nested := "cat README.md"
	for range maxNesting {
		nested = "python3 - <<'E" + fmt.Sprint(len(nested)) + "'\nos.system(" + fmt.Sprintf("%q", nested) + ")\nE" + fmt.Sprint(len(nested))
	}
	for _, r := range []row{
		{`for f in *.txt .e*; do : > "$f"; done`, plugin.Deny},
		{`for f in *.txt; do cat "$f"; done`, plugin.Allow},
		{busy + "git clean -xfd", plugin.Deny},
		{busy + "ls", plugin.Allow},
		{busy + `for f in *.txt; do rm "$f"; done`, plugin.Allow},
		{busy + `for f in *.txt .e*; do : > "$f"; done`, plugin.Deny},
		{busy + `for f in {a..z} ../app; do rm -r "$f"; done`, plugin.Ask},
		{busy + `for d in {a..z} app; do (cd "../$d" && git clean -xfd); done`, plugin.Ask},
		{"rm .{{1..2000},env}", plugin.Ask},
		{"touch f{1..2000}.txt && rm f{1..2000}.txt", plugin.Allow},
		{"cat > big.txt <<'E'\n" + strings.Repeat("see .env for API_KEY\n", 120_000) + "E", plugin.Allow},
		{"echo " + strings.Repeat("x", 9<<20), plugin.Ask},
		{"f() { f; f; }; f", plugin.Ask},
		{"f() { f; f; }; f; rm .env", plugin.Deny},
		{nested, plugin.Ask},
	} {
		expect(t, r.Command[max(0, len(r.Command)-70):], j.Shell(r.Command, root), r.Expect)
	}
}

// BenchmarkManyFiles times one decision among 120 files and 1,200 names, averaged over the table.
func BenchmarkManyFiles(b *testing.B) {
	j, root := project(b)
	for i := range 120 {
		name := fmt.Sprintf("packages/p%d/.env", i)
		put(b, root, map[string]string{name: "A=made-up\n"})
		f := File{Path: filepath.Join(root, name)}
		for n := range 10 {
			f.Names = append(f.Names, fmt.Sprintf("SECRET_%d_%d", i, n))
		}
		j.Files = append(j.Files, f)
	}
	table := rows(b, "testdata/secrets-shell.jsonl")
	b.Run("table", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			j.Shell(table[i%len(table)].Command, root)
		}
	})
	for _, command := range []string{"npm test", "grep -rn KEY . | head", "grep -rho TODO .", "git add -A"} {
		b.Run(command, func(b *testing.B) {
			for b.Loop() {
				j.Shell(command, root)
			}
		})
	}
}
