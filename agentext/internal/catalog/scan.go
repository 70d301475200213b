package catalog

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dshplugins/dsh-plugins/agentext/internal/frontmatter"
	"github.com/dshplugins/dsh-plugins/agentext/internal/pattern"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

const (
	maxRootBytes = 512 << 20
	leadsOutside = "it is a link that leads outside the project and the user's roots; copy the files in, or link them from a user root"
)

// A scan builds one catalog.
type scan struct {
	catalog  *Catalog
	earlier  map[string]*parsed
	seed     maphash.Seed
	reader   reader
	bounds   []string // where a project's links may lead
	visited  map[visit]string
	winners  map[visit]*parsed
	patterns map[string]*pattern.Pattern
}

type visit struct {
	kind Kind
	name string
}

// parsed is the outcome of reading one file.
type parsed struct {
	File
	definition definition // nil if it was skipped
	notes      []Note
}

func (p *parsed) note(fate Fate, reason string) {
	p.notes = append(p.notes, Note{Path: p.Path, Fate: fate, Reason: reason})
}

func (p *parsed) fault(fate Fate, reason string) {
	p.notes = append(p.notes, Note{Path: p.Path, Fate: fate, Reason: reason, Fault: true})
}

// Discover reads the definitions that apply in the absolute folder dir.
func (f *Finder) Discover(dir string) *Catalog { return f.scan(toolcall.Root(dir), nil) }

// scan reads only the files that differ from those in earlier.
func (f *Finder) scan(project string, earlier map[string]*parsed) *Catalog {
	c := &Catalog{Project: project, parsed: make(map[string]*parsed, len(earlier))}
	c.realProject, _ = resolve(project)
	s := &scan{
		catalog: c, earlier: earlier, seed: f.seed, bounds: []string{c.realProject},
		visited: map[visit]string{}, winners: map[visit]*parsed{}, patterns: map[string]*pattern.Pattern{},
	}
	s.admit(f.roots(project))
	for _, root := range c.Roots {
		room := int64(maxRootBytes)
		for _, file := range (&walk{scan: s, root: root}).list() {
			if room < 0 {
				s.fault(root.Path, fmt.Sprintf("it holds over %d MiB of Markdown, and files from %s on were not read", maxRootBytes>>20, file.rel))
				break
			}
			p := s.load(root, file)
			if p.stamp.size <= maxFile {
				room -= p.stamp.size
			}
			s.add(p)
		}
	}
	c.commandsDigest, c.skillsDigest = seal(c.Commands), seal(c.Skills)
	seal(c.Rules)
	slices.SortStableFunc(c.Notes, func(a, b Note) int { return cmp.Compare(a.Path, b.Path) })
	return c
}

// admit keeps the roots that exist and may be read. A project's root that is also
// the user's, as when the project is the home folder, counts as the user's.
func (s *scan) admit(roots []*Root) {
	for _, r := range roots {
		s.watch(r, r.Path)
		s.catalog.reach = append(s.catalog.reach, r.Path)
		if info, err := os.Stat(r.Path); err == nil && info.IsDir() {
			if r.real, _ = resolve(r.Path); r.User {
				s.bounds = append(s.bounds, r.real)
			}
		} else if _, err := os.Lstat(r.Path); err == nil || os.IsPermission(err) {
			s.fault(r.Path, "it is not a folder that can be read; if it should be a link, check where it leads and that git's core.symlinks is on")
		}
	}
	for _, r := range roots {
		switch {
		case r.real == "":
		case !r.User && slices.ContainsFunc(roots, func(u *Root) bool { return u.User && u.Kind == r.Kind && u.real == r.real }):
		case !r.User && !s.allowed(r.real):
			s.fault(r.Path, leadsOutside)
		default:
			s.catalog.Roots = append(s.catalog.Roots, r)
			s.catalog.reach = append(s.catalog.reach, r.real)
		}
	}
}

func (s *scan) allowed(real string) bool { return inside(s.bounds, real) }

func inside(folders []string, path string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		_, ok := toolcall.Within(folder, path)
		return ok
	})
}

func (s *scan) load(root *Root, file place) *parsed {
	if p := s.earlier[file.path]; p != nil && p.real == file.real && *p.Root == *root && !p.watch().changed() {
		return p
	}
	p := &parsed{File: File{Path: file.path, Root: root, real: file.real}}
	text, stamp, err := s.reader.read(file.real)
	p.stamp = stamp
	if !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "\uFFFD")
		p.note(Repaired, "it is not UTF-8, so some characters were replaced; save it as UTF-8")
	}
	var doc *frontmatter.Document
	if err == nil {
		doc, err = frontmatter.Parse(text)
	}
	switch {
	case err != nil:
		p.fault(Skipped, err.Error())
		return p
	case doc.Unclosed && root.Kind != Commands:
		p.fault(Skipped, `its header has no closing "---" line; add one`)
		return p
	case root.Kind == Commands:
		p.command(doc)
	case root.Kind == Skills:
		p.skill(doc, file.bundle)
	default:
		s.rule(p, doc, file.rel)
	}
	if p.definition != nil {
		for _, repair := range doc.Repairs {
			p.note(Repaired, repair)
		}
	}
	return p
}

// add enters a file in the catalog, unless an earlier one has its name.
func (s *scan) add(p *parsed) {
	c := s.catalog
	c.parsed[p.Path] = p
	c.watched = append(c.watched, p.watch())
	if p.definition != nil {
		key := visit{p.Root.Kind, p.definition.key()}
		if winner := s.winners[key]; winner != nil {
			// Overriding another root is what precedence is for. A clash within one is a slip.
			clash := winner.Root.Path == p.Root.Path
			reason := fmt.Sprintf("shadowed by %s, which also defines %q", winner.Path, key.name)
			if clash {
				reason += "; give one of them another name"
			}
			c.Notes = append(c.Notes, Note{p.Path, Shadowed, reason, clash})
			return
		}
		s.winners[key] = p
	}
	c.Notes = append(c.Notes, p.notes...)
	switch d := p.definition.(type) {
	case *Command:
		c.Commands = append(c.Commands, d)
	case *Skill:
		c.Skills = append(c.Skills, d)
	case *Rule:
		c.Rules = append(c.Rules, d)
	}
}

func (s *scan) watch(root *Root, path string) {
	c, w := s.catalog, watch{path, stampAt(path)}
	if c.watched = append(c.watched, w); root.Kind == Rules {
		c.ruleFolders = append(c.ruleFolders, w)
	}
}

func (s *scan) note(path string, fate Fate, reason string) {
	s.catalog.Notes = append(s.catalog.Notes, Note{Path: path, Fate: fate, Reason: reason})
}

func (s *scan) fault(path, reason string) {
	s.catalog.Notes = append(s.catalog.Notes, Note{Path: path, Fate: Skipped, Reason: reason, Fault: true})
}
