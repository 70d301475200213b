package shellpolicy

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/dshplugins/dsh-plugins/prgate/internal/policy"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

// The values of [Concern.MatchedBy].
const (
	ByHooks = "(git hooks)"
	ByLimit = "(limit)"
	ByLoss  = "(lost work)"
)

// A Concern is a reason to ask about a command as a whole, not about one of its paths.
type Concern struct {
	MatchedBy string `json:"matchedBy"`
	Why       string `json:"why"` // a clause that stands alone
	// Later is set if it only matters in a shell that outlives the command.
	Later bool `json:"-"`
}

// noteLimit records that a limit was reached, so that a forbidden write cannot be ruled out.
func (j *judge) noteLimit(why string) {
	if c := (Concern{MatchedBy: ByLimit, Why: "prgate cannot rule out a write that the policy forbids, since " + why}); !slices.Contains(j.concerns, c) {
		j.concerns = append(j.concerns, c)
	}
}

// dropGuesses removes the targets that were only guessed because a limit hid the real paths. If one of them
// breaks a rule, it records a concern instead.
func (j *judge) dropGuesses() {
	if at := slices.IndexFunc(j.targets, func(t Target) bool { return t.Write.Guess && t.Decision != plugin.Allow }); at >= 0 {
		t := j.targets[at]
		j.noteLimit(fmt.Sprintf("it has too many paths to follow one by one, and may change %q: %s", t.Path, t.Why))
	}
	j.targets = slices.DeleteFunc(j.targets, func(t Target) bool { return t.Write.Guess })
}

// A searchGuide adapts a project's policy to [writes.Policy].
type searchGuide struct{ project *policy.Project }

func (g searchGuide) Guards(path string, folder bool) bool {
	root := g.project.Root()
	name, inside := toolcall.Within(root, path)
	switch {
	case inside && folder:
		return g.project.MayObjectIn(name)
	case inside:
		return g.project.DecideName(name).Decision != plugin.Allow
	}
	r := g.project.Decide(root, path)
	_, above := toolcall.Within(path, root)
	return r.Decision != plugin.Allow || folder && (above || !r.Outside)
}

func (g searchGuide) Examples() []string {
	names := g.project.Examples()
	for i, name := range names {
		if !filepath.IsAbs(name) {
			names[i] = filepath.Join(g.project.Root(), name)
		}
	}
	return names
}
