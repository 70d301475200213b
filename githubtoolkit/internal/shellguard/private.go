package shellguard

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/dshplugins/dsh-plugins/githubtoolkit/internal/action"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

// A reader reads files for a question. Other plugins' guards judge the same command, and their
// denial comes before any question. But the agent logs a question, so the reader holds back
// what may be private.
type reader struct{ dir, project string }

func newReader(caller plugin.Caller) reader {
	project, _ := caller.Project() // with none, nothing lies in it
	return reader{caller.Dir, project}
}

// read returns a file's text, or why it is not shown.
func (r reader) read(path string) (text, unseen string) {
	found, err := toolcall.Locate(r.dir, path)
	if err != nil {
		return "", "it cannot be read"
	}
	if unseen := r.offLimits(found.Real); unseen != "" {
		return "", unseen
	}
	switch text, err = action.ReadText(found.Real, path); {
	case errors.Is(err, fs.ErrNotExist):
		return "", "it does not exist yet"
	case err != nil:
		return "", "it cannot be read as text of up to 1 MiB"
	case strings.Contains(text, "PRIVATE KEY-----"):
		return "", "it holds a private key"
	}
	return text, ""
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
