package policy

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/dshplugins/dsh-plugins/prgate/internal/pattern"
	"github.com/dshplugins/dsh-plugins/shared/toolcall"
)

// A Project is the policy of one project at one moment. Take a new one for each
// tool call. It is safe for concurrent use.
type Project struct {
	judge          *Judge
	start          string // the folder from which the root was found
	root, realRoot string
	fold           pattern.Fold
	file           policyFile
	places         func() builtInPlaces // looked up at first use, since most commands write nothing
	saved          Saved
	exempt         bool
	err            error
}

// Project reads the policy for the project that holds the absolute folder dir.
// A policy that cannot be used is reported by Err, and denies every write.
func (j *Judge) Project(dir string) *Project {
	p := j.bare(dir)
	if p.err == nil {
		p.file, p.err = p.loadFile()
	}
	return p
}

// bare returns a project without its policy file.
func (j *Judge) bare(dir string) *Project {
	p := &Project{judge: j, start: dir, root: toolcall.Root(dir), places: func() builtInPlaces { return builtInPlaces{} }}
	root, err := toolcall.Locate(p.root, ".")
	if err != nil {
		p.err = fmt.Errorf("no project root: %w", err)
		return p
	}
	p.realRoot, p.fold = root.Real, j.foldOf(root.Real)
	p.places = sync.OnceValue(func() builtInPlaces { return builtInPlaces{p.ledgerPlaces(), p.gatedPlaces(), p.controlPlaces()} })
	return p
}

// Root returns the project's root folder, spelled as the directory given was.
func (p *Project) Root() string { return p.root }

// Name returns the name that git gives to a ruling's file, or false if that is outside the project.
func (p *Project) Name(r Ruling) (string, bool) { return toolcall.Within(p.realRoot, r.Real) }

// Err returns why the policy cannot be used, with file, line and cause, or nil.
func (p *Project) Err() error { return p.err }

// relative returns the name that abs has in the project, counting from where it
// first enters: at the root under any spelling, or through a link from outside.
func (p *Project) relative(abs string) (string, bool) {
	for _, root := range []string{p.root, p.realRoot} {
		if rel, ok := toolcall.Within(root, abs); ok {
			return rel, true
		}
	}
	root, err := os.Stat(p.realRoot)
	if err != nil {
		return "", false
	}
	for _, prefix := range prefixes(abs) {
		info, err := os.Lstat(prefix)
		if err != nil {
			break
		}
		rest, _ := toolcall.Within(prefix, abs)
		if os.SameFile(info, root) {
			return rest, true
		}
		if !isLink(info) {
			continue
		}
		if target, err := toolcall.Locate("", prefix); err == nil && target.Real != prefix {
			if rel, ok := p.relative(target.Real); ok {
				return path.Join(rel, rest), true
			}
		}
	}
	return "", false
}

// prefixes lists the folders on the way to a clean path, outermost first, then the path.
func prefixes(clean string) []string {
	var found []string
	for i := len(filepath.VolumeName(clean)) + 1; i < len(clean); i++ {
		if os.IsPathSeparator(clean[i]) {
			found = append(found, clean[:i])
		}
	}
	return append(found, clean)
}

// isLink includes Windows junctions, which count as irregular files.
func isLink(info fs.FileInfo) bool { return info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 }

// A target is a path under judgement.
type target struct {
	toolcall.Path
	insideNames   []string    // its names in the project, the spelled one first
	outside       []string    // the places outside where a write may land
	spelledInside bool        // it is spelled as a path in the project
	info          fs.FileInfo // nil if it does not exist
}

func (p *Project) locate(dir, name string) (target, error) {
	found, err := toolcall.Locate(dir, name)
	if err != nil {
		return target{}, err
	}
	t := p.target(found)
	t.info, _ = os.Stat(found.Real)
	return t, nil
}

func (p *Project) target(found toolcall.Path) target {
	t := target{Path: found}
	for i, abs := range append([]string{found.Spelled, found.Real}, found.Also...) {
		if rel, ok := p.relative(abs); ok {
			t.insideNames, t.spelledInside = append(t.insideNames, rel), t.spelledInside || i == 0
		} else if i > 0 {
			t.outside = append(t.outside, abs)
		}
	}
	t.insideNames = slices.Compact(t.insideNames)
	return t
}

// isScratch reports whether a path outside the project is a temporary file. When the
// project is itself in a temporary folder, climbing out of it does not make one.
func (p *Project) isScratch(dir, name string, t target) bool {
	outsideTemp := func(abs string) bool {
		return !slices.ContainsFunc(p.judge.temps, func(temp string) bool {
			_, ok := toolcall.Within(temp, abs)
			return ok
		})
	}
	if outsideTemp(t.Spelled) || slices.ContainsFunc(t.outside, outsideTemp) {
		return false
	}
	if outsideTemp(p.realRoot) {
		return true
	}
	start, _, _ := strings.Cut(filepath.ToSlash(name), "/../")
	if !filepath.IsAbs(name) {
		start = dir
	}
	_, startsInside := p.relative(filepath.Clean(start))
	return !startsInside
}
