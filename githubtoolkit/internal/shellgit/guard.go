// Package shellgit is the guard of blockShellGit: it denies git commit, push and
// merge in the shell, and nothing else.
package shellgit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/program"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/toolcall/shell"
)

// maxScripts limits the aliases and inner scripts that are followed for one call.
const maxScripts = 200

// Guard returns the guard, or nil while blockShellGit is off, so that shell calls then cost nothing.
func Guard(run program.Runner) *plugin.Guard {
	if !run.Config.BlockShellGit {
		return nil
	}
	return &plugin.Guard{Tools: []string{"bash", "pwsh", "terminal_send"}, Before: func(ctx context.Context, call plugin.Call) (plugin.Verdict, error) {
		script, err := shell.FromCall(call.Tool, call.Args, call.Dir)
		if err != nil {
			return plugin.Verdict{Decision: plugin.Deny, Reason: fmt.Sprintf("blockShellGit cannot read this call: %v", err)}, nil
		}
		s := search{run: run, start: call.Dir}
		if script != nil {
			s.script(ctx, *script)
		}
		return s.verdict(), nil
	}}
}

// A search looks through one call.
type search struct {
	run     program.Runner
	start   string
	scripts int
	aliases map[[2]string]string // by folder and name

	found  string // the first blocked subcommand
	unsure bool
}

func (s *search) verdict() plugin.Verdict {
	switch {
	case s.found != "":
		return plugin.Verdict{Decision: plugin.Deny, Reason: "git " + s.found + " is denied in the shell by blockShellGit, which only the person can change, " +
			"so no part of this command ran. Do not look for another way: leave the changes in place and ask the person to " + s.found + "."}
	case s.unsure:
		return plugin.Verdict{
			Decision: plugin.Ask, Reason: "Run this command? blockShellGit cannot tell whether it commits, pushes or merges.",
			Advice: "Spell out git and its subcommand, in a shorter command.",
		}
	}
	return plugin.Verdict{Decision: plugin.Allow}
}

func (s *search) script(ctx context.Context, script shell.Script) {
	if s.scripts++; s.scripts > maxScripts {
		s.unsure = true
		return
	}
	if script.Dialect == shell.PowerShell {
		script.Text = asBash(script.Text)
	}
	// After a syntax error, the commands are those that bash would still run.
	commands, err := shell.Parse(script.Text, shell.Options{Dir: script.Dir})
	s.unsure = s.unsure || errors.Is(err, shell.ErrLimit) && strings.Contains(strings.ToLower(script.Text), "git")
	for _, c := range commands {
		if s.found == "" {
			s.command(ctx, c)
		}
	}
}

func (s *search) command(ctx context.Context, c *shell.Command) {
	if git, ok := c.Git(); ok {
		s.git(ctx, git)
	} else if inline, ok := c.Inline(); ok {
		for _, text := range spawned(inline) {
			s.script(ctx, shell.Script{Text: text, Dir: c.Dir})
		}
	} else if text := windowsInner(c); text != "" {
		s.script(ctx, shell.Script{Text: text, Dialect: shell.PowerShell, Dir: c.Dir})
	} else if c.Name == shell.Hole && len(c.Args) > 0 && acts(c.Args[0].Text, c.Args[1:]) {
		s.unsure = true
	}
}

func (s *search) git(ctx context.Context, git shell.Git) {
	switch name := git.Subcommand; {
	case name == "" || git.Globals.Has("-h", "--help", "-v", "--version"):
	case strings.Contains(name, shell.Hole):
		s.unsure = true
	case acts(name, git.Args):
		s.found = name
	case !everyday(name):
		if alias := s.alias(ctx, cmp.Or(git.Dir, s.start), name); alias != "" {
			text, isShell := strings.CutPrefix(alias, "!")
			if !isShell {
				text = "git " + text
			}
			for _, arg := range git.Args {
				text += " " + quote(arg.Text)
			}
			s.script(ctx, shell.Script{Text: text, Dir: git.Dir})
		}
	}
}

// alias reads git's config files.
func (s *search) alias(ctx context.Context, dir, name string) string {
	key := [2]string{dir, name}
	if _, known := s.aliases[key]; !known {
		if len(s.aliases) == maxScripts {
			s.unsure = true
			return ""
		}
		if s.aliases == nil {
			s.aliases = map[[2]string]string{}
		}
		s.aliases[key], _ = s.run.Inspect(ctx, dir, "config", "--get", "alias."+name) // it fails if there is none
	}
	return s.aliases[key]
}

// everyday saves a look at the config: no alias can hide a command of git's own.
func everyday(name string) bool {
	return slices.Contains(strings.Fields("add blame branch checkout clone commit config diff fetch grep log ls-files merge merge-base "+
		"pull push rebase remote reset restore rev-parse show stash status switch tag"), name)
}

// acts reports whether git would commit, push or merge, which help, a dry run and
// giving up a merge do not.
func acts(subcommand string, args []shell.Word) bool {
	var valued, idle string
	switch subcommand {
	case "commit":
		valued = "-m --message -F --file -c --reedit-message -C --reuse-message -t --template --author --date --cleanup --fixup --squash --trailer --pathspec-from-file -S? -u?"
		idle = "--dry-run"
	case "push":
		valued, idle = "-o --push-option --repo --receive-pack --exec --recurse-submodules", "--dry-run -n"
	case "merge":
		valued, idle = "-m --message -F --file -s --strategy -X --strategy-option --into-name --cleanup -S?", "--abort --quit"
	default:
		return false
	}
	given := shell.Getopt(args, valued)
	return !given.Has(strings.Fields("-h --help "+idle)...) || slices.ContainsFunc(given.Flags, func(f shell.Flag) bool {
		undone, negated := strings.CutPrefix(f.Name, "--no-")
		return negated && strings.Contains(idle, "--"+undone) // git takes any prefix of a flag
	})
}

// spawned returns the command lines that an inline program hands to a call that starts one.
func spawned(inline shell.Inline) (lines []string) {
	starters := strings.Fields("exec execSync execFile execFileSync spawn spawnSync system popen Popen run call check_call check_output getoutput shell_exec passthru")
	var last *shell.Call
	for _, literal := range shell.Scan(inline.Language, inline.Source.Text).Literals {
		switch {
		case literal.Call == nil || !slices.Contains(starters, literal.Call.Name):
		case literal.Call == last:
			lines[len(lines)-1] += " " + quote(literal.Text)
		default:
			last, lines = literal.Call, append(lines, literal.Text)
		}
	}
	return lines
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
