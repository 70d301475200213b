// Package tools holds github_search and github_get.
package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/google/go-github/v66/github"

	"github.com/dshplugins/dsh-plugins/githubsearch/internal/api"
	"github.com/dshplugins/dsh-plugins/githubsearch/internal/quote"
	"github.com/dshplugins/dsh-plugins/githubsearch/internal/skills"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

// Plugin declares githubsearch.
func Plugin() plugin.Plugin[Config] {
	return plugin.Plugin[Config]{
		Name: "githubsearch", Summary: "Searches and reads GitHub, read-only, with no set-up",
		Bundle: "dsh-plugin-github", Row: "github", New: features,
		Clashes: map[string]string{"dsh-github-toolkit": "github_search", "dsh-github-gate": "github_search"},
	}
}

type tools struct {
	config Config
	base   *url.URL
	client *api.Client
}

func features(c Config) (plugin.Features, error) {
	base, err := c.base()
	if err != nil {
		return plugin.Features{}, err
	}
	t := &tools{config: c, base: base, client: api.New(api.Options{
		Base: base, Token: c.token(), TokenEnv: cmp.Or(c.tokenVariable(), "the config key tokenEnv"), UserAgent: c.UserAgent,
		Timeout: time.Duration(c.RequestTimeoutMs) * time.Millisecond,
	})}
	return plugin.Features{
		Tools: []plugin.Tool{
			tool(t, "github_search", "Search GitHub. Read a hit with github_get.", t.search,
				"{kind}", "“{query}”", "page {page}"),
			tool(t, "github_get", "Read from GitHub: a repository's summary, an issue or pull request with its comments, a file, directory, commit, comparison or release. Give url, or owner and repo.", t.get,
				"{kind}", "{url}", "{owner}/{repo}", "#{number}", "{path}", "at {ref}", "from line {startLine}", "from comment {startComment}"),
		},
		Skills: plugin.SkillsIn(skills.Files),
		Doctor: t.doctor,
		Env:    c.variables(),
	}, nil
}

// A report is a tool's result: lines for the model, and the same facts for a program.
type report struct {
	lines   []string
	noticed bool
	hides   bool // some Markdown in it has a comment
	data    any
}

func (r *report) add(format string, args ...any) {
	r.lines = append(r.lines, fmt.Sprintf(format, args...))
}

// quoted adds other people's text, the first time after the notice that says what it is.
func (r *report) quoted(text string) {
	r.add("%s%s", when(!r.noticed, quote.Notice+"\n"), quote.Block(text))
	r.noticed = true
}

// commentNote ends a report whose Markdown has a comment. Most come from harmless templates, so it is no warning.
const commentNote = "GitHub's page hides <!-- comments --> outside code, so the person may not have seen those above."

// markdown notes that the report shows a text that GitHub's page renders.
func (r *report) markdown(text string) { r.hides = r.hides || strings.Contains(text, "<!--") }

// tool wraps run with a deadline and a session. Every result and error leaves the plugin
// through it.
func tool[In any](t *tools, name, doc string, run func(context.Context, *api.Session, In) (report, error), rowTarget ...string) plugin.Tool {
	declared := plugin.NewTool(name, doc, func(ctx context.Context, _ plugin.Caller, in In) (plugin.Result, error) {
		ctx, cancel := context.WithTimeout(ctx, time.Duration(t.config.TimeoutMs)*time.Millisecond)
		defer cancel()
		var r report
		warning, failure := t.client.Do(func(s *api.Session) (err error) {
			r, err = run(ctx, s, in)
			return err
		})
		if failure != nil {
			return plugin.Result{}, errors.New(t.client.Scrub(failure.Error() + when(warning != "", "\n"+warning)))
		}
		if r.hides {
			r.add(commentNote)
		}
		if warning != "" {
			r.add("%s", warning)
		}
		data, err := json.Marshal(r.data)
		return plugin.Result{Text: t.client.Scrub(strings.Join(r.lines, "\n")), Data: json.RawMessage(t.client.Scrub(string(data)))}, err
	})
	declared.ArgumentCode, declared.Remote, declared.Target = string(api.BadArgument), true, rowTarget
	return declared
}

// join lists the parts that are not empty.
func join(parts ...string) string {
	kept := parts[:0]
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, ", ")
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// exact shows a name on one line with its spaces kept, so that it can be asked for.
func exact(name string) string { return quote.Reveal(plugin.Printable(name)) }

func labelled(label, value string) string { return when(value != "", label+" "+value) }

func day(t github.Timestamp) string { return when(!t.IsZero(), t.UTC().Format(time.DateOnly)) }

func counted(n int, noun string) string { return fmt.Sprintf("%d %s%s", n, noun, when(n != 1, "s")) }
