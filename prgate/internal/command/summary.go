package command

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/dshplugins/dsh-plugins/prgate/internal/audit"
	"github.com/dshplugins/dsh-plugins/prgate/internal/finding"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// These keep a summary well under the 1 MiB past which GitHub drops it.
const (
	mostInSection = 100
	longestSpan   = 300 // bytes
)

// appendSummary adds the verdict to a file, which other commands of the step may share.
func appendSummary(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

// summary returns the verdict as Markdown, for a job's page. All text from the repository is in code spans.
func summary(branch audit.Branch, report auditReport) string {
	var denied, failing, warnings, approval, unread []string
	for _, file := range branch.Files {
		switch file.Decision {
		case plugin.Deny:
			denied = append(denied, span(file.Path)+": "+span(file.Why))
		case plugin.Ask:
			approval = append(approval, span(file.Path)+": "+span(file.Why))
		case plugin.Allow:
		}
	}
	for _, f := range report.Findings {
		line := span(fmt.Sprint(f.Path, ":", f.Line)) + ": " + span(f.Kind+f.Explained())
		if f.Level == finding.Error {
			failing = append(failing, line)
		} else {
			warnings = append(warnings, line)
		}
	}
	for _, path := range report.Unscanned {
		unread = append(unread, span(path))
	}
	verdict, rules := "passed", "There is no policy file, so only the built-in rules apply."
	if report.Accepted {
		verdict = "accepted by a maintainer"
	} else if report.Decision == plugin.Deny {
		verdict = "failed"
	}
	if name := branch.Project.Saved().Name; name != "" {
		rules = "The policy is " + span(name) + ", as it was before this change."
	}
	return fmt.Sprintf("## prgate: %s\n\nFiles changed: %d. %s\n\n", verdict, len(branch.Files), rules) +
		section("Out of scope", denied) + section("Errors", failing) + section("Warnings", warnings) +
		section("Needs a maintainer's eye", approval) + section("Not scanned", unread)
}

func section(title string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	text := fmt.Sprintf("### %s (%d)\n\n- %s\n", title, len(items), strings.Join(items[:min(len(items), mostInSection)], "\n- "))
	if more := len(items) - mostInSection; more > 0 {
		text += fmt.Sprintf("- and %d more, in the job's log\n", more)
	}
	return text + "\n"
}

// span returns a code span, in which no link, tag or mention takes effect. Its
// delimiter is longer than any run of backticks in the text.
func span(text string) string {
	if text = plugin.Printable(text); len(text) > longestSpan {
		text = strings.ToValidUTF8(text[:longestSpan], "") + "…"
	}
	ticks := "`"
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}
