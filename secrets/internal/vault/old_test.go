package vault

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dshplugins/dsh-plugins/secrets/internal/scratch"
)

func TestOldValues(t *testing.T) {
	const first, second = "made-up-7Qm2xVb9Lk4TzR8w", "made-up-Hs5Jd1Pn6Yc3Fg0e"
	scratch.Home(t)
	data, project := scratch.SocketDir(t), scratch.Dir(t)
	process := func() *Vault {
		v, err := Open(Config{DataDir: data})
		if err != nil {
			t.Fatal(err)
		}
		v.agent.HookProcesses = true
		return v
	}
	hook := func(want string) {
		t.Helper()
		view, err := process().View(project)
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, s := range view.Spans("log \xff " + first + " " + second + " DB_PASSWORD=sunshine") {
			names = append(names, s.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("masked %q, want %q", got, want)
		}
	}
	k, err := process().Keep()
	if err != nil {
		t.Fatal(err)
	}
	env := scratch.Write(t, project, ".env", "API_KEY="+first+"\nDB_PASSWORD=sunshine\n")
	hook("API_KEY DB_PASSWORD")
	scratch.Write(t, project, ".env", "API_KEY="+second+"\n")
	hook("API_KEY API_KEY DB_PASSWORD")
	if err := os.Remove(env); err != nil {
		t.Fatal(err)
	}
	hook("API_KEY API_KEY DB_PASSWORD")

	notes, _ := filepath.Glob(filepath.Join(data, "live", "*.json"))
	if text, err := os.ReadFile(strings.Join(notes, "")); err != nil || string(text) != `{"Files":{},"HasOld":true}` {
		t.Errorf("the note holds %s, %v", text, err)
	}
	k.Close()
	hook("")
}
