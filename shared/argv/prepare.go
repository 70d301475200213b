package argv

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// prepare resolves the directory, environment and program.
func prepare(c Command) (*exec.Cmd, error) {
	// Checked here because the system reports a missing folder as a missing program.
	if c.Dir != "" {
		if info, err := os.Stat(c.Dir); err != nil {
			return nil, fmt.Errorf("working directory: %w; choose a folder that exists", err)
		} else if !info.IsDir() {
			return nil, fmt.Errorf("working directory %s is not a folder; choose one that is", c.Dir)
		}
	}
	for i, setting := range c.Env {
		if strings.Index(setting, "=") < 1 {
			return nil, fmt.Errorf("entry %d of Env has no name; write it as KEY=value", i)
		}
	}
	cmd := &exec.Cmd{Args: c.Args, Dir: c.Dir}
	cmd.Env = append(unattended(cmd.Environ()), c.Env...)

	var err error
	if cmd.Path, err = find(c.Args[0], c.Dir, getenv(cmd.Env, "PATH")); err != nil {
		return nil, err
	}
	if ext := strings.ToLower(filepath.Ext(cmd.Path)); runtime.GOOS == "windows" && (ext == ".bat" || ext == ".cmd") {
		return nil, errors.New("it is a batch file, whose arguments a shell would read; name the .exe that it runs")
	}
	return cmd, nil
}

// unattended returns env without anything that waits for a person or forces
// colour. Of two settings for one key, the later counts.
func unattended(env []string) []string {
	cleared := []string{"CLICOLOR_FORCE", "FORCE_COLOR", "GH_FORCE_TTY", "GPG_TTY", "SSH_ASKPASS"}
	env = slices.DeleteFunc(env, func(setting string) bool {
		return slices.ContainsFunc(cleared, func(key string) bool { return sets(setting, key) })
	})
	return append(env,
		"GIT_TERMINAL_PROMPT=0", "GH_PROMPT_DISABLED=1", "GCM_INTERACTIVE=never", "SSH_ASKPASS_REQUIRE=never",
		"GIT_ASKPASS=", // empty, unlike unset, overrides core.askPass too
		"EDITOR=false", "VISUAL=false", "GIT_EDITOR=false", "GIT_SEQUENCE_EDITOR=false", "GH_EDITOR=false",
		"PAGER=cat", "GIT_PAGER=cat", "GH_PAGER=cat", "NO_COLOR=1",
	)
}

func getenv(env []string, key string) string {
	for _, setting := range slices.Backward(env) {
		if sets(setting, key) {
			return setting[len(key)+1:]
		}
	}
	return ""
}

func sets(setting, key string) bool {
	name, _, ok := strings.Cut(setting, "=")
	return ok && (name == key || runtime.GOOS == "windows" && strings.EqualFold(name, key))
}

// find returns the program's absolute path. Relative and empty PATH entries are
// passed over: they would let the working directory supply the program.
func find(name, dir, path string) (string, error) {
	if filepath.Base(name) != name {
		if !filepath.IsAbs(name) {
			name = filepath.Join(dir, name)
		}
		file, err := filepath.Abs(name)
		if err == nil {
			file, err = exec.LookPath(file)
		}
		if err != nil {
			return "", fmt.Errorf("%w; check that the file exists and is executable", err)
		}
		return file, nil
	}
	for _, folder := range filepath.SplitList(path) {
		if !filepath.IsAbs(folder) {
			continue
		}
		if file, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
			return file, nil
		}
	}
	return "", fmt.Errorf("%w; install it, add its folder to PATH, or give its full path", exec.ErrNotFound)
}
