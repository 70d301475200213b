package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/prgate/internal/audit"
	"github.com/dshplugins/dsh-plugins/prgate/internal/finding"
	"github.com/dshplugins/dsh-plugins/prgate/internal/git"
	"github.com/dshplugins/dsh-plugins/prgate/internal/policy"
	"github.com/dshplugins/dsh-plugins/prgate/internal/shellpolicy"
	"github.com/dshplugins/dsh-plugins/prgate/internal/writes"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// mostListed bounds the paths or findings in one message for the model.
const mostListed = 10

const askAdvice = "Do not try another way; tell the person, who can make the change, or approve this path for good by listing it under approve in prgate's config."

const askInstead = "Do not find another way to make this change: ask the person."

func outOfScope(denied []policy.Ruling) string {
	return "OUT_OF_SCOPE: prgate refused " + listRulings(denied) + "\nNothing was written. " + askInstead
}

func commandOutOfScope(denied []policy.Ruling, targets []shellpolicy.Target) string {
	text := "OUT_OF_SCOPE: prgate refused this command, because it changes " + listRulings(denied) + "\nNo part of it was run. "
	for _, t := range targets {
		switch {
		case t.Decision != plugin.Deny:
		case t.MatchedBy == policy.ByLedger && t.Write.Extent > writes.All && t.Inside:
			return text + "To spare the ledger, name the folders to clean, or use git clean -x with -e " + strings.Split(t.Path, "/")[0] + "."
		case t.MatchedBy == policy.ByLedger && (t.Inside || len(targets) > mostListed):
			return text + "Run it again in a way that leaves the ledger out."
		case t.MatchedBy == policy.ByAllowList && t.Write.Op == writes.Change && stamp(t.Real) == "":
			return text + askInstead + " A scratch file may go in the temporary folder or a git-ignored path."
		}
	}
	return text + askInstead
}

func listRulings(rulings []policy.Ruling) string {
	var lines []string
	for _, ruling := range rulings[:min(len(rulings), mostListed)] {
		lines = append(lines, plugin.Printable(ruling.Path+": "+ruling.Why)+".")
	}
	return strings.Join(lines, "\nAlso ") + more(len(rulings)-len(lines))
}

func scopeWarning(broke []write) string {
	rulings := make([]policy.Ruling, len(broke))
	for i, w := range broke {
		rulings[i] = policy.Ruling{Path: w.Path, Why: w.Why}
	}
	return "prgate: that command went outside the policy, and changed " + listRulings(rulings) +
		"\nUndo it, or tell the person why it stays."
}

func auditReport(problems []audit.Problem, earlier bool) string {
	var b strings.Builder
	when := "this turn"
	if earlier {
		when = "an earlier turn"
	}
	b.WriteString("prgate audit: these changes, made during " + when + ", are outside the policy, add residue or weaken a check.")
	var violations int
	var residue []write
	for _, p := range problems {
		if len(p.Findings) > 0 {
			w := write{Path: p.Path}
			w.note(p.Findings)
			residue = append(residue, w)
		}
		if p.Decision == plugin.Allow {
			continue
		}
		if violations++; violations <= mostListed {
			b.WriteString("\n" + plugin.Printable(violationLine(p)))
		}
	}
	b.WriteString(more(max(0, violations-mostListed)) + listFindings(residue))
	b.WriteString("\nNothing was reverted. The person, or another conversation, may have made a change: undo only your own, and mend only what you added or weakened." +
		" If a change was not yours, or the task needs it, leave it and tell the person.")
	return b.String()
}

// violationLine says what happened to a file, and how the gate lets it be put back.
func violationLine(p audit.Problem) string {
	verb, undo := "changed", "put back exactly what it held, with write or edit; git restore would lose earlier uncommitted work"
	if !p.Was.Exists() {
		verb, undo = "created", "rm "+operand(p.Path)
	} else if p.Was.Mode == git.Submodule {
		undo = fmt.Sprintf("git restore --staged --source=%.12s %s", p.Source, operand(p.Path))
	} else if p.Was.InGit() {
		undo = fmt.Sprintf("git restore --source=%.12s %s", p.Source, operand(p.Path))
	}
	if p.Deleted {
		verb = "deleted"
	}
	if p.Committed {
		verb, undo = verb+" and committed", undo+" (then correct the commit)"
	}
	if p.Decision == plugin.Ask {
		verb += " without approval"
	}
	return fmt.Sprintf("%s was %s: %s. To undo: %s", p.Path, verb, p.Why, undo)
}

// operand spells a path for bash.
func operand(path string) string {
	if strings.HasPrefix(path, "-") || strings.HasPrefix(path, ":") {
		path = "./" + path
	}
	if strings.Trim(strings.ToLower(path), "abcdefghijklmnopqrstuvwxyz0123456789._/-") == "" {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

func auditFailure(err error) string {
	return fmt.Sprintf("prgate audit: what commands change here cannot be checked: %s. Tell the person, who can run prgate doctor.", plugin.Printable(err.Error()))
}

func residueRefusal(writes []write) string {
	return "RESIDUE: prgate refused this write, because the new text has:" + listFindings(writes) +
		"\nNothing was written. Write it again without these; if one is needed, ask the person."
}

func residueWarning(writes []write) string {
	opening, advice := "prgate: the text just written has residue:", "\nRemove it before you finish, or tell the person why it stays."
	if len(withErrors(writes)) == 0 {
		opening, advice = "prgate warning: that write may weaken a check:", ""
	}
	if slices.ContainsFunc(writes, func(w write) bool { return finding.Errors(w.Findings) < len(w.Findings) }) {
		advice += "\nIf a warning is about a step in moving or rewriting something, carry on. Otherwise put it right before you finish, or tell the person why it stays."
	}
	return opening + listFindings(writes) + advice
}

func copyNotice(copied []write) string {
	text, listed := "prgate kept a copy of what this undo replaced. Tell the person, in case the change was theirs:", copied[:min(len(copied), mostListed)]
	for _, w := range listed {
		text += "\n" + plugin.Printable(w.Path+" is in "+w.kept)
	}
	return text + more(len(copied)-len(listed))
}

// listFindings lists errors before warnings.
func listFindings(writes []write) string {
	var all []finding.Finding
	found := 0
	for _, w := range writes {
		found += w.Found
		for _, f := range w.Findings[:min(len(w.Findings), mostListed)] {
			f.Path = w.Path
			all = append(all, f)
		}
	}
	slices.SortStableFunc(all, finding.ByLevel)
	all = all[:min(len(all), mostListed)]
	var b strings.Builder
	for _, f := range all {
		b.WriteString("\n" + plugin.Printable(f.String()))
	}
	return b.String() + more(found-len(all))
}

func ledgerRefusal(err error) string {
	return fmt.Sprintf("prgate refused this write, because it could not record it: %v.\nNothing was written. Do not find another way: ask the person.", err)
}

func unreadableCall(tool string, err error) string {
	return fmt.Sprintf("prgate cannot tell what this %s call would write: %v. Correct the arguments and call it again.", tool, err)
}

func more(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("\n(and %d more)", n)
}
