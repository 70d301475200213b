// Package status says what is open in a project now. It works that out from the files,
// so the answer is the same in any turn, conversation or process.
package status

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/dshplugins/dsh-plugins/prgate/internal/audit"
	"github.com/dshplugins/dsh-plugins/prgate/internal/finding"
	"github.com/dshplugins/dsh-plugins/prgate/internal/git"
	"github.com/dshplugins/dsh-plugins/prgate/internal/ledger"
	"github.com/dshplugins/dsh-plugins/prgate/internal/policy"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

const (
	mostRecent = 15                 // decisions
	ledgerTail = 16 << 20           // bytes read from the ledger's end
	flaggedFor = 7 * 24 * time.Hour // how long a commit stays open in a repository with no remote
)

// A Report is the status of a project.
type Report struct {
	Summary   string         `json:"summary"`
	Findings  []Finding      `json:"findings"` // errors first
	Denied    []Change       `json:"denied"`
	Approval  []Change       `json:"approval"` // changes that need approval and did not get it
	Unscanned []string       `json:"unscanned,omitempty"`
	Unknown   string         `json:"unknown,omitempty"` // why what is open could not be worked out
	Recent    []ledger.Entry `json:"recent"`            // oldest first
	Policy    []string       `json:"policy"`

	unusable bool // the policy is broken
}

// A Finding is open in the work tree.
type Finding struct {
	finding.Finding
	Committed bool `json:"committed"`
}

// A Change is a file that the policy objects to.
type Change struct {
	Path      string `json:"path"`
	MatchedBy string `json:"matchedBy"`
	Change    string `json:"change"` // created, changed or deleted
	Committed bool   `json:"committed"`
}

// Of returns a project's status. modes is a line about the config, which goes with the policy.
func Of(ctx context.Context, project *policy.Project, book ledger.Ledger, modes string) Report {
	r := Report{Findings: []Finding{}, Denied: []Change{}, Approval: []Change{}, Recent: []ledger.Entry{}, Policy: append(project.Summary(), modes)}
	if err := project.Err(); err != nil {
		r.Policy, r.unusable = append(r.Policy, err.Error()), true
	}
	record, flagged, err := r.readLedger(book)
	if err != nil {
		r.Policy = append(r.Policy, "warning: "+err.Error())
	}
	for _, warning := range project.Warnings() {
		r.Policy = append(r.Policy, "warning: "+warning)
	}
	if !(git.Repo{Root: project.Root()}).Exists() {
		r.Unknown = "this is no git repository"
	} else if items, err := audit.Open(ctx, project, record, flagged); err != nil {
		r.Unknown = err.Error()
	} else {
		r.add(items)
	}
	r.Summary = r.summary()
	return r
}

// readLedger fills in the recent decisions, leaving out writes that were allowed and had no findings. It
// returns what the audit needs from the ledger.
func (r *Report) readLedger(book ledger.Ledger) (audit.Record, audit.Flagged, error) {
	record, flagged := audit.Record{}, audit.Flagged{}
	err := book.ReadSince(max(0, book.Size()-ledgerTail), func(_ int, e ledger.Entry, damaged error) bool {
		if damaged != nil {
			return true
		}
		record.Add(e)
		if e.Base != "" && time.Since(e.Time) < flaggedFor {
			flagged.Base, flagged.Paths = cmp.Or(flagged.Base, e.Base), append(flagged.Paths, e.Path)
		}
		if e.Action != ledger.Written || e.MatchedBy != "" || len(e.ResidueKinds) > 0 || e.Approved != nil || e.Kept != "" {
			r.Recent = append(r.Recent[max(0, len(r.Recent)-mostRecent+1):], e)
		}
		return true
	})
	return record, flagged, err
}

func (r *Report) add(items []audit.Item) {
	for _, item := range items {
		change := Change{item.Path, item.MatchedBy, item.Verb, item.Committed}
		switch item.Decision {
		case plugin.Deny:
			r.Denied = append(r.Denied, change)
		case plugin.Ask:
			r.Approval = append(r.Approval, change)
		case plugin.Allow:
		}
		for _, f := range item.Findings {
			r.Findings = append(r.Findings, Finding{f, item.Committed})
		}
		if item.Unread {
			r.Unscanned = append(r.Unscanned, item.Path)
		}
	}
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return finding.ByLevel(a.Finding, b.Finding) })
}
