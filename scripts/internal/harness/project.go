package harness

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

// Files maps slash-separated paths to contents.
type Files map[string]string

// A Project is a scratch git repository.
type Project struct {
	Dir string
	t   T
}

// NewProject returns a repository with files as its one commit.
func NewProject(t T, files Files) *Project {
	t.Helper()
	p := &Project{Dir: filepath.Join(Scratch(t), "project"), t: t}
	check(t, os.Mkdir(p.Dir, 0o755))
	for name, content := range files {
		p.Write(name, content)
	}
	p.Git("init", "--initial-branch=main")
	p.Git("add", "--all")
	p.Git("commit", "--allow-empty", "--message=Start")
	return p
}

// Path returns the absolute path of name.
func (p *Project) Path(name string) string { return filepath.Join(p.Dir, filepath.FromSlash(name)) }

// Write saves a file as the person would, unseen by DSH.
func (p *Project) Write(name, content string) {
	p.t.Helper()
	writeFile(p.t, p.Path(name), []byte(content))
}

// Read returns a file's content, and whether it exists.
func (p *Project) Read(name string) (string, bool) {
	p.t.Helper()
	data, err := os.ReadFile(p.Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return "", false
	}
	check(p.t, err)
	return string(data), true
}

// Git runs git in the project, without the person's git config, and returns its output.
func (p *Project) Git(args ...string) string {
	p.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Sample", "-c", "user.email=sample@example.com"}, args...)...)
	cmd.Dir = p.Dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Dir(p.Dir), "GIT_CONFIG_NOSYSTEM=1"}
	return Output(p.t, cmd)
}

func writeFile(t T, path string, data []byte) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, data, 0o644))
}
