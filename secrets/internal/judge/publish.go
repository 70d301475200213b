package judge

import (
	"slices"

	"github.com/dshplugins/dsh-plugins/shared/toolcall/shell"
)

// publishes reports whether the files that c reads go to GitHub whole: c is gh, or a cat that feeds it.
func (q *inquiry) publishes(c *shell.Command) bool {
	if c.Name != "cat" {
		return postsToGitHub(c)
	}
	return slices.ContainsFunc(c.To, postsToGitHub) || c.Out == shell.Substitution && slices.ContainsFunc(q.substitutionUsers(c), postsToGitHub)
}

// postsToGitHub leaves out the commands of gh that are meant to be given a secret.
func postsToGitHub(c *shell.Command) bool {
	group, _ := shift(c.Args)
	return c.Name == "gh" && group.Text != "secret" && group.Text != "auth"
}

// refuseCopiedValue denies publishing an ordinary file into which a value was copied, such as a log or a draft.
func (q *inquiry) refuseCopiedValue(u use, w shell.Word) {
	if !u.publishes || q.ValueIn == nil {
		return
	}
	for _, path := range q.localPaths(possiblePaths(u.dir, w.Text)) {
		if name := q.ValueIn(path); name != "" {
			q.deny("%s holds the value of %s, so it cannot be sent. Take the value out first.", w.Text, name)
		}
	}
}
