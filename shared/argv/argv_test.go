//go:build unix

package argv_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/dshplugins/dsh-plugins/shared/argv"
)

func sh(script string) []string { return []string{"sh", "-c", script} }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run(t testing.TB, c argv.Command) argv.Result {
	t.Helper()
	r, err := argv.Run(t.Context(), c)
	must(t, err)
	return r
}

func TestResults(t *testing.T) {
	t.Setenv("INHERITED", "a")
	t.Setenv("CLICOLOR_FORCE", "1")
	t.Setenv("GH_FORCE_TTY", "1")
	t.Setenv("GIT_EDITOR", "vi")
	dir := t.TempDir()
	stalled, w := io.Pipe()
	defer func() { must(t, w.Close()) }()
	for name, tt := range map[string]struct {
		c              argv.Command
		stdout, stderr string
		code           int
	}{
		"no shell":      {c: argv.Command{Args: []string{"printf", "%s|", "$HOME; *", ""}}, stdout: "$HOME; *||"},
		"failure":       {c: argv.Command{Args: sh("printf a; printf b >&2; exit 3")}, stdout: "a", stderr: "b", code: 3},
		"signal":        {c: argv.Command{Args: sh("kill -KILL $$")}, code: -1},
		"input":         {c: argv.Command{Args: []string{"cat"}, Stdin: strings.NewReader("in")}, stdout: "in"},
		"no input":      {c: argv.Command{Args: []string{"cat"}}},
		"unread input":  {c: argv.Command{Args: []string{"true"}, Stdin: bytes.NewReader(make([]byte, 1<<20))}},
		"stalled input": {c: argv.Command{Args: []string{"true"}, Stdin: stalled}},
		"directory":     {c: argv.Command{Args: sh("pwd"), Dir: dir}, stdout: dir + "\n"},
		"environment":   {c: argv.Command{Args: sh("echo $INHERITED $NEW $PAGER"), Env: []string{"NEW=b", "PAGER=c"}}, stdout: "a b c\n"},
		"unattended":    {c: argv.Command{Args: sh("echo $CLICOLOR_FORCE $GH_FORCE_TTY $GIT_EDITOR")}, stdout: "false\n"},
	} {
		t.Run(name, func(t *testing.T) {
			r := run(t, tt.c)
			if string(r.Stdout) != tt.stdout || string(r.Stderr) != tt.stderr || r.ExitCode != tt.code || r.Truncated {
				t.Errorf("got %+v, stdout %q, stderr %q", r, r.Stdout, r.Stderr)
			}
		})
	}
}

func TestGitCannotAskForAPassword(t *testing.T) {
	home := t.TempDir()
	t.Setenv("GIT_ASKPASS", "echo")
	t.Setenv("SSH_ASKPASS", "echo")
	r := run(t, argv.Command{
		Args:  []string{"git", "-c", "core.askPass=echo", "credential", "fill"},
		Dir:   home,
		Env:   []string{"HOME=" + home, "XDG_CONFIG_HOME=" + home, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_COUNT=0", "LC_ALL=C"},
		Stdin: strings.NewReader("protocol=https\nhost=example.invalid\n\n"),
	})
	if r.ExitCode == 0 || !bytes.Contains(r.Stderr, []byte("prompts disabled")) {
		t.Errorf("exit %d, stderr %q", r.ExitCode, r.Stderr)
	}
}

func TestLookup(t *testing.T) {
	bin, project := t.TempDir(), t.TempDir()
	must(t, os.WriteFile(filepath.Join(bin, "tool"), []byte("#!/bin/sh\nprintf installed"), 0o755))
	must(t, os.WriteFile(filepath.Join(project, "tool"), []byte("#!/bin/sh\nprintf local"), 0o755))
	t.Chdir(project)
	for name, want := range map[string]string{"tool": "installed", "./tool": "local"} {
		r := run(t, argv.Command{Args: []string{name}, Dir: project, Env: []string{"PATH=.::" + bin}})
		if string(r.Stdout) != want {
			t.Errorf("%s ran the %s program, want the %s one", name, r.Stdout, want)
		}
	}
	if _, err := argv.Run(t.Context(), argv.Command{Args: []string{"tool"}, Env: []string{"PATH=."}}); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("with only . on PATH: %v", err)
	}
}

func TestCannotStart(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "text"), []byte("echo hi"), 0o755))
	for want, c := range map[string]argv.Command{
		"no program":              {},
		"install it":              {Args: []string{"no-such-program", "s3cret"}},
		"exists and is":           {Args: []string{"./absent"}, Dir: dir},
		"program for this system": {Args: []string{"./text", "s3cret"}, Dir: dir, Stdin: strings.NewReader("x")},
		"folder that exists":      {Args: []string{"true"}, Dir: filepath.Join(dir, "absent")},
		"not a folder":            {Args: []string{"true"}, Dir: filepath.Join(dir, "text")},
		"KEY=value":               {Args: []string{"true"}, Env: []string{"s3cret"}},
	} {
		r, err := argv.Run(t.Context(), c)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") || r.ExitCode != -1 {
			t.Errorf("want %q, got exit %d and %v", want, r.ExitCode, err)
		}
	}
}

func TestCancelledBeforeStart(t *testing.T) {
	dir, cause := t.TempDir(), errors.New("turn ended")
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(cause)
	_, err := argv.Run(ctx, argv.Command{Args: []string{"touch", "ran"}, Dir: dir})
	if files, _ := os.ReadDir(dir); len(files) > 0 || !errors.Is(err, context.Canceled) || !errors.Is(err, cause) {
		t.Errorf("files %v, error %v", files, err)
	}
}

func TestFailedInputIsNotEndOfInput(t *testing.T) {
	broken := errors.New("broken")
	r, err := argv.Run(t.Context(), argv.Command{Args: []string{"wc"}, Stdin: io.MultiReader(strings.NewReader("half"), iotest.ErrReader(broken))})
	if !errors.Is(err, broken) || len(r.Stdout) > 0 {
		t.Errorf("stdout %q, error %v", r.Stdout, err)
	}
}

func TestOneBudgetForBothStreams(t *testing.T) {
	r := run(t, argv.Command{Args: sh("head -c 60000 /dev/zero; head -c 60000 /dev/zero >&2")})
	if kept := len(r.Stdout) + len(r.Stderr); !r.Truncated || kept != 64<<10 || r.ExitCode != 0 {
		t.Errorf("kept %d, truncated %v, exit %d", kept, r.Truncated, r.ExitCode)
	}
}

func TestFloodIsBoundedInMemory(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run(t, argv.Command{Args: []string{"head", "-c", strconv.Itoa(64 << 20), "/dev/zero"}, MaxOutput: 10})
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 2<<20 {
		t.Errorf("allocated %d bytes", used)
	}
}

func BenchmarkRun(b *testing.B) {
	for b.Loop() {
		run(b, argv.Command{Args: []string{"true"}})
	}
}
