package shellguard

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/action"
	"github.com/dshplugins/dsh-plugins/shared/agent"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

// minSecret is the length below which a dotenv value could be in a text by chance.
const minSecret = 8

// A reader reads files for a question. Other plugins' guards judge the same command, and their
// denial comes before any question. But the agent logs a question, and its own rules for reading
// do not cover gh, so the reader holds back what may be private.
type reader struct {
	dir, project string
	// In Claude Code: whether it may hand a question to the model, and the patterns that it keeps from Read.
	relays bool
	unread []string
}

func newReader(caller plugin.Caller, host agent.Agent) reader {
	r := reader{dir: caller.Dir}
	r.project, _ = caller.Project() // with none, nothing lies in it
	if host.Program != "claude" {
		return r
	}
	r.relays = strings.HasPrefix(os.Getenv("CLAUDE_CODE_ENTRYPOINT"), "sdk") // as with --print
	for _, folder := range []string{host.Home, filepath.Join(r.project, ".claude"), filepath.Join(caller.Workspace, ".claude")} {
		for _, name := range []string{"settings.json", "settings.local.json"} {
			var settings struct{ Permissions struct{ Deny, Ask []string } }
			text, _ := action.ReadText(filepath.Join(folder, name), name)
			_ = json.Unmarshal([]byte(text), &settings) // an absent or broken file has no rules
			for _, rule := range slices.Concat(settings.Permissions.Deny, settings.Permissions.Ask) {
				if tool, pattern, _ := strings.Cut(rule, "("); tool == "Read" {
					r.unread = append(r.unread, strings.TrimSuffix(pattern, ")"))
				}
			}
		}
	}
	return r
}

// read returns a file's text, or why it is not shown.
func (r reader) read(path string) (text, unseen string) {
	found, err := toolcall.Locate(r.dir, path)
	switch {
	case err != nil:
		return "", "it cannot be read"
	case r.relays:
		return "", "without its terminal, Claude Code may give this question to the model"
	case slices.ContainsFunc(r.unread, func(pattern string) bool { return mayCover(pattern, path) || mayCover(pattern, found.Real) }):
		return "", "your permission rules may keep it from being read"
	}
	if unseen := r.offLimits(found.Real); unseen != "" {
		return "", unseen
	}
	switch text, err = action.ReadText(found.Real, path); {
	case errors.Is(err, fs.ErrNotExist):
		return "", "it does not exist yet"
	case err != nil:
		return "", "it cannot be read as text of up to 1 MiB"
	}
	if secret := r.secretIn(text); secret != "" {
		return "", "it holds " + secret
	}
	return text, ""
}

// mayCover reports whether a path has each plain part of a pattern. It errs towards yes.
func mayCover(pattern, path string) bool {
	if at := strings.IndexAny(pattern, `[{\`); at >= 0 {
		pattern = pattern[:at] + "*"
	}
	path = strings.ToLower(filepath.ToSlash(path)) + "/"
	for name := range strings.SplitSeq(strings.ToLower(pattern), "/") {
		if slices.Contains([]string{"", ".", "..", "~"}, name) {
			continue
		}
		for part := range strings.FieldsFuncSeq("/"+name+"/", func(r rune) bool { return r == '*' || r == '?' }) {
			if !strings.Contains(path, part) {
				return false
			}
		}
	}
	return true
}

// offLimits says why the file at a real path is not shown, or returns "". Markdown is what a
// body is written in, so it is shown also where other files are taken to be private.
func (r reader) offLimits(path string) string {
	markdown := strings.EqualFold(filepath.Ext(path), ".md")
	for _, root := range []string{r.project, os.TempDir(), "/tmp"} {
		resolved, _ := filepath.EvalSymlinks(root)
		rel, ok := toolcall.Within(cmp.Or(resolved, root), path)
		switch {
		case !ok:
		case markdown:
			return ""
		case strings.Contains("/"+strings.TrimPrefix(rel, ".github/"), "/.") || strings.EqualFold(filepath.Ext(path), ".env"):
			return "a file of that name may hold secrets"
		case root == r.project || !strings.Contains(rel, "/"): // a temporary folder's subfolders belong to other programs
			return ""
		}
	}
	return "it lies outside the project"
}

// secretIn names a private key in text, or a value that the project's .env or .env.local has
// under the name of a secret.
func (r reader) secretIn(text string) string {
	if strings.Contains(text, "PRIVATE KEY-----") {
		return "a private key"
	}
	for _, file := range []string{".env", ".env.local"} {
		dotenv, _ := action.ReadText(filepath.Join(r.project, file), file) // most projects have none
		for line := range strings.Lines(dotenv) {
			name, value, _ := strings.Cut(line, "=")
			name = strings.ToUpper(name)
			if !slices.ContainsFunc([]string{"KEY", "TOKEN", "SECRET", "PASS"}, func(word string) bool { return strings.Contains(name, word) }) {
				continue
			}
			value, _, _ = strings.Cut(value, " #")
			if value = strings.Trim(value, " \t\n\"'"); len(value) >= minSecret && strings.Contains(text, value) {
				return "a secret from " + file
			}
		}
	}
	return ""
}
