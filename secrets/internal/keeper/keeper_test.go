package keeper

import (
	"net"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dshplugins/dsh-plugins/secrets/internal/discover"
	"github.com/dshplugins/dsh-plugins/secrets/internal/redact"
	"github.com/dshplugins/dsh-plugins/secrets/internal/scratch"
)

func TestAHookConnectsOnlyAfterAChange(t *testing.T) {
	dir := scratch.SocketDir(t)
	file := scratch.Write(t, dir, ".env", "A=1")
	for stamp, _ := discover.StampOf(file); !stamp.Settled; stamp, _ = discover.StampOf(file) {
		time.Sleep(10 * time.Millisecond)
	}
	var asked atomic.Int32
	k, err := Start(dir, func([]string) (map[string]discover.Stamp, []redact.Secret) {
		asked.Add(1)
		stamp, _ := discover.StampOf(file)
		return map[string]discover.Stamp{file: stamp}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	defer k.Close()
	for range 3 {
		Tell(dir, []string{file}).Spans("text")
	}
	if asked.Load() != 1 {
		t.Errorf("asked %d times with no change, want once", asked.Load())
	}
	scratch.Write(t, dir, ".env", "A=22")
	if Tell(dir, nil); asked.Load() != 2 {
		t.Error("the change was not passed on")
	}
}

func TestAKeeperThatDoesNotAnswerIsWaitedForOnce(t *testing.T) {
	dir := scratch.SocketDir(t)
	suspended, err := net.Listen("unix", filepath.Join(dir, "suspended"))
	if err != nil {
		t.Fatal(err)
	}
	defer suspended.Close()
	scratch.Write(t, dir, "suspended.json", "{}")
	scratch.Write(t, dir, "killed.json", "{}")
	holders := Tell(dir, []string{"/project/.env"})
	if notes, _ := filepath.Glob(filepath.Join(dir, "*.json")); len(holders)+len(notes) > 0 {
		t.Errorf("got the keepers %q and the notes %q", holders, notes)
	}
}

func TestAKeeperLeavesNothing(t *testing.T) {
	dir, longAgo := scratch.SocketDir(t), time.Now().Add(-time.Hour)
	for _, name := range []string{"killed", "killed.json"} {
		if err := os.Chtimes(scratch.Write(t, dir, name, ""), longAgo, longAgo); err != nil {
			t.Fatal(err)
		}
	}
	k, err := Start(dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	k.Close()
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}
