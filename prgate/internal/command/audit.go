package command

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/dshplugins/dsh-plugins/prgate/internal/audit"
	"github.com/dshplugins/dsh-plugins/prgate/internal/finding"
	"github.com/dshplugins/dsh-plugins/prgate/internal/gate"
	"github.com/dshplugins/dsh-plugins/prgate/internal/ledger"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

type auditOptions struct {
	base, format, ledger string
	author, summary      string
	accept, staged       bool
}

type ruledPath struct {
	Path      string `json:"path"`
	MatchedBy string `json:"matchedBy"`
}

type auditReport struct {
	Decision    plugin.Decision   `json:"decision"`
	Denied      []ruledPath       `json:"denied"`
	Findings    []finding.Finding `json:"findings"`
	Approval    []ruledPath       `json:"approval"`
	Unaccounted []string          `json:"unaccounted,omitzero"`
	Unscanned   []string          `json:"unscanned,omitempty"`
	Accepted    bool              `json:"accepted,omitempty"`
}

func auditCommand() plugin.Command[gate.Config] {
	o := new(auditOptions)
	return plugin.Command[gate.Config]{
		Use: "audit", Doc: "Judge this branch's commits by the policy of its base, or what is staged", Run: o.run,
		Flags: func(flags *flag.FlagSet) {
			flags.StringVar(&o.base, "base", "", "the `ref` that the branch will be merged into, such as origin/main")
			flags.BoolVar(&o.staged, "staged", false, "judge the index by the policy of HEAD, as a pre-commit hook does")
			flags.StringVar(&o.format, "format", "text", "text, or github for workflow annotations")
			flags.StringVar(&o.ledger, "ledger", "", "also list the changes that this ledger `file` does not account for")
			flags.StringVar(&o.author, "author", "", "the `login` that opened the pull request; it must be exempt too before the allow list is lifted")
			flags.StringVar(&o.summary, "summary", "", "also add the verdict to this `file` as Markdown, for a job's summary")
			flags.BoolVar(&o.accept, "accept", false, "list everything, but exit 0: a maintainer has accepted the branch")
		},
	}
}

func (o *auditOptions) run(ctx context.Context, c gate.Config, t *plugin.Terminal) error {
	switch {
	case o.base == "" && !o.staged:
		return plugin.Usagef("--base must name the branch to compare with, such as origin/main; or give --staged")
	case o.base != "" && o.staged:
		return plugin.Usagef("give either --base or --staged")
	case o.author != "" && o.staged:
		return plugin.Usagef("--author goes with --base, not --staged")
	case o.format != "text" && o.format != "github":
		return plugin.Usagef("--format is %q, but must be text or github; for JSON, give --json", o.format)
	case o.format == "github" && t.JSON:
		return plugin.Usagef("give either --json or --format github")
	}
	judge, err := c.Judge()
	if err != nil {
		return err
	}
	record, err := o.record(t.Dir)
	if err != nil {
		return plugin.Usagef("--ledger: %w", err)
	}
	var branch audit.Branch
	if o.staged {
		branch, err = audit.Staged(ctx, judge, toolcall.Root(t.Dir), record)
	} else {
		branch, err = audit.Review(ctx, judge, toolcall.Root(t.Dir), o.base, o.author, record)
	}
	if err != nil {
		return plugin.Usagef("%w", err)
	}
	report := o.report(branch)
	switch {
	case t.JSON:
		err = t.PrintJSON(report)
	case o.format == "github":
		o.annotate(t, branch)
		o.conclude(t, branch, report)
	default:
		printBranch(t, branch, report)
		o.conclude(t, branch, report)
	}
	if err == nil && o.summary != "" {
		if err := appendSummary(o.summary, summary(branch, report)); err != nil {
			return plugin.Usagef("--summary: %w", err)
		}
	}
	if err == nil && report.Decision == plugin.Deny && !o.accept {
		return plugin.ErrReported
	}
	return err
}

func (o *auditOptions) record(dir string) (audit.Record, error) {
	if o.ledger == "" {
		return nil, nil
	}
	file, err := filepath.Abs(o.ledger)
	if err == nil {
		_, err = os.Stat(file) // to a reader a missing ledger is empty, but here it is a slip
	}
	if err != nil {
		return nil, err
	}
	return audit.ReadRecord(ledger.Open(dir, file), 0)
}

