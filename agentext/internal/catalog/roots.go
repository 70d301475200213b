package catalog

import (
	"fmt"
	"hash/maphash"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Kind is a kind of definition, and the name of its folder.
type Kind string

// The kinds.
const (
	Commands Kind = "commands"
	Skills   Kind = "skills"
	Rules    Kind = "rules"
)

// A Root is a folder that holds definitions of one kind.
type Root struct {
	Path   string
	Kind   Kind
	Source string // project-dsh, project-agents, user-dsh, user-agents or custom, as in DSH
	Rank   int    // lower wins; just after DSH's own rank for the same folder
	User   bool   // it is the user's own, so its links may lead anywhere

	real string // with links resolved; "" if it is absent
}

const (
	userDSH   = "user-dsh"
	extraRank = 510
	lastRank  = 599 // DSH's bundled skills have 600
)

// A Finder knows where definitions are kept.
type Finder struct {
	home, dshHome, agentsHome string
	extra                     []string
	seed                      maphash.Seed
}

// NewFinder takes the user's home folder ("" if unknown), the environment and the
// extraRoots setting. DSH_HOME replaces ~/.dsh and DSH_AGENTS_HOME replaces
// ~/.agents, as they do in DSH.
func NewFinder(home string, getenv func(string) string, extraRoots []string) (*Finder, error) {
	f := &Finder{home: home, seed: maphash.MakeSeed()}
	folder := func(variable, standard string) string {
		path := getenv(variable)
		if strings.TrimSpace(path) == "" {
			path = standard
		}
		if path = f.expand(path); path != "" {
			path, _ = filepath.Abs(path)
		}
		return path
	}
	f.dshHome, f.agentsHome = folder("DSH_HOME", "~/.dsh"), folder("DSH_AGENTS_HOME", "~/.agents")
	for _, given := range extraRoots {
		path := f.expand(strings.TrimSpace(given))
		if !filepath.IsAbs(path) && !filepath.IsLocal(path) {
			return nil, fmt.Errorf(`extraRoots holds %q; give a folder inside the project, such as ".claude", or a full path`, given)
		}
		path = filepath.Clean(path)
		if slices.Contains([]Kind{Commands, Skills, Rules}, Kind(filepath.Base(path))) && strings.HasPrefix(filepath.Base(filepath.Dir(path)), ".") && filepath.Dir(path) != "." {
			return nil, fmt.Errorf("extraRoots holds %q; give the folder above it, %q", given, filepath.Dir(given))
		}
		f.extra = append(f.extra, path)
	}
	return f, nil
}

// expand returns "" for a path in a home that is unknown.
func (f *Finder) expand(path string) string {
	if path != "~" && !strings.HasPrefix(path, "~/") && !strings.HasPrefix(path, `~\`) {
		return path
	}
	if f.home == "" {
		return ""
	}
	return filepath.Join(f.home, path[min(2, len(path)):])
}

// roots lists every folder to look in, in order of precedence.
func (f *Finder) roots(project string) (roots []*Root) {
	add := func(base, source string, rank int, user bool) {
		for _, r := range below(base, source == "custom") {
			r.Source, r.Rank, r.User = source, min(rank, lastRank), user
			roots = append(roots, r)
		}
	}
	add(filepath.Join(project, ".dsh"), "project-dsh", 101, false)
	add(filepath.Join(project, ".agents"), "project-agents", 201, false)
	add(f.dshHome, userDSH, 401, true)
	add(f.agentsHome, "user-agents", 501, true)
	for i, path := range f.extra {
		if !filepath.IsAbs(path) {
			add(filepath.Join(project, path), "custom", extraRank+i, false)
		}
	}
	for i, path := range f.extra {
		// "." is the project alone: ~/rules need have nothing to do with agents.
		if !filepath.IsAbs(path) && path != "." {
			path = f.expand("~/" + path)
		}
		if filepath.IsAbs(path) {
			add(path, "custom", extraRank+len(f.extra)+i, true)
		}
	}
	return roots
}

// below lists the roots in base. Another tool's folder may use Copilot's names.
func below(base string, foreign bool) (roots []*Root) {
	if base == "" {
		return nil
	}
	for _, kind := range []Kind{Commands, Skills, Rules} {
		roots = append(roots, &Root{Path: filepath.Join(base, string(kind)), Kind: kind})
	}
	if foreign {
		roots = append(roots, &Root{Path: filepath.Join(base, "prompts"), Kind: Commands}, &Root{Path: filepath.Join(base, "instructions"), Kind: Rules})
	}
	return roots
}

// Unused returns the extraRoots entries that would add folders which exist and
// which c does not read.
func (f *Finder) Unused(c *Catalog) (entries []string) {
	unread := func(r *Root) bool {
		real, err := resolve(r.Path)
		info, statErr := os.Stat(real)
		return err == nil && statErr == nil && info.IsDir() && !slices.ContainsFunc(c.Roots, func(used *Root) bool { return used.real == real })
	}
	for _, entry := range []string{".claude", ".cursor", ".github", ".codex", ".opencode", ".windsurf", "~/.claude", "~/.cursor", "~/.codex", "~/.dsh", "~/.agents"} {
		base := f.expand(entry)
		if base == entry {
			base = filepath.Join(c.Project, entry)
		}
		if !slices.Contains(f.extra, entry) && slices.ContainsFunc(below(base, true), unread) && base != f.dshHome && base != f.agentsHome {
			entries = append(entries, entry)
		}
	}
	return entries
}
