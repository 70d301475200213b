package argv_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/dshplugins/dsh-plugins/shared/argv"
)

// stubborn is a grandchild that ignores TERM and holds the pipes.
const stubborn = `sh -c 'trap "" TERM; echo $$ >pid; exec sleep 600' & `

const awaitPidFile = "until [ -s pid ]; do sleep 0.01; done; "

func TestMain(m *testing.M) {
	if dir := os.Getenv("ARGV_TEST_PARENT"); dir != "" {
		_, err := argv.Run(context.Background(), argv.Command{Args: sh("echo $$ >pid; exec sleep 600"), Dir: dir})
		fmt.Println(err)
		return
	}
	m.Run()
}

// eventually polls; the limit only turns a hang into a failure.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for limit := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(limit) {
			t.Errorf("never happened: %s", what)
			return
		}
	}
}

func awaitPid(t *testing.T, dir string) (pid int) {
	eventually(t, "the pid file", func() bool {
		data, _ := os.ReadFile(filepath.Join(dir, "pid"))
		pid, _ = strconv.Atoi(strings.TrimSpace(string(data)))
		return pid > 0
	})
	return pid
}

func awaitDeath(t *testing.T, pid int) {
	eventually(t, "the process ends", func() bool {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		return err != nil || strings.Contains(string(stat), ") Z ")
	})
}

func TestCancellationEndsTheGroup(t *testing.T) {
	for name, tt := range map[string]struct {
		script, stdout string
		code           int
		grace          time.Duration
	}{
		"grandchild ignores TERM": {stubborn + "wait", "", -1, 100 * time.Millisecond},
		"child ignores TERM":      {`trap "" TERM; echo $$ >pid; exec sleep 600`, "", -1, -1},
		"child cleans up":         {`trap "echo bye; exit 7" TERM; echo $$ >pid; while :; do sleep 0.01; done`, "bye\n", 7, time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			ctx, cancel := context.WithCancel(t.Context())
			go func() { awaitPid(t, dir); cancel() }()
			r, err := argv.Run(ctx, argv.Command{Args: sh(tt.script), Dir: dir, KillGrace: tt.grace})
			if !errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) || r.ExitCode != tt.code || string(r.Stdout) != tt.stdout {
				t.Errorf("got %+v, %v", r, err)
			}
			awaitDeath(t, awaitPid(t, dir))
		})
	}
}

func TestTimeout(t *testing.T) {
	r, err := argv.Run(t.Context(), argv.Command{Args: []string{"sleep", "600"}, Timeout: 50 * time.Millisecond})
	if !errors.Is(err, context.DeadlineExceeded) || !strings.Contains(err.Error(), "timed out after 50ms") || r.ExitCode != -1 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestGrandchildLeftBehindIsEnded(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	r := run(t, argv.Command{Args: sh(stubborn + awaitPidFile + "echo done"), Dir: dir, KillGrace: -1})
	if string(r.Stdout) != "done\n" || r.ExitCode != 0 {
		t.Errorf("got %+v", r)
	}
	awaitDeath(t, awaitPid(t, dir))
}

func TestDaemonHoldingThePipesCannotHangRun(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	r := run(t, argv.Command{Args: sh("setsid " + stubborn + awaitPidFile + "echo done"), Dir: dir})
	if string(r.Stdout) != "done\n" {
		t.Errorf("got %+v", r)
	}
	if pid := awaitPid(t, dir); pid > 0 {
		must(t, syscall.Kill(pid, syscall.SIGKILL))
	}
}

func TestNoControllingTerminal(t *testing.T) {
	stat := strings.Fields(string(run(t, argv.Command{Args: []string{"cat", "/proc/self/stat"}}).Stdout))
	if pid, sid, tty := stat[0], stat[5], stat[6]; sid != pid || tty != "0" {
		t.Errorf("pid %s, sid %s, terminal %s", pid, sid, tty)
	}
}

func TestProgramEndsWithItsParent(t *testing.T) {
	dir := t.TempDir()
	parent := exec.Command(os.Args[0])
	parent.Env = append(os.Environ(), "ARGV_TEST_PARENT="+dir)
	must(t, parent.Start())
	pid := awaitPid(t, dir)
	must(t, parent.Process.Kill())
	_ = parent.Wait()
	awaitDeath(t, pid)
}
