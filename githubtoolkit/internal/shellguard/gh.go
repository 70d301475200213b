package shellguard

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cli/go-gh/v2/pkg/config"

	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/action"
	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/ghcommand"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
	"github.com/dshplugins/dsh-plugins/shared/toolcall/shell"
)

// gh notes what a command of gh does.
func (s *search) gh(ctx context.Context, c *shell.Command) {
	effect := ghcommand.Of(c.Args, c.Stdin)
	if effect.Rest != nil {
		if text := s.ghAlias(effect); text != "" {
			s.script(ctx, toolcall.Script{Text: text, Dir: c.Dir})
			return
		}
	}
	s.noteCommand(c, effect, c.Args)
}

// noteCommand notes the effect of gh with args in c, and what it sends.
func (s *search) noteCommand(c *shell.Command, e ghcommand.Effect, args []shell.Word) {
	if s.note(e); e.Action != "" || e.Unsure {
		s.texts.sent(c, e, args)
	}
}

func (s *search) note(e ghcommand.Effect) {
	same := func(o ghcommand.Effect) bool {
		return o.Command == e.Command && o.Action == e.Action && o.Also == e.Also && o.Unsure == e.Unsure && o.PrintsAlerts == e.PrintsAlerts
	}
	if (e.Action != "" || e.Unsure || e.PrintsAlerts) && !slices.ContainsFunc(s.effects, same) {
		s.effects = append(s.effects, e)
	}
}

// ghWithin finds a write of gh that is spelled out after an unknown program, as in
// $GH pr merge, or among the arguments of an unknown wrapper, as in op run -- gh pr merge.
func (s *search) ghWithin(c *shell.Command) {
	if c.Wraps || slices.Contains(strings.Fields("echo printf write-host write-output man tldr grep rg git"), c.Name) {
		return
	}
	at := slices.IndexFunc(c.Args, func(w shell.Word) bool {
		return strings.TrimSuffix(strings.ToLower(filepath.Base(w.Text)), ".exe") == "gh"
	})
	if at < 0 && (c.Name != shell.Hole || !s.mentionsGh) {
		return
	}
	if effect := ghcommand.Of(c.Args[at+1:], c.Stdin); !effect.Unsure {
		s.noteCommand(c, effect, c.Args[at+1:])
	}
}

// ghAlias returns the command line that an alias in gh's config stands for, or "".
func (s *search) ghAlias(e ghcommand.Effect) string {
	if s.mayChangeAliases {
		return ""
	}
	if s.ghConfig == nil {
		data, _ := os.ReadFile(filepath.Join(cmp.Or(s.kit.Config.Getenv("GH_CONFIG_DIR"), config.ConfigDir()), "config.yml")) // none: gh's own alias
		s.ghConfig = config.ReadFromString(cmp.Or(string(data), "aliases: {co: pr checkout}"))
	}
	alias, _ := s.ghConfig.Get([]string{"aliases", strings.TrimPrefix(e.Command+" "+e.Rest[0].Text, "gh ")}) // it fails if there is none
	if alias == "" {
		return ""
	}
	line := "gh " + alias
	body, isShell := strings.CutPrefix(alias, "!")
	if isShell {
		line = "sh -c " + quote(body) + " --"
	}
	for i, arg := range e.Rest[1:] {
		// gh puts the text in place of $1 before it splits the line into words.
		if placeholder := fmt.Sprint("$", i+1); !isShell && strings.Contains(alias, placeholder) {
			line = strings.ReplaceAll(line, placeholder, strings.ReplaceAll(arg.Text, shell.Hole, "${unknown}"))
		} else {
			line += " " + strings.ReplaceAll(quote(arg.Text), shell.Hole, `'"$unknown"'`)
		}
	}
	return line
}

// ghVerdict puts the effects through the gate of the toolkit's own actions.
func (s *search) ghVerdict() plugin.Verdict {
	var does, waivers []string
	waivable := true
	for _, e := range s.effects {
		printsSecret := e.Action == ghcommand.Token || e.PrintsAlerts
		unwaived := slices.DeleteFunc([]string{e.Action, cmp.Or(e.Also, e.Action)}, s.kit.Waives)
		if s.kit.Config.AllowDestructive && !printsSecret && len(unwaived) == 0 {
			continue
		}
		does = append(does, describe(e))
		waivable = waivable && !printsSecret && !e.Unsure
		for _, name := range unwaived {
			if !slices.Contains(waivers, name) {
				waivers = append(waivers, name)
			}
		}
	}
	what, instead := strings.Join(does, ", and "), ""
	if slices.ContainsFunc(s.effects, func(e ghcommand.Effect) bool { return e.PrintsAlerts }) {
		instead = "The action alerts of github_repo lists the alerts without their secrets."
	}
	switch {
	case does == nil:
		return plugin.Verdict{Decision: plugin.Allow}
	case !s.kit.Config.AllowDestructive:
		return plugin.Verdict{Decision: plugin.Deny, Reason: "No part of this command ran: it " + what +
			". That is switched off by allowDestructive: false, which only the person can change. " + cmp.Or(instead, "Do not look for another way.")}
	}
	advice := cmp.Or(instead, "Use the github_* tools, or spell out a command of gh that only reads.")
	if waivable {
		advice = action.HowToWaive(waivers...)
	}
	return plugin.Verdict{Decision: plugin.Ask, Reason: "Run this command? It " + what + ".", Advice: advice}
}

func describe(e ghcommand.Effect) string {
	switch {
	case e.PrintsAlerts:
		const prints = "prints the leaked secrets that secret scanning found"
		if e.PrintsAlerts = false; e.Action != "" || e.Unsure {
			return describe(e) + ", and " + prints
		}
		return prints + ", with " + e.Command
	case e.Unsure && e.Action == ghcommand.Token:
		return "runs " + e.Command + " in a way that may write to GitHub or print your secret token"
	case e.Unsure:
		return "runs " + e.Command + " in a way that may write to GitHub"
	case e.Action == ghcommand.Token:
		return "prints your secret GitHub token with " + e.Command
	case strings.HasPrefix(e.Action, "auth."):
		return "changes your GitHub login with " + e.Command
	}
	return "writes to GitHub with " + e.Command
}
