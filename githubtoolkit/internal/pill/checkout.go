package pill

import (
	"context"
	"strconv"
	"strings"

	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/program"
)

// A checkout is a working tree at the moment of a request.
type checkout struct {
	run      program.Runner
	root     string
	head     string // the branch, or the short commit
	detached bool
}

func open(ctx context.Context, run program.Runner, dir string) (checkout, error) {
	root, err := run.Inspect(ctx, dir, "rev-parse", "--show-toplevel")
	if err != nil {
		return checkout{}, err
	}
	c := checkout{run: run, root: root}
	ref, err := c.inspect(ctx, "symbolic-ref", "--quiet", "HEAD")
	c.head = strings.TrimPrefix(ref, "refs/heads/")
	if c.detached = program.ExitCode(err) == 1; c.detached {
		c.head, err = c.inspect(ctx, "rev-parse", "--short", "HEAD")
	}
	return c, err
}

func (c checkout) inspect(ctx context.Context, args ...string) (string, error) {
	return c.run.Inspect(ctx, c.root, args...)
}

type localBranch struct {
	Name     string `json:"name"`
	Upstream string `json:"upstream"`
	Ahead    int    `json:"ahead"`
	Behind   int    `json:"behind"`
	Gone     bool   `json:"gone"` // its upstream was deleted

	worktree string
}

// branches lists the local branches, by their newest commit.
func (c checkout) branches(ctx context.Context) ([]localBranch, error) {
	listed, err := c.inspect(ctx, "for-each-ref", "--sort=-committerdate",
		"--format=%(refname:lstrip=2)%00%(upstream:short)%00%(upstream:track,nobracket)%00%(worktreepath)%00", "refs/heads/")
	list := []localBranch{}
	for fields := strings.Split(listed, "\x00"); len(fields) > 4; fields = fields[4:] {
		b := localBranch{Name: strings.TrimPrefix(fields[0], "\n"), Upstream: fields[1], Gone: fields[2] == "gone", worktree: fields[3]}
		for part := range strings.SplitSeq(fields[2], ", ") {
			switch side, count, _ := strings.Cut(part, " "); side {
			case "ahead":
				b.Ahead, _ = strconv.Atoi(count)
			case "behind":
				b.Behind, _ = strconv.Atoi(count)
			}
		}
		list = append(list, b)
	}
	return list, err
}

// statusArgs leave out untracked files and submodules, which a switch does not touch.
func statusArgs() []string {
	return []string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=no", "--ignore-submodules=all"}
}

func changedFiles(status string) (files []string) {
	for entry := range strings.SplitSeq(status, "\x00") {
		if len(entry) > len("XY ") {
			files = append(files, entry[len("XY "):])
		}
	}
	return files
}
