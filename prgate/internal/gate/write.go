package gate

import (
	"path"
	"slices"

	"github.com/dshplugins/dsh-plugins/prgate/internal/audit"
	"github.com/dshplugins/dsh-plugins/prgate/internal/policy"
	"github.com/dshplugins/dsh-plugins/prgate/internal/residue"
	"github.com/dshplugins/dsh-plugins/prgate/internal/source"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

// memo carries what is known before a call to the moment after it. It holds no content.
type memo struct {
	Root   string
	Writes []write
	Ran    bool   `json:",omitempty"` // a command or a program, not a file tool
	Form   *write `json:",omitempty"` // the file that the person may fill in
	// Shell names a lasting shell that the command moves to ShellDir, which is empty if unknown.
	Shell, ShellDir string `json:",omitempty"`
}

// write is one change to one file, as foreseen.
type write struct {
	Path, Real string
	AskedBy    string `json:",omitempty"` // the rule that needs approval
	Delete     bool   `json:",omitempty"`
	Existed    bool   `json:",omitempty"`
	ContentSum string `json:",omitempty"`
	// ExpectedSum is that of the whole file afterwards, if the call changes it.
	ExpectedSum string `json:",omitempty"`

	// For a command: the file before it, and the rule that warn mode lets it break.
	Stamp, WarnedBy, Why string `json:",omitempty"`

	Kinds    []string          `json:",omitempty"`
	Findings []residue.Finding `json:",omitempty"` // the first few
	Found    int               `json:",omitempty"`
}

// foresee applies the changes in memory, so that residue is judged in the
// context of the whole file and before anything is written.
func foresee(call plugin.Call, changes []toolcall.Change, rulings []policy.Ruling) []write {
	latest := map[string][]byte{} // a patch may change a file twice
	moved := map[string][]byte{}  // by the path that the call gave
	writes := make([]write, len(changes))
	for i, change := range changes {
		ruling, w := rulings[i], &writes[i]
		*w = write{Path: ruling.Path, Real: ruling.Real, Delete: change.Op == toolcall.Delete}
		if ruling.Decision == policy.Ask {
			w.AskedBy = ruling.MatchedBy
		}
		if call.Plan != nil {
			continue // a plan does not show what it writes
		}
		before, seen := latest[ruling.Real]
		if !seen {
			// A file that cannot be read counts as empty, so all of the new text is scanned.
			var err error
			before, err = source.Read(ruling.Real)
			w.Existed = err == nil
		}
		if w.Delete {
			moved[change.Path], latest[ruling.Real] = before, nil
			continue
		}
		if change.From != "" {
			before = moved[change.From]
		}
		after := change.Apply(before)
		latest[ruling.Real] = after
		w.ContentSum = source.SumOf([]byte(change.Text))
		if !w.Existed || !slices.Equal(before, after) {
			w.ExpectedSum = source.SumOf(after)
		}
		if !ruling.Outside { // a scratch file is no part of a pull request
			w.note(residue.Added(ruling.Real, before, after))
		}
	}
	return writes
}

func (w *write) note(findings []residue.Finding) {
	w.Found, w.Findings = len(findings), findings[:min(len(findings), mostListed)]
	for _, finding := range findings {
		if !slices.Contains(w.Kinds, finding.Kind) {
			w.Kinds = append(w.Kinds, finding.Kind)
		}
	}
}

func withResidue(writes []write) []write {
	return slices.DeleteFunc(slices.Clone(writes), func(w write) bool { return w.Found == 0 })
}

// isAlone reports whether no other change of the call names the same file, or moves one there.
func isAlone(changes []toolcall.Change, i int) bool {
	other := func(c toolcall.Change) bool { return path.Base(c.Path) == path.Base(changes[i].Path) }
	return changes[i].From == "" && !slices.ContainsFunc(changes[:i], other) && !slices.ContainsFunc(changes[i+1:], other)
}

// restores reports whether the change leaves the file as it was.
func restores(change toolcall.Change, file string, was audit.Version) bool {
	if change.Op == toolcall.Delete {
		return !was.Exists()
	}
	now, _ := source.Read(file)
	return was.Holds(change.Apply(now))
}
