package command

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dshplugins/dsh-plugins/prgate/internal/gate"
	"github.com/dshplugins/dsh-plugins/prgate/internal/git"
	"github.com/dshplugins/dsh-plugins/prgate/internal/pattern"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

const starter = `# Where a coding agent may write. prgate enforces this in DSH, and
# "prgate audit --base main" does in CI. Try a path with "prgate check PATH".
# Patterns start at the repository's root: * stays in a folder, ** crosses folders.
policies:
  default:
    # Only these may be written. With none, everything may that is not denied.
    # Remove the # from a line to let the agent change that too.
    allow:
%s
    # These may never be written, even where allow covers them.
    deny:
      - "**/*.{pem,key,p12,pfx}"
      # - "**/.env"
`

func initPolicy(ctx context.Context, c gate.Config, t *plugin.Terminal) error {
	root := toolcall.Root(t.Dir)
	names := []string{"agent-pr-gate.yaml", ".agent-pr-gate.yaml"}
	if c.PolicyFile != "" {
		names = []string{c.PolicyFile}
	}
	for i, name := range names {
		if !filepath.IsAbs(name) {
			names[i] = filepath.Join(root, name)
		}
		if _, err := os.Lstat(names[i]); err == nil {
			return fmt.Errorf("%s is there already; edit it, or remove it to start again", names[i])
		}
	}
	allow, lines, err := survey(ctx, root, names[0])
	if err != nil {
		return err
	}
	file, err := os.OpenFile(names[0], os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, starter, strings.Join(lines, "\n"))
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	if t.JSON {
		return t.PrintJSON(map[string]any{"path": names[0], "allow": allow})
	}
	scope := "every path"
	if len(allow) > 0 {
		scope = plugin.Printable(strings.Join(allow, ", "))
	}
	t.Printf("Wrote %s, which applies at once.\nIt allows %s, and denies key files.\nRead it, then commit it so that CI can use it.\n", names[0], scope)
	return nil
}

// survey returns the patterns to allow, and the list's lines with the others as comments.
func survey(ctx context.Context, root, policyFile string) (allow, lines []string, err error) {
	entries, err := os.ReadDir(root)
	if err != nil {
		return nil, nil, err
	}
	var names []string
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() {
			names = append(names, name+"/")
		} else if filepath.Join(root, name) != policyFile {
			names = append(names, name)
		}
	}
	ignored, _ := git.Repo{Root: root}.Ignored(ctx, names) // outside a repository nothing is
	allow = []string{}
	var others []string
	for _, name := range names {
		text := name
		if strings.HasSuffix(name, "/") {
			text += "**"
		} else if ext := filepath.Ext(name); among(ext, ".md .go .py .rs .rb .c .h .java") {
			text = "*" + ext
		}
		if _, err := pattern.Compile(text); err != nil || ignored[name] || among(name, ".git/ .git .dsh-pr-gate/ node_modules/ __pycache__/ venv/") {
			continue
		}
		if !sensitive(name) && text != name && !strings.ContainsAny(name, "*?{") {
			allow = append(allow, text)
		} else {
			others = append(others, "      # - "+strconv.Quote(text))
		}
	}
	slices.Sort(allow)
	allow = slices.Compact(allow)
	// A list without a folder would keep the agent from starting a new project.
	if !slices.ContainsFunc(names, func(name string) bool { return slices.Contains(allow, name+"**") }) && !slices.ContainsFunc(allow, func(p string) bool { return p != "*.md" }) {
		return []string{}, append([]string{`      # - "src/**"`}, others...), nil
	}
	for _, text := range allow {
		lines = append(lines, "      - "+strconv.Quote(text))
	}
	return allow, append(lines, others...), nil
}

// sensitive reports whether a folder usually holds settings, other people's code or what is deployed.
func sensitive(name string) bool {
	return name[0] == '.' || among(strings.ToLower(name), "vendor/ third_party/ infra/ deploy/ terraform/ k8s/ helm/ migrations/ secrets/ certs/ keys/ dist/")
}

func among(word, list string) bool { return slices.Contains(strings.Fields(list), word) }
