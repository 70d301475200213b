package writes

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dshplugins/dsh-plugins/shared/toolcall/shell"
)

// An Act is what a git command does to work that no commit holds.
type Act int

// The acts.
const (
	PushStash Act = iota
	ApplyStash
	PopStash
	DropStash
	ClearStash
	ResetStaged // puts back the files that are staged or in conflict
	AbortStaged // the same, but only during a merge, a rebase or their kin
	AbortAll    // puts back every tracked file; listed because it may end a merge, a rebase or their kin
)

// AnyStash is the [Step.Stash] of a command whose operand cannot be known.
const AnyStash = -1

// A Step is one git command that moves or throws away such work.
type Step struct {
	Act     Act
	Root    string // of the repository
	Command string // for messages, such as "git merge --abort"
	Stash   int    // the N of stash@{N}
	// For a push: whether it takes untracked files, and whether the line has changed a file before it.
	Untracked, AfterWrite bool
}

// noteStep records a git command that works on the stash, or gives up an unfinished operation.
func (c call) noteStep(g shell.Git) {
	args := shell.Getopt(g.Args, "-m --message")
	step := Step{Command: "git " + g.Subcommand}
	given := func(full, shortest string) bool {
		found := slices.ContainsFunc(args.Flags, func(f shell.Flag) bool { return abbreviates(f.Name, full, shortest) })
		if found {
			step.Command += " " + full
		}
		return found
	}
	switch sub := g.Subcommand; {
	case c.Dir == "" || args.Has("-h", "--help"):
		return
	case sub == "stash":
		if !step.readStash(args) {
			return
		}
		step.AfterWrite = len(c.writes) > 0
	case sub == "reset" && given("--merge", "--me"):
		step.Act = ResetStaged
	case slices.Contains([]string{"merge", "cherry-pick", "revert", "am"}, sub) && (given("--abort", "--ab") || given("--skip", "--sk")):
		step.Act = AbortStaged
	case sub == "rebase" && (given("--abort", "--ab") || given("--skip", "--sk")), sub == "reset" && given("--hard", "--ha"):
		step.Act = AbortAll
	default:
		return
	}
	step.Root = c.gitRoot().Text
	c.steps = append(c.steps, step)
}

// readStash fills in a step from the arguments of git stash, and reports whether they can change anything.
func (s *Step) readStash(args shell.Args) bool {
	action, operands := "push", args.Operands
	if len(operands) > 0 && args.Dashes != 0 {
		action, operands = operands[0].Text, operands[1:]
	}
	switch s.Command += " " + action; action {
	case "push", "save":
		s.Act, s.Untracked = PushStash, args.Has("-u", "--include-untracked", "-a", "--all")
		return true
	case "apply":
		s.Act = ApplyStash
	case "pop":
		s.Act = PopStash
	case "branch":
		s.Act, operands = PopStash, after(operands, 1)
	case "drop":
		s.Act = DropStash
	case "clear":
		s.Act = ClearStash
	default:
		return false
	}
	if len(operands) > 0 {
		s.Stash = stashNumber(operands[0].Text)
	}
	return true
}

// stashNumber reads stash@{N} or N.
func stashNumber(ref string) int {
	if inner, ok := strings.CutPrefix(strings.TrimPrefix(ref, "refs/"), "stash@{"); ok {
		ref = strings.TrimSuffix(inner, "}")
	}
	if n, err := strconv.Atoi(ref); err == nil && n >= 0 {
		return n
	}
	return AnyStash
}
