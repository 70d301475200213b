// Package shellguard judges the model's shell commands. A write by gh passes the gate
// of the toolkit's own actions, and blockShellGit denies git commit, push and merge.
package shellguard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/cli/go-gh/v2/pkg/config"

	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/action"
	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/ghcommand"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
	"github.com/dshplugins/dsh-plugins/shared/toolcall/shell"
)

// maxScripts limits the aliases and inner scripts that are followed for one call.
const maxScripts = 200

var (
	ghWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\bgh\b`) })
	// aliasSource matches a command that may change gh's aliases, or where they are read from.
	aliasSource = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\balias\b|config\.yml|GH_CONFIG_DIR|XDG_CONFIG_HOME|\b(HOME|APPDATA) *=`)
	})
)

// Words returns the words of the commands that are refused while the guard cannot be reached.
func Words() []string { return []string{"gh"} }

// Guard returns the guard. Unless blockShellGit is on, it never sees a command without the word gh.
func Guard(kit *action.Kit) *plugin.Guard {
	guard := &plugin.Guard{Kinds: toolcall.RunningScript, Before: func(ctx context.Context, call plugin.Call) (plugin.Verdict, error) {
		does, err := call.Action()
		script := does.Script
		if err != nil {
			return plugin.Verdict{Decision: plugin.Deny, Reason: fmt.Sprintf("github-toolkit cannot read this call: %v", err)}, nil
		} else if script == nil {
			return plugin.Verdict{Decision: plugin.Allow}, nil
		}
		s := search{kit: kit, start: call.Dir, mentionsGh: ghWord().MatchString(script.Text), mayChangeAliases: aliasSource().MatchString(script.Text)}
		s.texts.script = *script
		s.script(ctx, *script)
		verdict := s.verdict()
		verdict.Passages = action.Text("Command", script.Text)
		if verdict.Decision == plugin.Ask && len(s.texts.sources) > 0 {
			s.texts.show(&verdict, newReader(call.Caller))
		}
		if len(s.effects) > 0 {
			verdict.Memo, verdict.NoWait = true, true // so that After runs
		}
		return verdict, nil
	}}
	guard.After = func(context.Context, plugin.Outcome) (string, error) {
		kit.Acts.Add(1)
		return "", nil
	}
	if !kit.Config.BlockShellGit {
		guard.Words = Words()
	}
	return guard
}

// A search looks through one shell call for the commands that this guard judges.
type search struct {
	kit     *action.Kit
	start   string
	scripts int

	aliases map[[2]string]string // git's, by folder and name
	found   string               // the first blocked subcommand of git
	unsure  bool                 // whether git commits, pushes or merges

	mentionsGh, mayChangeAliases bool
	ghConfig                     *config.Config
	effects                      []ghcommand.Effect // all but the harmless
	texts                        texts
}

func (s *search) verdict() plugin.Verdict {
	if s.found != "" {
		return plugin.Verdict{Decision: plugin.Deny, Reason: "git " + s.found + " is denied in the shell by blockShellGit, which only the person can change, " +
			"so no part of this command ran. Do not look for another way: leave the changes in place and ask the person to " + s.found + "."}
	}
	verdict := s.ghVerdict()
	if s.unsure && s.kit.Config.BlockShellGit && verdict.Decision != plugin.Deny {
		verdict.Decision = plugin.Ask
		verdict.Reason = cmp.Or(verdict.Reason, "Run this command?") + " blockShellGit cannot tell whether it commits, pushes or merges."
		verdict.Advice = strings.TrimSpace(verdict.Advice + " Spell out git and its subcommand, in a shorter command.")
	}
	return verdict
}

func (s *search) script(ctx context.Context, script toolcall.Script) {
	if s.scripts++; s.scripts > maxScripts {
		s.giveUp(script)
		return
	}
	text := script.Text
	if script.Dialect == toolcall.PowerShell {
		text = asBash(text)
	}
	// After a syntax error, the commands are those that bash would still run.
	commands, err := shell.Parse(text, shell.Options{Dir: script.Dir})
	if errors.Is(err, shell.ErrLimit) {
		s.giveUp(script)
	} else if err != nil {
		// A script that bash cannot parse may be valid in another shell, or a terminal may get
		// the rest of it later. So it is also read as plain words.
		words, _ := shell.Parse(asBash(script.Text), shell.Options{Dir: script.Dir}) // what could be followed is enough
		for _, c := range words {
			if c.Name == "gh" {
				s.gh(ctx, c)
			}
		}
	}
	for _, c := range commands {
		if s.found == "" {
			s.command(ctx, c)
			s.texts.ran(c)
		}
	}
}

// giveUp notes a script that is too long or too deep to follow.
func (s *search) giveUp(script toolcall.Script) {
	s.unsure = s.unsure || s.scripts > maxScripts || strings.Contains(strings.ToLower(script.Text), "git")
	if s.mentionsGh {
		s.note(ghcommand.Effect{Command: "gh", Action: ghcommand.Token, Unsure: true})
	}
}

func (s *search) command(ctx context.Context, c *shell.Command) {
	if git, ok := c.Git(); ok {
		if s.kit.Config.BlockShellGit {
			s.git(ctx, git)
		}
	} else if c.Name == "gh" {
		s.gh(ctx, c)
	} else if inline, ok := c.Inline(); ok {
		for _, text := range spawned(inline) {
			s.script(ctx, toolcall.Script{Text: text, Dir: c.Dir})
		}
	} else if text := windowsInner(c); text != "" {
		s.script(ctx, toolcall.Script{Text: text, Dialect: toolcall.PowerShell, Dir: c.Dir})
	} else {
		s.unsure = s.unsure || c.Name == shell.Hole && len(c.Args) > 0 && acts(c.Args[0].Text, c.Args[1:])
		s.ghWithin(c)
	}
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
