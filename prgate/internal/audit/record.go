package audit

import (
	"path"
	"slices"

	"github.com/dshplugins/dsh-plugins/prgate/internal/ledger"
)

// A Record is what a ledger says was written, by path.
type Record map[string]*written

type written struct {
	sums, kinds []string
	removed     bool
}

// ReadRecord reads a ledger from an offset. Damaged lines account for nothing.
func ReadRecord(book ledger.Ledger, offset int64) (Record, error) {
	r := Record{}
	err := book.ReadSince(offset, func(_ int, e ledger.Entry, _ error) bool {
		if e.Action != ledger.Written {
			return true
		}
		if r[e.Path] == nil {
			r[e.Path] = &written{}
		}
		w := r[e.Path]
		if e.FileSha256 == "" {
			e.FileSha256 = e.ContentSha256 // all that the JavaScript plugin recorded
		}
		w.sums, w.kinds, w.removed = append(w.sums, e.FileSha256), append(w.kinds, e.ResidueKinds...), w.removed || e.Deleted
		return true
	})
	return r, err
}

// Has reports whether any line names the file.
func (r Record) Has(name string) bool { return r[name] != nil }

// Wrote reports whether a line gives the file this SHA-256.
func (r Record) Wrote(name, sum string) bool {
	return sum != "" && r.Has(name) && slices.Contains(r[name].sums, sum)
}

// Told reports whether a line gives the file this kind of residue.
func (r Record) Told(name, kind string) bool {
	return r.Has(name) && slices.Contains(r[name].kinds, kind)
}

// Removed reports whether a line deletes the file, or a folder above it.
func (r Record) Removed(name string) bool {
	for ; name != "." && name != "/"; name = path.Dir(name) {
		if r.Has(name) && r[name].removed {
			return true
		}
	}
	return false
}
