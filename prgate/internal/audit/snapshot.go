// Package audit finds what changed, in a work tree since a snapshot or on a
// branch since its base, and judges it by the policy. It changes nothing.
package audit

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dshplugins/dsh-plugins/prgate/internal/git"
	"github.com/dshplugins/dsh-plugins/prgate/internal/ledger"
	"github.com/dshplugins/dsh-plugins/prgate/internal/policy"
	"github.com/dshplugins/dsh-plugins/prgate/internal/residue"
	"github.com/dshplugins/dsh-plugins/shared/plugin"
)

const (
	// MaxFile is the size of the largest file whose content is read. A larger one
	// is compared by size and time, and is not scanned.
	MaxFile = 16 << 20
	// A snapshot reads this much of the files that are already dirty.
	snapshotBytes = 32 << 20
	snapshotFiles = 500
	maxMerged     = 64 << 10
	// maxIgnored bounds the entries read in ignored folders that a deny rule names.
	maxIgnored = 5000
	// A file modified this recently may change again without getting a new timestamp.
	timestampResolution = 2 * time.Second
)

// A Version is a file at one moment. The zero value stands for no file.
type Version struct {
	git.Blob        // without an ID if the file was not read
	Plain    string `json:",omitempty"` // the ID with LF line ends, if that differs
	Size     int64  `json:",omitempty"`
	Time     int64  `json:",omitempty"` // of its last change, in Unix nanoseconds; 0 for a version in git

	// For a snapshot's files: where the copy is, or else the marks of the findings;
	// and, to recognise a merge, a tracked one's hashed lines.
	Copied bool     `json:",omitempty"`
	At     int64    `json:",omitempty"`
	Marks  []uint64 `json:",omitempty"`
	Lines  []uint64 `json:",omitempty"`
}

// Exists reports whether there is a file.
func (v Version) Exists() bool { return v.Mode != "" }

// InGit reports whether the version is one that a commit holds.
func (v Version) InGit() bool { return v.Exists() && v.Time == 0 }

// Holds reports whether data is the version's content.
func (v Version) Holds(data []byte) bool {
	s := Snapshot{SHA256: len(v.ID) > 40}
	id, plain := s.ids(data)
	return v.ID != "" && (v.ID == id || v.InGit() && v.ID == plain)
}

// same reports whether two versions are equal, apart from the line ends that git may convert on checkout.
func (v Version) same(w Version) bool {
	switch {
	case v.Mode != w.Mode:
		return false
	case v.ID == "" || w.ID == "":
		return v.Size == w.Size && v.Time == w.Time
	}
	return v.ID == w.ID || v.ID == w.Plain || w.ID == v.Plain
}

// A Snapshot is a work tree at the start of a turn. It holds no file's text but the policy's.
type Snapshot struct {
	Root    string
	Copies  string // the file with the texts of some that were dirty
	Taken   time.Time
	Head    string
	SHA256  bool
	Files   map[string]Version // those that git's commit does not describe
	Ignored []string           // sorted
	Stashes []string
	Merging []string
	Reflog  int64 // the sizes of the reflog and the ledger, where the turn's own entries start
	Ledger  int64
	Policy  policy.Saved
	Broken  bool // the policy could not be used
}

// Take makes a snapshot of a project, which must be a repository. It may create the file copies, for the caller to remove.
func Take(ctx context.Context, project *policy.Project, book ledger.Ledger, copies string) (*Snapshot, error) {
	repo := git.Repo{Root: project.Root()}
	s := &Snapshot{
		Root: repo.Root, Copies: copies, Taken: time.Now(), Files: map[string]Version{}, Stashes: repo.Stashes(), Merging: repo.Merging(),
		Reflog: repo.LogSize(), Ledger: book.Size(), Policy: project.Saved(), Broken: project.Err() != nil,
	}
	status, err := repo.WorkTree(ctx)
	if err != nil {
		return nil, err
	}
	s.Head, s.SHA256, s.Ignored = status.Head, status.SHA256, slices.Sorted(slices.Values(status.Ignored))
	for _, name := range slices.Concat(slices.Collect(maps.Keys(status.Dirty)), protectedIgnored(project, status.Ignored)) {
		s.Files[name] = s.stat(name)
	}
	var store *os.File
	if len(status.Dirty) > 0 {
		store = createCopies(copies)
		defer func() { _ = store.Close() }() // a copy is checked by its hash when it is read
	}
	for _, name := range withinBudget(s.Files, status) {
		v := s.Files[name]
		data, ok := s.read(name, &v)
		if dirty, isDirty := status.Dirty[name]; ok && isDirty { // not an ignored file
			s.remember(name, &v, data, store)
			if dirty.Tracked && v.Size <= maxMerged {
				v.Lines = residue.Lines(data)
			}
		}
		s.Files[name] = v
	}
	return s, nil
}

