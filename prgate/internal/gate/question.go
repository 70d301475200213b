package gate

import (
	"fmt"
	"strings"

	"github.com/dshplugins/dsh-plugins/prgate/internal/policy"
	"github.com/dshplugins/dsh-plugins/prgate/internal/shellpolicy"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// question names every path, since the answer covers them all. deletes tells, by path, which would be removed.
func question(asks []policy.Ruling, deletes map[string]bool) string {
	var questions []string
	for _, ruling := range asks {
		verb := "change"
		if deletes[ruling.Path] {
			verb = "delete"
		}
		questions = append(questions, fmt.Sprintf("Let the agent %s %q? %s.", verb, ruling.Path, strings.ToUpper(ruling.Why[:1])+ruling.Why[1:]))
	}
	return strings.Join(questions, " ")
}

// commandQuestion asks about a command as a whole, and then about its paths.
func commandQuestion(concerns []shellpolicy.Concern, asks []policy.Ruling, deletes map[string]bool) plugin.Verdict {
	verdict := plugin.Verdict{Decision: plugin.Ask, Reason: question(asks, deletes), Advice: askAdvice}
	if len(concerns) == 0 {
		return verdict
	}
	verdict.Reason = strings.TrimSpace("Let the agent run this command? It needs approval: " + listConcerns(concerns) + ". " + verdict.Reason)
	// The concerns about hooks come first.
	if concerns[0].MatchedBy == shellpolicy.ByHooks {
		verdict.Advice = "Do not get round git's hooks or change what git runs in another way: mend what the hooks report, or tell the person."
	} else if concerns[0].MatchedBy == shellpolicy.ByLoss {
		verdict.Advice = "Do not throw that work away in another way: leave it, and tell the person, who can run the command."
	} else if len(asks) == 0 {
		verdict.Advice = "Split it into smaller commands, or name narrower folders."
	}
	return verdict
}

func concernWarning(concerns []shellpolicy.Concern) string {
	return "prgate: that command should have had the person's approval: " + listConcerns(concerns) + ". Tell the person."
}

func listConcerns(concerns []shellpolicy.Concern) string {
	whys := make([]string, len(concerns))
	for i, c := range concerns {
		whys[i] = plugin.Printable(c.Why)
	}
	return strings.Join(whys, "; ")
}