func (o *auditOptions) report(branch audit.Branch) auditReport {
	r := auditReport{Decision: plugin.Allow, Denied: []ruledPath{}, Findings: []finding.Finding{}, Approval: []ruledPath{}}
	if o.ledger != "" {
		r.Unaccounted = []string{}
	}
	for _, file := range branch.Files {
		switch file.Decision {
		case plugin.Deny:
			r.Denied = append(r.Denied, ruledPath{file.Path, file.MatchedBy})
		case plugin.Ask:
			r.Decision, r.Approval = plugin.Ask, append(r.Approval, ruledPath{file.Path, file.MatchedBy})
		case plugin.Allow:
		}
		r.Findings = append(r.Findings, file.Findings...)
		if o.ledger != "" && !file.Accounted {
			r.Unaccounted = append(r.Unaccounted, file.Path)
		}
		if file.Unread {
			r.Unscanned = append(r.Unscanned, file.Path)
		}
	}
	if len(r.Denied)+finding.Errors(r.Findings) > 0 {
		r.Decision, r.Accepted = plugin.Deny, o.accept
	}
	return r
}

const (
	unaccounted = "no line of the ledger accounts for this change"
	unscanned   = "not scanned: it is over 16 MiB, or this clone lacks its content"
)

func printBranch(t *plugin.Terminal, branch audit.Branch, report auditReport) {
	for _, file := range branch.Files {
		if file.Decision != plugin.Allow {
			printRuling(t, file.Ruling)
		}
	}
	printFindings(t, report.Findings)
	for _, path := range report.Unaccounted {
		t.Printf("note  %s: %s\n", plugin.Printable(path), unaccounted)
	}
	for _, path := range report.Unscanned {
		t.Printf("note  %s: %s\n", plugin.Printable(path), unscanned)
	}
}

func (o *auditOptions) annotate(t *plugin.Terminal, branch audit.Branch) {
	failure := "error"
	if o.accept {
		failure = "warning"
	}
	for _, file := range branch.Files {
		say := func(level string, line int, title, text string) {
			t.Printf("%s\n", annotation(level, file.Path, line, title, text))
		}
		switch file.Decision {
		case plugin.Deny:
			say(failure, 0, "Out of scope", file.Why)
		case plugin.Ask:
			say("warning", 0, "Needs a maintainer's eye", file.Why)
		case plugin.Allow:
		}
		for _, f := range file.Findings {
			level := "warning"
			if f.Level == finding.Error {
				level = failure
			}
			say(level, f.Line, string(f.Class), f.Kind+f.Explained())
		}
		if o.ledger != "" && !file.Accounted {
			say("notice", 0, "Not in the ledger", unaccounted)
		}
		if file.Unread {
			say("notice", 0, "Not scanned", unscanned)
		}
	}
}

// annotation returns a workflow command in which a file's name stays text. The
// message repeats the name, since a job's log shows nothing else.
func annotation(level, path string, line int, title, text string) string {
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	at, place := "", path
	if line > 0 {
		at, place = fmt.Sprint(",line=", line), fmt.Sprint(path, ":", line)
	}
	message := strings.ReplaceAll(plugin.Printable(place+": "+text), "%", "%25")
	return fmt.Sprintf("::%s file=%s%s,title=%s::%s", level, plugin.Printable(property.Replace(path)), at, property.Replace(title), message)
}

func (o *auditOptions) conclude(t *plugin.Terminal, branch audit.Branch, r auditReport) {
	verdict, rules := t.Paint(plugin.Good, "Passed"), "has no policy file"
	if r.Accepted {
		verdict = t.Paint(plugin.Warning, "Accepted")
	} else if r.Decision == plugin.Deny {
		verdict = t.Paint(plugin.Bad, "Failed")
	}
	if name := branch.Project.Saved().Name; name != "" {
		rules = "gave the policy in " + name
	}
	failing, changed, source := finding.Errors(r.Findings), "changed by commits", "The base, "+o.base+","
	if o.staged {
		changed, source = "staged", "HEAD"
	}
	if branch.First {
		source = "The index"
	}
	t.Printf("%s: %d out of scope, %s, %s, %d for approval. Files %s: %d.\n", verdict, len(r.Denied),
		finding.Count(failing, finding.Error), finding.Count(len(r.Findings)-failing, finding.Warning), len(r.Approval), changed, len(branch.Files))
	t.Printf("%s %s.\n", plugin.Printable(source), plugin.Printable(rules))
}
