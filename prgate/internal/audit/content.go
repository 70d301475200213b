package audit

import (
	"bytes"
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/dshplugins/dsh-plugins/prgate/internal/change"
	"github.com/dshplugins/dsh-plugins/prgate/internal/finding"
	"github.com/dshplugins/dsh-plugins/prgate/internal/git"
	"github.com/dshplugins/dsh-plugins/prgate/internal/review"
	"github.com/dshplugins/dsh-plugins/prgate/internal/source"
)

// maxPartSize bounds the bytes of text that are reviewed together. A larger change is reviewed in parts.
const maxPartSize = 32 << 20

// A side is one end of an edit. The zero value stands for no file.
type side struct {
	git.Blob
	size int
	read func() ([]byte, bool) // nil if git has the content
}

// An edit is one file of a change, before it is read.
type edit struct {
	path          string
	from          string // the name that it had, if git saw it move
	before, after side
	seen          func(after []byte) // may be nil
}

// A reviewer reads edits and gives them to the checks of content.
type reviewer struct {
	repo     git.Repo
	settings review.Settings
	tree     change.Tree
}

// reviewed is what the checks made of some edits, by path.
type reviewed struct {
	findings map[string][]finding.Finding
	unread   map[string]bool // one side is too large, or missing
}

func (r reviewer) review(ctx context.Context, edits []edit) (reviewed, error) {
	result := reviewed{map[string][]finding.Finding{}, map[string]bool{}}
	sizes, contents, err := r.fetchSizes(ctx, idsToFetch(edits))
	if err != nil {
		return result, err
	}
	var readable []edit
	for _, e := range edits {
		if e.before.measure(sizes) && e.after.measure(sizes) {
			readable = append(readable, e)
		} else if e.after.IsFile() {
			result.unread[e.path] = true
		}
	}
	// Sort so that the old and new names of a moved file fall in the same part.
	key := func(e edit) string { return path.Base(cmp.Or(e.from, e.path)) }
	slices.SortStableFunc(readable, func(a, b edit) int { return cmp.Compare(key(a), key(b)) })
	for len(readable) > 0 {
		n := 0
		for held := 0; n < len(readable) && (held < maxPartSize || held < 2*maxPartSize && key(readable[n]) == key(readable[n-1])); n++ {
			held += readable[n].before.size + readable[n].after.size
		}
		if err := r.reviewPart(ctx, readable[:n], n == len(edits), contents, result); err != nil {
			return result, err
		}
		readable = readable[n:]
	}
	return result, nil
}

// fetchSizes returns the sizes of blobs. A turn usually needs only a few small ones, and then it returns
// their contents too, from the same run of git. Otherwise contents is nil.
func (r reviewer) fetchSizes(ctx context.Context, ids []string) (sizes map[string]int, contents map[string][]byte, err error) {
	const few = 64
	if len(ids) <= few {
		if contents, err := r.repo.ContentsWithin(ctx, ids, MaxFile); err == nil {
			sizes = map[string]int{}
			for id, data := range contents {
				sizes[id] = len(data)
			}
			return sizes, contents, nil
		}
	}
	sizes, err = r.repo.Sizes(ctx, ids)
	return sizes, nil, err
}

// reviewPart judges edits together. It fetches their contents if those are nil. whole says that there are no others.
func (r reviewer) reviewPart(ctx context.Context, edits []edit, whole bool, contents map[string][]byte, result reviewed) (err error) {
	if contents == nil {
		if contents, err = r.repo.Contents(ctx, idsToFetch(edits)); err != nil {
			return err
		}
	}
	set := change.Set{Tree: r.tree}
	for _, e := range edits {
		before, hasBefore := e.before.load(contents)
		after, hasAfter := e.after.load(contents)
		if !hasBefore || !hasAfter {
			result.unread[e.path] = true
			continue
		}
		if e.seen != nil && e.after.IsFile() {
			e.seen(after)
		}
		if e.before.IsFile() || e.after.IsFile() {
			set.Files = append(set.Files, change.File{Path: e.path, Before: text(before), After: text(after), Existed: e.before.IsFile(), Exists: e.after.IsFile()})
		}
	}
	set.Whole = whole && len(set.Files) == len(edits)
	slices.SortFunc(set.Files, func(a, b change.File) int { return cmp.Compare(a.Path, b.Path) })
	for _, f := range review.Change(set, r.settings) {
		result.findings[f.Path] = append(result.findings[f.Path], f)
	}
	return ctx.Err()
}

// idsToFetch returns the ids of the contents that must come from git.
func idsToFetch(edits []edit) []string {
	var blobs []git.Blob
	for _, e := range edits {
		for _, s := range []side{e.before, e.after} {
			if s.IsFile() && s.read == nil {
				blobs = append(blobs, s.Blob)
			}
		}
	}
	return ids(blobs)
}

// measure gives the side its size, and reports whether it can be read.
func (s *side) measure(sizes map[string]int) bool {
	known := true
	if s.IsFile() && s.read == nil {
		s.size, known = sizes[s.ID]
	}
	return known && s.size <= MaxFile
}

func (s side) load(contents map[string][]byte) ([]byte, bool) {
	if s.IsFile() && s.read != nil {
		return s.read()
	}
	return contents[s.ID], true
}

// text returns a file's bytes as UTF-8, or nil if the file is binary. One stray NUL byte does not make it
// binary.
func text(data []byte) []byte {
	data = source.Text(data)
	if sample := data[:min(len(data), 8000)]; bytes.Count(sample, []byte{0}) > 1+len(sample)/500 {
		return nil
	}
	return data
}

// ids returns each content's id once.
func ids(blobs []git.Blob) []string {
	var found []string
	for _, b := range blobs {
		if b.ID != "" {
			found = append(found, b.ID)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// commonFindings keeps the findings that others has too. Given the findings against two earlier versions of
// a file, it leaves what is new compared with both.
func commonFindings(findings, others []finding.Finding) []finding.Finding {
	type place struct {
		kind string
		line int
	}
	both := map[place]bool{}
	for _, f := range others {
		both[place{f.Kind, f.Line}] = true
	}
	return slices.DeleteFunc(findings, func(f finding.Finding) bool { return !both[place{f.Kind, f.Line}] })
}
