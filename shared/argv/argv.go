// Package argv runs a program without a shell, bounded in time and output.
//
// The program has no terminal, and the prompts, editors, pagers and colours of
// git, gh and ssh are turned off, so it fails where it would wait for a person.
package argv

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"time"
)

// The values that a [Command]'s zero fields stand for.
const (
	defaultTimeout   = time.Minute
	defaultKillGrace = 2 * time.Second
	defaultMaxOutput = 64 << 10
)

// A Command describes one run of a program. Only Args is required.
type Command struct {
	// Args is the program and its arguments. A bare name is looked up in the
	// absolute folders of the PATH that the program gets. A relative path,
	// such as ./tool, starts at Dir.
	Args []string
	// Dir is the working directory; empty means this process's.
	Dir string
	// Env holds KEY=value settings that are added to this process's
	// environment. They also override the ones that turn prompts off.
	Env []string
	// Stdin is the program's input; nil means none. Run does not wait for a
	// Read that is still blocked when the program has ended.
	Stdin io.Reader
	// Timeout limits the run, by default to a minute. KillGrace is the time between TERM and KILL,
	// by default 2 s; a negative one means none. Windows has no TERM and kills at once.
	Timeout, KillGrace time.Duration
	// MaxOutput is the number of bytes kept in memory for both streams
	// together, by default 64 KiB; negative means none. The rest is discarded.
	MaxOutput int
}

// A Result is what a program printed and how it ended.
type Result struct {
	// Stdout and Stderr are the start of each stream, never cut inside a UTF-8
	// character.
	Stdout, Stderr []byte
	// ExitCode is -1 if the program did not start or was ended by a signal.
	ExitCode int
	// Truncated reports that the output exceeded MaxOutput.
	Truncated bool
}

// Run runs the program and waits for it. A non-zero exit is not an error.
//
// The error wraps [context.DeadlineExceeded] after a timeout,
// [context.Canceled] after cancellation, [os/exec.ErrNotFound] if the program
// is not on the PATH, and the reader's error if Stdin fails. The Result then
// holds the output so far. Errors name the program but never its arguments.
//
// However the run ends, whatever is left of the program's process group is
// ended too. A process that has left the group survives, but cannot hang Run.
func Run(ctx context.Context, c Command) (Result, error) {
	if len(c.Args) == 0 || c.Args[0] == "" {
		return Result{ExitCode: -1}, errors.New("no program to run: give its name as the first of Args")
	}
	timeout := cmp.Or(c.Timeout, defaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("timed out after %s: %w", timeout, context.DeadlineExceeded))
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if ctx.Err() != nil {
		return Result{ExitCode: -1}, stopped(ctx, c.Args[0])
	}

	// Linux sends the parent-death signal when the starting thread ends, so no
	// other goroutine may take this thread and end it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	out := &output{room: max(cmp.Or(c.MaxOutput, defaultMaxOutput), 0)}
	p, err := start(c, out, stop)
	if err != nil {
		return Result{ExitCode: -1}, fmt.Errorf("cannot start %s: %w", c.Args[0], err)
	}
	exitCode, interrupted := p.wait(ctx, cmp.Or(c.KillGrace, defaultKillGrace))
	result := out.result()
	if result.ExitCode = exitCode; interrupted {
		return result, stopped(ctx, c.Args[0])
	}
	return result, nil
}

// stopped returns the error for a run that ctx ended. It wraps both the context's error and its cause.
func stopped(ctx context.Context, program string) error {
	cause := context.Cause(ctx)
	if !errors.Is(cause, ctx.Err()) {
		cause = fmt.Errorf("%w: %w", ctx.Err(), cause)
	}
	return fmt.Errorf("%s was stopped: %w", program, cause)
}
