package git

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/dshplugins/dsh-plugins/prgate/internal/source"
)

// maxPointer is the size that a Git LFS pointer stays under.
const maxPointer = 1024

// WorkTree is [Repo.Status] for the whole tree, with the edits that git was told to overlook:
// those to skip-worktree and assume-unchanged files.
func (r Repo) WorkTree(ctx context.Context) (Status, error) {
	var index []byte
	var reading sync.WaitGroup
	reading.Go(func() {
		own, _ := r.folders()
		index, _ = os.ReadFile(filepath.Join(own, "index"))
	})
	s, err := r.Status(ctx)
	reading.Wait()
	if err != nil {
		return s, err
	}
	if hasNoHiddenEdits(index, s.SHA256) {
		return s, nil
	}
	hiddenEdits, err := r.hiddenEdits(ctx)
	for name, d := range hiddenEdits {
		if _, staged := s.Dirty[name]; !staged {
			s.Dirty[name] = d
		}
	}
	return s, err
}

// hasNoHiddenEdits reports whether an index certainly has no skip-worktree or assume-unchanged file, which
// spares most audits a run of git. It reads only version 2 of the format, which is the default and cannot
// hold the skip-worktree flag.
func hasNoHiddenEdits(index []byte, useSHA256 bool) bool {
	const header, assumeUnchanged = "DIRC\x00\x00\x00\x02", 0x80
	if len(index) < 12 || !bytes.HasPrefix(index, []byte(header)) {
		return false
	}
	flagsAt := 40 + sha1.Size // an entry has the file's stat, its id, two bytes of flags, and its name
	if useSHA256 {
		flagsAt = 40 + sha256.Size
	}
	rest := index[12:]
	for range binary.BigEndian.Uint32(index[8:]) {
		if len(rest) < flagsAt+2 || rest[flagsAt]&assumeUnchanged != 0 {
			return false
		}
		padded := (flagsAt + 2 + bytes.IndexByte(rest[flagsAt+2:], 0) + 8) &^ 7
		rest = rest[min(padded, len(rest)):]
	}
	return !bytes.HasPrefix(rest, []byte("link")) // a split index has more entries in another file
}

// hiddenEdits returns the skip-worktree and assume-unchanged files that differ from the index.
func (r Repo) hiddenEdits(ctx context.Context) (map[string]Dirty, error) {
	out, err := r.run(ctx, command{args: []string{"ls-files", "-z", "-v"}})
	var names []string
	for record := range bytes.SplitSeq(out, []byte{0}) {
		if len(record) < 3 || record[0] != 'h' && record[0] != 'S' && record[0] != 's' {
			continue
		}
		// A skip-worktree file that is absent is outside a sparse checkout.
		if _, err := os.Lstat(filepath.Join(r.Root, string(record[2:]))); err == nil || record[0] == 'h' {
			names = append(names, string(record[2:]))
		}
	}
	if len(names) == 0 {
		return nil, err
	}
	index, err := r.Files(ctx, "")
	dirty := map[string]Dirty{}
	for _, name := range names {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if b := index[name]; b.IsFile() && !r.HasContent(name, b.ID) {
			dirty[name] = Dirty{Head: b, Mode: b.Mode, Tracked: true}
		}
	}
	return dirty, cmp.Or(err, r.dropStoredInLFS(ctx, dirty))
}

// HasContent reports whether a file has a blob's content, with either kind of line end.
func (r Repo) HasContent(name, id string) bool {
	const mostConverted = 16 << 20
	abs, useSHA256 := filepath.Join(r.Root, name), len(id) > 40
	info, err := os.Lstat(abs)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(abs)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	if info.Size() > mostConverted {
		return hashOf("blob", info.Size(), file, useSHA256) == id
	}
	data, _ := io.ReadAll(file) // a failed read gives a hash that matches nothing
	return Hash("blob", data, useSHA256) == id || Hash("blob", bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), useSHA256) == id
}

// dropStoredInLFS removes the files whose content is what their pointer in HEAD names.
// Without its filter, git finds such a file changed once it has been touched.
func (r Repo) dropStoredInLFS(ctx context.Context, dirty map[string]Dirty) error {
	users := map[string][]string{}
	var ids []string
	for name, d := range dirty {
		if d.Head.IsFile() && d.Mode == d.Head.Mode && !d.Staged {
			users[d.Head.ID], ids = append(users[d.Head.ID], name), append(ids, d.Head.ID)
		}
	}
	return r.Blobs(ctx, ids, maxPointer, func(id string, pointer []byte) {
		if !bytes.HasPrefix(pointer, []byte("version https://git-lfs.github.com/spec/")) {
			return
		}
		for _, name := range users[id] {
			abs := filepath.Join(r.Root, name)
			if info, err := os.Lstat(abs); err != nil || !bytes.Contains(pointer, fmt.Appendf(nil, "\nsize %d\n", info.Size())) {
				continue
			}
			if sum, err := source.Sum(abs); err == nil && bytes.Contains(pointer, []byte("\noid sha256:"+sum+"\n")) {
				delete(dirty, name)
			}
		}
		delete(users, id)
	})
}
