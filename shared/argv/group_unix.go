//go:build unix

package argv

import (
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A group is a process group, known by its leader's id.
type group int

// startGroup starts cmd with setsid, which gives it a group of its own and
// leaves it no terminal to prompt on.
func startGroup(cmd *exec.Cmd) (group, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	endWithParent(cmd.SysProcAttr)
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	return group(cmd.Process.Pid), nil
}

// end watches the group, not its leader, whose children may outlive it.
func (g group) end(grace time.Duration) {
	if !g.signal(unix.SIGTERM) {
		return
	}
	g.signal(unix.SIGCONT) // a stopped process cannot act on TERM
	for deadline := time.Now().Add(grace); time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
		if !g.signal(0) {
			return
		}
	}
	g.signal(unix.SIGKILL)
}

// signal reports whether any member was there to receive it.
func (g group) signal(s unix.Signal) bool { return unix.Kill(-int(g), s) == nil }
