package harness

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// process is a running DSH. Its output goes to files, since a pipe would make
// its end wait for every child that inherited the pipe.
type process struct {
	cmd    *exec.Cmd
	logs   string
	exited chan struct{}
}

func start(t T, cmd *exec.Cmd) *process {
	t.Helper()
	p := &process{cmd: cmd, logs: Scratch(t), exited: make(chan struct{})}
	stdout, err := os.Create(filepath.Join(p.logs, "stdout"))
	check(t, err)
	stderr, err := os.Create(filepath.Join(p.logs, "stderr"))
	check(t, err)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	check(t, errors.Join(cmd.Start(), stdout.Close(), stderr.Close()))
	go func() {
		_ = cmd.Wait() // the outcome is read from ProcessState
		close(p.exited)
	}()
	t.Cleanup(func() { _ = p.end(syscall.SIGTERM) || p.end(os.Kill) })
	return p
}

// end signals the process, unless it is gone, and reports whether it then exited.
func (p *process) end(signal os.Signal) bool {
	_ = p.cmd.Process.Signal(signal)
	select {
	case <-p.exited:
		return true
	case <-time.After(patience):
		return false
	}
}

func (p *process) output(stream string) string {
	data, err := os.ReadFile(filepath.Join(p.logs, stream))
	if err != nil {
		return err.Error()
	}
	return string(data)
}

// String is for failure messages.
func (p *process) String() string {
	return fmt.Sprintf("Its stdout:\n%s\nIts stderr:\n%s", p.output("stdout"), p.output("stderr"))
}

// Stderr returns what the newest DSH process has written there.
func (d *DSH) Stderr() string { return d.process.output("stderr") }

// Wait blocks until the newest DSH process exits, and fails if it crashed.
func (d *DSH) Wait() {
	<-d.process.exited
	const interrupted = 130
	if code := d.process.cmd.ProcessState.ExitCode(); code != 0 && code != interrupted {
		d.t.Fatalf("DSH ended: %s\n%s", d.process.cmd.ProcessState, d.process)
	}
}

// Stop ends the newest DSH process in good order. [DSH.Start] runs a new one.
func (d *DSH) Stop() { d.end(syscall.SIGTERM) }

// Kill ends the newest DSH process with SIGKILL, and leaves its children alone.
func (d *DSH) Kill() { d.end(os.Kill) }

func (d *DSH) end(signal os.Signal) {
	d.t.Helper()
	d.web = nil
	if !d.process.end(signal) {
		d.t.Fatalf("DSH did not exit on %v\n%s", signal, d.process)
	}
}

// Processes returns the ids of the running processes of a plugin installed in this home.
func (d *DSH) Processes(plugin string) []int {
	d.t.Helper()
	binary := d.Binary(plugin)
	var ids []int
	for line := range strings.Lines(Output(d.t, exec.Command("ps", "-A", "-ww", "-o", "pid=", "-o", "args="))) {
		pid, args, _ := strings.Cut(strings.TrimSpace(line), " ")
		if strings.HasPrefix(strings.TrimSpace(args), binary+" ") {
			id, err := strconv.Atoi(pid)
			check(d.t, err)
			ids = append(ids, id)
		}
	}
	return ids
}

// KillPlugin sends SIGKILL to a plugin's one process, and waits until DSH has collected it.
func (d *DSH) KillPlugin(plugin string) {
	d.t.Helper()
	ids := d.Processes(plugin)
	if len(ids) != 1 {
		d.t.Fatalf("want one %s process, got %v", plugin, ids)
	}
	victim, err := os.FindProcess(ids[0])
	check(d.t, err)
	check(d.t, victim.Kill())
	Eventually(d.t, plugin+" to end", func() bool { return victim.Signal(syscall.Signal(0)) != nil })
}

// await waits for a program to print its address, which is the pattern's group.
func (p *process) await(t T, stream string, pattern *regexp.Regexp) string {
	t.Helper()
	var found []string
	Eventually(t, p.cmd.Path+" to print its address", func() bool {
		select {
		case <-p.exited:
			t.Fatalf("%s did not start\n%s", p.cmd.Path, p)
		default:
		}
		found = pattern.FindStringSubmatch(p.output(stream))
		return found != nil
	})
	return found[1]
}
