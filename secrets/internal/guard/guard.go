// Package guard gives the verdict on a call: the judge's, on the files and names
// that it uses, and its own, on the values that it would send or destroy.
package guard

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"strings"

	"github.com/dshplugins/dsh-plugins/secrets/internal/judge"
	"github.com/dshplugins/dsh-plugins/secrets/internal/redact"
	"github.com/dshplugins/dsh-plugins/secrets/internal/vault"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
	"github.com/dshplugins/dsh-plugins/shared/toolcall/shell"
)

// guard is the state of the vault at one moment.
type guard struct {
	judge judge.Judge
	view  *vault.View
}

func current(v *vault.Vault, dir string) (guard, error) {
	view, err := v.Glance(dir)
	if err != nil {
		return guard{}, err
	}
	j := judge.Judge{
		Project: dir, Registry: v.DataDir(), Agent: v.Agent(), Env: maps.Clone(v.Agent().Vars), TrustedHosts: v.TrustedHosts(),
		Files:     forJudge(view.Files...),
		Variables: view.Environment.Names(),
		At: func(path string) (judge.File, bool) {
			if f, ok := view.At(path); ok {
				return forJudge(f)[0], true
			}
			return judge.File{}, false
		},
		Under: func(folder string) ([]judge.File, bool) {
			files, complete := view.Under(folder)
			return forJudge(files...), complete
		},
	}
	for _, path := range j.Agent.Credentials {
		j.Files = append(j.Files, judge.File{Path: path, Foreign: true})
	}
	if user, err := os.UserHomeDir(); err == nil {
		j.Env["HOME"] = user
	}
	g := guard{j, view}
	g.judge.ValueIn = func(path string) string {
		name, _ := g.secretInFile(path) // what cannot be read cannot be sent
		return name
	}
	return g, nil
}

// forJudge leaves out what is not protected. A file's names count only in its own project, and only if they can be variables.
func forJudge(files ...vault.File) (protected []judge.File) {
	for _, f := range files {
		if !f.Protected() {
			continue
		}
		file := judge.File{Path: f.Path, Mixed: !f.Guarded, Unread: f.Opaque(), Foreign: f.Foreign}
		if !f.Foreign && (f.Editable || f.Format == "envrc") {
			file.Names = f.Names()
		}
		protected = append(protected, file)
		if end := f.Real(); end != "" && end != f.Path { // the judge resolves no link of its own accord
			file.Path, file.Names = end, nil
			protected = append(protected, file)
		}
	}
	return protected
}

// Shell judges a bash command line that starts in dir.
func Shell(v *vault.Vault, command, dir string) (judge.Verdict, error) {
	g, err := current(v, dir)
	if err != nil {
		return judge.Verdict{}, err
	}
	return g.keepValues(g.judge.Shell(command, dir), shellWrites(command, dir))
}

// Call judges a tool call or a plan. It also returns what it found to be protected.
func Call(v *vault.Vault, call plugin.Call) (judge.Verdict, *vault.View, error) {
	g, err := current(v, call.Workspace)
	if err != nil {
		return judge.Verdict{}, nil, err
	}
	verdict, err := g.call(call)
	return verdict, g.view, err
}

func (g guard) call(call plugin.Call) (judge.Verdict, error) {
	if call.Plan != nil {
		return g.plan(call.Dir, call.Plan)
	}
	action, err := call.Action()
	if err != nil {
		return deny("The call could not be checked for secrets: %v.", err), nil
	}
	var writes []write
	if script := action.Script; script != nil {
		writes = shellWrites(script.Text, script.Dir)
	}
	for _, change := range action.Changes {
		if path, err := toolcall.Locate(call.Dir, cmp.Or(change.From, change.Path)); err == nil {
			writes = append(writes, write{path.Real, change.Text})
		}
	}
	verdict := g.judge.Call(call.Tool, action, call.Dir)
	if action.Sends != "" {
		verdict = g.send(verdict, action.Sends)
	}
	return g.keepValues(verdict, writes)
}

func deny(format string, args ...any) judge.Verdict {
	return judge.Verdict{Decision: plugin.Deny, Reason: fmt.Sprintf(format, args...)}
}

// A write replaces some or all of a file with text.
type write struct{ path, text string }

// shellWrites returns the files that a command with a placeholder in it overwrites.
func shellWrites(command, dir string) (writes []write) {
	if !strings.Contains(command, redact.PlaceholderPrefix) {
		return nil
	}
	commands, _ := shell.Parse(command, shell.Options{Dir: dir}) // the judge deals with a bad one
	for _, c := range commands {
		for _, r := range c.Redirects {
			if path, ok := r.Path(); ok && r.Write && !r.Append {
				writes = append(writes, write{path, command})
			}
		}
		if args := shell.Getopt(c.Args, ""); c.Name == "tee" && !args.Has("-a", "--append") {
			for _, operand := range args.Operands {
				if path, ok := c.Path(operand); ok {
					writes = append(writes, write{path, command})
				}
			}
		}
	}
	return writes
}

// keepValues denies what verdict lets through, if it would save a placeholder over a real value.
func (g guard) keepValues(verdict judge.Verdict, writes []write) (judge.Verdict, error) {
	if verdict.Decision == plugin.Deny {
		return verdict, nil
	}
	for _, w := range writes {
		if name, err := g.view.Overwrites(w.path, w.text); err != nil || name != "" {
			return deny("%s holds the real value of %s, which you see as %s. Writing that text would destroy the value. "+
				"Use edit on the parts around it, or make the file read the variable from the environment.", w.path, name, redact.Placeholder(name)), err
		}
	}
	return verdict, nil
}

func (g guard) plan(dir string, plan *plugin.Effects) (judge.Verdict, error) {
	verdict := g.judge.Plan(dir, plan.Reads, plan.Writes)
	if verdict.Decision == plugin.Deny {
		return verdict, nil
	}
	for _, path := range plan.Reads {
		if name, err := g.secretInFile(path); err != nil || name != "" {
			return deny("%s holds the value of %s, so it cannot be sent. Take the value out first.", path, name), err
		}
	}
	return g.send(verdict, plan.Text), nil
}

// send denies what verdict lets through, if the text that leaves the machine holds a value.
func (g guard) send(verdict judge.Verdict, text string) judge.Verdict {
	if name := g.secretIn(text); name != "" {
		return deny("The text holds the value of %s, so it cannot be sent. Take the value out first.", name)
	}
	return verdict
}

// secretIn names a value in text.
func (g guard) secretIn(text string) string {
	if spans := g.view.Spans(text); len(spans) > 0 {
		return spans[0].Name
	}
	return ""
}

func (g guard) secretInFile(path string) (string, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", nil //nolint:nilerr // the tool cannot read it either
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	const overlap = 1024 // far more than the shortest fragment that counts
	buffer, kept := make([]byte, 256<<10), 0
	for {
		n, err := io.ReadFull(file, buffer[kept:])
		if name := g.secretIn(string(buffer[:kept+n])); name != "" || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return name, nil
		} else if err != nil {
			return "", err
		}
		kept = copy(buffer, buffer[len(buffer)-overlap:])
	}
}
