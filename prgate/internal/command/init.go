package command

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/dshplugins/dsh-plugins/prgate/internal/gate"
	"github.com/dshplugins/dsh-plugins/prgate/internal/git"
	"github.com/dshplugins/dsh-plugins/prgate/internal/learn"
	"github.com/dshplugins/dsh-plugins/prgate/internal/policy"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

type initReport struct {
	Path          string          `json:"path"`
	Allow         []string        `json:"allow"`
	Deny          []string        `json:"deny"`
	ExemptAuthors []string        `json:"exemptAuthors"`
	LearntFrom    int             `json:"learntFrom"` // commits
	Replayed      int             `json:"replayed"`
	Stopped       []learn.Stopped `json:"stopped"`
}

func initPolicy(ctx context.Context, c gate.Config, t *plugin.Terminal) error {
	repo := git.Repo{Root: toolcall.Root(t.Dir)}
	// The person's own rules are left out, because the file is for everyone and for CI.
	judge, err := policy.New(policy.Settings{File: c.PolicyFile})
	if err != nil {
		return err
	}
	builtIn := judge.Restore(repo.Root, policy.Saved{})
	path, err := builtIn.NewFile()
	if err != nil {
		return err
	}
	project := learn.Project{NeedsApproval: func(name string) bool { return builtIn.DecideName(name).Decision == plugin.Ask }}
	if name, inside := toolcall.Within(repo.Root, path); inside {
		project.PolicyFile = name
	}
	if project.Files, err = learn.Files(ctx, repo); err != nil {
		return err
	}
	if repo.Exists() {
		if project.History, err = repo.Log(ctx, learn.Depth); err != nil {
			return err
		}
	}
	draft := learn.Policy(project)
	text := draft.Text()
	drafted := judge.Restore(repo.Root, policy.Saved{Name: filepath.Base(path), Data: text})
	if err := drafted.Err(); err != nil {
		return fmt.Errorf("this project needs a policy written by hand, since the draft cannot be used: %w", err)
	}
	recent := project.History[:min(len(project.History), learn.Recent)]
	report := initReport{
		Path: path, Allow: []string{}, Deny: append([]string{}, draft.Deny...), ExemptAuthors: append([]string{}, draft.Authors...),
		LearntFrom: len(project.History), Replayed: len(recent),
	}
	for _, entry := range draft.Allow {
		report.Allow = append(report.Allow, entry.Pattern)
	}
	if report.Stopped, err = learn.Replay(ctx, repo, drafted, recent); err != nil {
		return err
	}
	if err := create(path, text); err != nil {
		return err
	}
	if t.JSON {
		return t.PrintJSON(report)
	}
	report.print(t)
	return nil
}

func create(path string, text []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path) // half a policy would apply at once
	}
	return err
}

func (r initReport) print(t *plugin.Terminal) {
	const mostReasons = 3
	list := func(texts []string) string { return plugin.Printable(strings.Join(texts, ", ")) }
	scope := "every path"
	if len(r.Allow) > 0 {
		scope = list(r.Allow)
	}
	t.Printf("Wrote %s, which applies at once.\nIt allows %s.\n", plugin.Printable(r.Path), scope)
	if len(r.Deny) > 0 {
		t.Printf("It denies %s.\n", list(r.Deny))
	}
	if len(r.ExemptAuthors) > 0 {
		t.Printf("In CI, the allow list does not bind %s.\n", list(r.ExemptAuthors))
	}
	if r.Replayed == 0 {
		t.Printf("There is no history to learn from, so it follows the folders alone. In a shallow clone, run git fetch --unshallow first.\n")
	} else {
		t.Printf("Commits learnt from: %d. Of the newest %d, it would have stopped %d.\n", r.LearntFrom, r.Replayed, len(r.Stopped))
	}
	for _, s := range r.Stopped {
		reasons := list(s.Reasons[:min(len(s.Reasons), mostReasons)])
		if more := len(s.Reasons) - mostReasons; more > 0 {
			reasons += fmt.Sprintf(", and %d more", more)
		}
		t.Printf("  %.10s %s\n    %s\n", s.Commit, plugin.Printable(fmt.Sprintf("%.72s", s.Subject)), reasons)
	}
	t.Printf("Read it, then commit it so that CI can use it.\n")
}
