package gate_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/prgate/internal/gate"
	"github.com/dshplugins/dsh-plugins/prgate/internal/ledger"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/plugintest"
)

func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "home")
	for _, setting := range []string{
		"HOME=" + home, "XDG_CACHE_HOME=" + home, "XDG_CONFIG_HOME=" + home, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	} {
		if key, value, _ := strings.Cut(setting, "="); err == nil {
			err = os.Setenv(key, value)
		}
	}
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(home) }()
	m.Run()
}

const scoped = "{allow: [src/**, docs/**], deny: ['**/*.pem', secrets/**]}"

const sample = `git init -q -b main
mkdir -p src/keys docs tools .github/workflows node_modules/a .venv/lib secrets
printf '%s\n' node_modules/ .venv/ dist/ coverage/ secrets/ '*.log' local.pem __pycache__/ > .gitignore
seq 20 > package.json
touch src/keys/dev.pem node_modules/a/test.pem .venv/lib/cacert.pem
for f in README.md src/app.js docs/guide.md tools/gen.js .github/workflows/ci.yml secrets/token local.pem; do echo old > $f; done
echo "it.skip('old', f)" > src/old.test.js
git add -A && git commit -qm first`

// newRepo starts the gate on a real repository, in a conversation of its own.
func newRepo(t testing.TB, config string) project {
	p := project{plugintest.Start(t, gate.Plugin(), config), t}
	p.Caller.Root, p.Caller.Turn, p.Caller.RootTurn = p.Caller.Dir, 1, 1
	p.Caller.Session = p.Caller.Root
	p.sh(sample)
	return p
}

// restart returns the same conversation with a new process's memory.
func (p project) restart(config string) project {
	next := project{plugintest.Start(p.t, gate.Plugin(), config), p.t}
	next.Caller = p.Caller
	return next
}

// sh runs a script out of the gate's sight.
func (p project) sh(script string) string {
	p.t.Helper()
	cmd := exec.Command("bash", "-ec", script)
	cmd.Dir = p.Caller.Dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

func (p project) ask(command string) plugintest.Judgement {
	return p.Before("bash", args{"command": command, "description": "test"})
}

// run plays a call of bash that must get the decision, and returns the notice.
func (p project) run(command string, decision plugin.Decision) string {
	p.t.Helper()
	j := p.ask(command)
	if j.Decision != decision {
		p.t.Fatalf("%s: got %q (%s, %v); want %q", command, j.Decision, j.Reason, j.Err, decision)
	}
	p.sh(command)
	return p.after(j, plugin.Succeeded)
}

// script plays a command whose work the guard cannot see.
func (p project) script(work string) {
	p.t.Helper()
	j := p.ask("./work")
	wantVerdict(p.t, j, plugin.Allow)
	p.sh(work)
	p.after(j, plugin.Succeeded)
}

func (p project) nextTurn() {
	p.Caller.Turn++
	p.Caller.RootTurn++
}

// wantTold ends the turn. With no parts the model must be told nothing.
func (p project) wantTold(parts ...string) string {
	p.t.Helper()
	text, err := p.TurnEnd()
	if err != nil || len(parts) == 0 && text != "" {
		p.t.Errorf("the model was told %q, %v", text, err)
	}
	for _, part := range parts {
		if !strings.Contains(text, part) {
			p.t.Errorf("the message %q lacks %q", text, part)
		}
	}
	return text
}

// wantLines compares the ledger, each line as "action path".
func (p project) wantLines(want string) {
	p.t.Helper()
	var got []string
	err := ledger.Open(p.Caller.Dir, "").Read(func(_ int, e ledger.Entry, _ error) bool {
		action, _ := e.Summary()
		got = append(got, action+" "+e.Path)
		return true
	})
	if text := strings.Join(got, ", "); err != nil || text != want {
		p.t.Errorf("ledger: got %q, %v; want %q", text, err, want)
	}
}

func (p project) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(p.Caller.Dir, name))
	return string(data)
}
