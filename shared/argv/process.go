package argv

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"time"
)

// settle bounds each wait for something that normally happens at once: the
// pipes closing after an exit, and an exit after KILL.
const settle = time.Second

// A process is a started program.
type process struct {
	cmd   *exec.Cmd
	group group
	ended chan struct{} // closed once the program has exited and its output is collected
}

// start calls stop if the program's input cannot be read.
func start(c Command, out *output, stop func(cause error)) (*process, error) {
	cmd, err := prepare(c)
	if err != nil {
		return nil, err
	}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stream{out, &out.stdout}, stream{out, &out.stderr}, settle
	var stdin io.WriteCloser
	if c.Stdin != nil { // not cmd.Stdin, since Wait would block for as long as a Read does
		if stdin, err = cmd.StdinPipe(); err != nil {
			return nil, err
		}
	}
	p := &process{cmd: cmd, ended: make(chan struct{})}
	if p.group, err = startGroup(cmd); err != nil {
		return nil, fmt.Errorf("%w; check that it is a program for this system and that its arguments are of a usable size", err)
	}
	if stdin != nil {
		go feed(stdin, c.Stdin, stop)
	}
	go func() {
		_ = cmd.Wait() // the outcome is in ProcessState
		close(p.ended)
	}()
	return p, nil
}

// feed copies the input. If reading fails, the pipe stays open until the program is
// stopped. Closing it would tell the program that its input was complete.
func feed(pipe io.WriteCloser, input io.Reader, stop func(cause error)) {
	buf := make([]byte, 32<<10)
	for {
		n, err := input.Read(buf)
		if _, writeErr := pipe.Write(buf[:n]); writeErr != nil || err == io.EOF {
			_ = pipe.Close() // a pipe holds no data to lose
			return
		}
		if err != nil {
			stop(fmt.Errorf("reading its input: %w", err))
			return
		}
	}
}

// wait returns once the program's group is gone. interrupted says that ctx ended first.
func (p *process) wait(ctx context.Context, grace time.Duration) (exitCode int, interrupted bool) {
	select {
	case <-p.ended:
	case <-ctx.Done():
		interrupted = true
	}
	p.group.end(grace)
	select {
	case <-p.ended:
		return p.cmd.ProcessState.ExitCode(), interrupted
	case <-time.After(2 * settle): // it has outlived KILL
		return -1, interrupted
	}
}
