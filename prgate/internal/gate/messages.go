package gate

import (
	"fmt"
	"strings"

	"github.com/dshplugins/dsh-plugins/prgate/internal/policy"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// mostListed bounds the paths or findings in one message for the model.
const mostListed = 10

const askAdvice = "Do not try another way; tell the person, who can make the change, or list the path under allow in prgate's config."

func outOfScope(denied []policy.Ruling) string {
	var lines []string
	for _, ruling := range denied[:min(len(denied), mostListed)] {
		lines = append(lines, plugin.Printable(ruling.Path+": "+ruling.Why)+".")
	}
	return "OUT_OF_SCOPE: prgate refused " + strings.Join(lines, "\nAlso ") + more(len(denied)-len(lines)) +
		"\nNothing was written. Do not find another way to make this change: ask the person."
}

// question names every path, since the answer covers them all.
func question(asks []policy.Ruling) string {
	var questions []string
	for _, ruling := range asks {
		questions = append(questions, fmt.Sprintf("Let the agent change %q? %s.", ruling.Path, strings.ToUpper(ruling.Why[:1])+ruling.Why[1:]))
	}
	return strings.Join(questions, " ")
}

func residueRefusal(writes []write) string {
	return "RESIDUE: prgate refused this write, because the new text has:" + listFindings(writes) +
		"\nNothing was written. Write it again without these; if one is needed, ask the person."
}

func residueWarning(writes []write) string {
	return "prgate: the text just written has residue:" + listFindings(writes) +
		"\nRemove it before you finish, or tell the person why it stays."
}

func listFindings(writes []write) string {
	var b strings.Builder
	listed, found := 0, 0
	for _, w := range writes {
		found += w.Found
		for _, finding := range w.Findings[:min(len(w.Findings), mostListed-listed)] {
			fmt.Fprintf(&b, "\n%s:%d: %s", plugin.Printable(w.Path), finding.Line, finding.Kind)
			listed++
		}
	}
	return b.String() + more(found-listed)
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
