package ledger

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

const batches = 100

func TestMain(m *testing.M) {
	role := os.Getenv("LEDGER_TEST_ROLE")
	if role == "" {
		m.Run()
		return
	}
	l := Open(os.Args[1], "")
	l.lockWait = time.Minute
	if err := play(role, l); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

// play is the work of a child process.
func play(role string, l Ledger) error {
	switch role {
	case "die while writing":
		return l.update(func(f *os.File, _ int64) error {
			_, err := f.WriteString(`{"time":"20`)
			fmt.Println("locked")
			time.Sleep(10 * time.Minute)
			return err
		})
	case "run out of room":
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1000, Max: 1000}); err != nil {
			return err
		}
		return l.Append(wrote("fits"), wrote(strings.Repeat("x", 2000)))
	}
	for i := range batches {
		e := wrote(strconv.Itoa(i))
		e.Session, e.MatchedBy = role, strings.Repeat("x", 5000) // longer than a page
		if err := errors.Join(l.Ready(), l.Append(e, e)); err != nil {
			return err
		}
	}
	return nil
}

func child(t *testing.T, role, root string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], root)
	cmd.Env = append(os.Environ(), "LEDGER_TEST_ROLE="+role)
	return cmd
}

func TestSeveralProcesses(t *testing.T) {
	const writers = 6
	root := repository(t)
	var children []*exec.Cmd
	for i := range writers {
		cmd := child(t, strconv.Itoa(i), root)
		cmd.Stdout = os.Stderr
		must(t, cmd.Start())
		children = append(children, cmd)
	}
	for _, cmd := range children {
		must(t, cmd.Wait())
	}
	counts, total, previous := map[string]int{}, 0, ""
	must(t, Open(root, "").Read(func(line int, e Entry, damaged error) bool {
		must(t, damaged)
		if e.Path != strconv.Itoa(counts[e.Session]/2) || line%2 == 0 && e.Session != previous {
			t.Fatalf("line %d is out of order: %s by %s", line, e.Path, e.Session)
		}
		counts[e.Session]++
		total, previous = line, e.Session
		return true
	}))
	if total != writers*batches*2 {
		t.Errorf("read %d lines: %v", total, counts)
	}
	expectUntracked(t, root)
}

func TestHolderStoppedThenKilled(t *testing.T) {
	l := Open(t.TempDir(), "")
	must(t, l.Append(wrote("before")))
	cmd := child(t, "die while writing", l.root)
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	_, err = bufio.NewReader(out).ReadString('\n')
	must(t, err)
	must(t, cmd.Process.Signal(syscall.SIGSTOP))

	l.lockWait = 20 * time.Millisecond
	for _, err := range []error{l.Check(), l.Ready(), l.Append(wrote("refused"))} {
		refused(t, err, l.File(), "locked", "resume or end")
	}
	expect(t, l, "1:before 2:!")

	must(t, cmd.Process.Kill())
	_ = cmd.Wait()
	must(t, l.Append(wrote("after")))
	expect(t, l, "1:before 2:! 3:after")
}

func TestPartialAppendIsRolledBack(t *testing.T) {
	l := Open(t.TempDir(), "")
	must(t, l.Append(wrote("before")))
	before := get(t, l.File())
	out, err := child(t, "run out of room", l.root).Output()
	if err == nil || !strings.Contains(string(out), syscall.EFBIG.Error()) {
		t.Errorf("the child said %q, %v", out, err)
	}
	if after := get(t, l.File()); after != before {
		t.Errorf("the file is now %q", after)
	}
}

func TestReadyReservesRoom(t *testing.T) {
	l := Open(t.TempDir(), "")
	must(t, l.Ready())
	var stat syscall.Stat_t
	must(t, syscall.Stat(l.File(), &stat))
	if stat.Size != 0 || stat.Blocks*512 < headroom {
		t.Errorf("size %d in %d blocks", stat.Size, stat.Blocks)
	}
}
