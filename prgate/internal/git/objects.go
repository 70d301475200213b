package git

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
)

// Hash returns the id that git gives an object of a kind, such as "blob".
func Hash(kind string, data []byte, useSHA256 bool) string {
	h := sha1.New()
	if useSHA256 {
		h = sha256.New()
	}
	_, _ = fmt.Fprintf(h, "%s %d\x00", kind, len(data))
	h.Write(data)
	return hex.EncodeToString(h.Sum(nil))
}

// A Delta is one file's difference between two commits.
type Delta struct {
	Old, New Blob
	From     Blob // what a renamed file was, under its old name
}

// Diff compares two commits, either of which may be "" for an empty tree. Both ends of a rename are listed.
func (r Repo) Diff(ctx context.Context, from, to string, renames bool) (map[string]Delta, error) {
	deltas := map[string]Delta{}
	if from == to {
		return deltas, nil
	}
	args := []string{"diff-tree", "-r", "-z", "--no-abbrev", "--ignore-submodules=none", "--no-renames", from, to}
	if renames {
		args[5] = "-M"
	}
	for i, id := range args {
		if id == "" {
			args[i] = Hash("tree", nil, len(from+to) == 2*sha256.Size)
		}
	}
	out, err := r.run(ctx, command{args: args})
	for rest := records(out); len(rest) > 1; rest = rest[2:] {
		f := strings.Fields(strings.TrimPrefix(rest[0], ":"))
		if len(f) < 5 {
			return nil, fmt.Errorf("git diff-tree printed %q", rest[0])
		}
		d := Delta{Old: blob(f[0], f[2]), New: blob(f[1], f[3])}
		if f[4][0] == 'R' && len(rest) > 2 {
			deltas[rest[1]], rest = Delta{Old: d.Old}, rest[1:]
			d = Delta{New: d.New, From: d.Old}
		}
		deltas[rest[1]] = d
	}
	return deltas, err
}

// File returns a file of a commit, following links inside that commit.
func (r Repo) File(ctx context.Context, commit, name string) ([]byte, error) {
	out, err := r.run(ctx, command{args: []string{"cat-file", "--batch", "--follow-symlinks"}, stdin: commit + ":" + name + "\n"})
	if err != nil {
		return nil, err
	}
	header, body, _ := bytes.Cut(out, []byte("\n"))
	switch {
	case bytes.HasSuffix(header, []byte(" missing")):
		return nil, fs.ErrNotExist
	case !bytes.Contains(header, []byte(" blob ")):
		return nil, errors.New("is not a file in that commit")
	}
	return bytes.TrimSuffix(body, []byte("\n")), nil
}

// Blobs calls yield with the content of each id, in order, but not for one that is
// missing or larger than limit. It holds a few megabytes at a time.
func (r Repo) Blobs(ctx context.Context, ids []string, limit int, yield func(id string, data []byte)) error {
	const batchSize = 16 << 20
	if len(ids) == 0 {
		return nil
	}
	out, err := r.run(ctx, command{args: []string{"cat-file", "--batch-check"}, stdin: strings.Join(ids, "\n") + "\n"})
	if err != nil {
		return err
	}
	batches, held := []string{""}, 0
	var batch strings.Builder
	for line := range bytes.Lines(out) {
		if id, size, ok := blobHeader(line); ok && size <= limit {
			if held += size; held > batchSize && batch.Len() > 0 {
				batches, held = append(batches, batch.String()), size
				batch.Reset()
			}
			batch.WriteString(id + "\n")
		}
	}
	for _, wanted := range append(batches, batch.String()) {
		if wanted == "" {
			continue
		}
		if out, err = r.run(ctx, command{args: []string{"cat-file", "--batch"}, stdin: wanted}); err != nil {
			return err
		}
		for len(out) > 0 {
			header, rest, _ := bytes.Cut(out, []byte("\n"))
			id, size, ok := blobHeader(header)
			if !ok || size >= len(rest) {
				return fmt.Errorf("git cat-file printed %.100q", header)
			}
			yield(id, rest[:size:size])
			out = rest[size+1:]
		}
	}
	return nil
}

func blobHeader(line []byte) (id string, size int, ok bool) {
	f := strings.Fields(string(line))
	if len(f) != 3 || f[1] != "blob" {
		return "", 0, false
	}
	size, err := strconv.Atoi(f[2])
	return f[0], size, err == nil && size >= 0
}