// withinBudget picks the files to read: the newest, as the likeliest to be worked on, with tracked ones first.
func withinBudget(files map[string]Version, status git.Status) (picked []string) {
	untracked := func(name string) int64 {
		if status.Dirty[name].Tracked {
			return 0
		}
		return 1
	}
	names := slices.SortedFunc(maps.Keys(files), func(a, b string) int {
		return cmp.Or(cmp.Compare(untracked(a), untracked(b)), cmp.Compare(files[b].Time, files[a].Time))
	})
	left := int64(snapshotBytes)
	for _, name := range names[:min(len(names), snapshotFiles)] {
		if size := files[name].Size; size <= min(left, MaxFile) {
			picked, left = append(picked, name), left-size
		}
	}
	return picked
}

// protectedIgnored returns the files that git ignores but that the policy still protects.
func protectedIgnored(project *policy.Project, ignored []string) []string {
	if project.Err() != nil {
		return nil
	}
	var names []string
	exempt, visited := project.Exempt(), 0
	consider := func(name string) {
		if r := exempt.DecideName(name); r.Decision != plugin.Allow && r.MatchedBy != policy.ByLedger {
			names = append(names, name)
		}
	}
	for _, name := range ignored {
		folder, isFolder := strings.CutSuffix(name, "/")
		if !isFolder {
			consider(name)
			continue
		}
		if !project.DeniesIn(folder) {
			continue
		}
		_ = fs.WalkDir(os.DirFS(project.Root()), folder, func(name string, d fs.DirEntry, err error) error {
			switch visited++; {
			case visited > maxIgnored:
				return fs.SkipAll
			case err != nil:
			case !d.IsDir():
				consider(name)
			case !project.DeniesIn(name):
				return fs.SkipDir
			}
			return nil
		})
	}
	return names
}

// stat returns a file's version without its ID.
func (s *Snapshot) stat(name string) Version {
	abs := filepath.Join(s.Root, name)
	info, err := os.Lstat(abs)
	if err != nil {
		return Version{}
	}
	v := Version{Size: info.Size(), Time: info.ModTime().UnixNano()}
	switch mode := info.Mode(); {
	case mode&fs.ModeSymlink != 0:
		v.Mode = git.Link
	case mode.IsRegular() && mode&0o100 != 0:
		v.Mode = "100755"
	case mode.IsRegular():
		v.Mode = "100644"
	case mode.IsDir() && git.Repo{Root: abs}.Exists():
		return Version{Blob: git.Blob{Mode: git.Submodule}}
	default:
		return Version{}
	}
	return v
}

// read gives v its ID, and returns the file's bytes or a link's target.
func (s *Snapshot) read(name string, v *Version) (data []byte, ok bool) {
	var err error
	switch abs := filepath.Join(s.Root, name); {
	case !v.Exists() || v.Mode == git.Submodule || v.Size > MaxFile:
		return nil, false
	case v.Mode == git.Link:
		var target string
		target, err = os.Readlink(abs)
		data = []byte(target)
	default:
		data, err = os.ReadFile(abs)
	}
	if err != nil {
		return nil, false
	}
	v.ID, v.Plain = s.ids(data)
	return data, true
}

// ids returns the [Version.ID] and [Version.Plain] of a content.
func (s *Snapshot) ids(data []byte) (id, plain string) {
	if bytes.Contains(data, []byte("\r\n")) {
		plain = git.Hash("blob", bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), s.SHA256)
	}
	return git.Hash("blob", data, s.SHA256), plain
}

// wasIgnored reports whether git ignored a file when the snapshot was taken.
func (s *Snapshot) wasIgnored(name string) bool {
	_, found := slices.BinarySearch(s.Ignored, name)
	for dir := path.Dir(name); !found && dir != "."; dir = path.Dir(dir) {
		_, found = slices.BinarySearch(s.Ignored, dir+"/")
	}
	return found
}
