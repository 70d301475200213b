package gate

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/dshplugins/dsh-plugins/prgate/internal/audit"
	"github.com/dshplugins/dsh-plugins/prgate/internal/change"
	"github.com/dshplugins/dsh-plugins/prgate/internal/finding"
	"github.com/dshplugins/dsh-plugins/prgate/internal/ledger"
	"github.com/dshplugins/dsh-plugins/prgate/internal/loss"
	"github.com/dshplugins/dsh-plugins/prgate/internal/policy"
	"github.com/dshplugins/dsh-plugins/prgate/internal/source"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

// memo carries what is known before a call to the moment after it. It holds no content.
type memo struct {
	Root   string
	Writes []write
	Ran    bool    `json:",omitempty"` // a command or a program, not a file tool
	Forms  []write `json:",omitempty"` // the files that the person may fill in
	// AskedBy is why a command needs approval as a whole.
	AskedBy string `json:",omitempty"`
	// Warning is for the model once the command has run, in warn mode.
	Warning string `json:",omitempty"`
	// Shell names a lasting shell that the command moves to ShellDir, which is empty if unknown.
	Shell, ShellDir string `json:",omitempty"`
	// Stashes watch the stashes that the command may make or apply.
	Stashes []loss.Watch `json:",omitempty"`
}

// warns reports whether the call is known to end with a warning for the model.
func (m memo) warns() bool {
	return m.Warning != "" || slices.ContainsFunc(m.Writes, func(w write) bool { return w.Found > 0 || w.WarnedBy != "" })
}

// write is one change to one file, as foreseen.
type write struct {
	Path, Real string
	AskedBy    string `json:",omitempty"` // the rule that needs approval
	Delete     bool   `json:",omitempty"`
	Existed    bool   `json:",omitempty"`
	PriorSum   string `json:",omitempty"`
	ContentSum string `json:",omitempty"`
	// ExpectedSum is that of the whole file afterwards, if the call changes it.
	ExpectedSum string `json:",omitempty"`

	// For a command: the file before it, and the rule that warn mode lets it break.
	Stamp, WarnedBy, Why string `json:",omitempty"`

	Kinds    []string          `json:",omitempty"`
	Findings []finding.Finding `json:",omitempty"` // the first maxKeptFindings, errors first
	Found    int               `json:",omitempty"`

	kept string // the copy of what it replaced, if it was an undo
}

// maxKeptFindings bounds the findings that are carried and recorded for one file.
const maxKeptFindings = 100

// foresee applies the changes in memory, so that their content is judged in the
// context of the whole file and before anything is written.
func foresee(ctx context.Context, project *policy.Project, call plugin.Call, changes []toolcall.Change, rulings []policy.Ruling) []write {
	files := map[string]*change.File{} // by real path; a patch may change a file twice
	last := map[string]*write{}        // by name in the project
	moved := map[string][]byte{}       // by the path that the call gave
	writes := make([]write, len(changes))
	for i, c := range changes {
		ruling, w := rulings[i], &writes[i]
		*w = write{Path: ruling.Path, Real: ruling.Real, Delete: c.Op == toolcall.Delete}
		if ruling.Decision == plugin.Ask {
			w.AskedBy = ruling.MatchedBy
		}
		if call.Plan != nil {
			continue // a plan does not show what it writes
		}
		file := files[ruling.Real]
		if file == nil {
			// A file that cannot be read counts as empty, so all of the new text is scanned.
			text, err := source.Read(ruling.Real)
			file = &change.File{Before: text, After: text, Existed: err == nil}
			files[ruling.Real], w.Existed = file, file.Existed
			w.PriorSum, _ = source.Sum(ruling.Real)
		}
		if name, inside := project.Name(ruling); inside && !ruling.Outside { // a scratch file is no part of a pull request
			file.Path, last[name] = name, w
		}
		before := file.After
		if file.Exists = !w.Delete; w.Delete {
			moved[c.Path], file.After = before, nil
			continue
		}
		if c.From != "" {
			before = moved[c.From]
		}
		file.After, w.ContentSum = c.Apply(before), source.SumOf([]byte(c.Text))
		if !w.Existed || !slices.Equal(before, file.After) {
			w.ExpectedSum = source.SumOf(file.After)
		}
	}
	var set []change.File
	for _, name := range slices.Sorted(maps.Keys(last)) {
		set = append(set, *files[last[name].Real])
	}
	for name, found := range audit.Foresee(ctx, project, set) {
		if w := last[name]; w != nil {
			w.note(found)
		}
	}
	return writes
}

func (w *write) note(findings []finding.Finding) {
	for _, f := range findings {
		if !slices.Contains(w.Kinds, f.Kind) {
			w.Kinds = append(w.Kinds, f.Kind)
		}
	}
	findings = slices.Clone(findings)
	slices.SortStableFunc(findings, finding.ByLevel)
	w.Found, w.Findings = len(findings), findings[:min(len(findings), maxKeptFindings)]
}

// recorded returns the findings as the ledger has them.
func (w write) recorded() (findings []ledger.Finding) {
	for _, f := range w.Findings {
		findings = append(findings, ledger.Finding{Line: f.Line, Kind: f.Kind, Level: string(f.Level), Detail: f.Detail})
	}
	return findings
}

func withFindings(writes []write) []write {
	return slices.DeleteFunc(slices.Clone(writes), func(w write) bool { return w.Found == 0 })
}

func withErrors(writes []write) []write {
	return slices.DeleteFunc(slices.Clone(writes), func(w write) bool { return finding.Errors(w.Findings) == 0 })
}

// isAlone reports whether no other change of the call names the same file, or moves one there.
func isAlone(changes []toolcall.Change, i int) bool {
	other := func(c toolcall.Change) bool { return path.Base(c.Path) == path.Base(changes[i].Path) }
	return changes[i].From == "" && !slices.ContainsFunc(changes[:i], other) && !slices.ContainsFunc(changes[i+1:], other)
}

// restores reports whether the change leaves the file as it was.
func restores(c toolcall.Change, file string, was audit.Version) bool {
	if c.Op == toolcall.Delete {
		return !was.Exists()
	}
	now, _ := source.Read(file)
	return was.Holds(c.Apply(now))
}
