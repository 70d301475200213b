package transfer

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
)

// Content is what a file should be. Digest is "sha256:HEX", or empty if none is known.
type Content struct {
	Size   int64
	Digest string
}

// Verifiable reports whether the digest is of a kind that this package checks.
func (c Content) Verifiable() bool { return strings.HasPrefix(strings.ToLower(c.Digest), "sha256:") }

// Check returns an error unless got has the size of c, and its digest if that is verifiable.
func (c Content) Check(got Content) error {
	if got.Size != c.Size {
		return fmt.Errorf("its size is not the %d bytes that GitHub lists", c.Size)
	}
	if c.Verifiable() && !strings.EqualFold(got.Digest, c.Digest) {
		return fmt.Errorf("its digest is %s, but GitHub publishes %.80q", got.Digest, c.Digest)
	}
	return nil
}

func measure(w io.Writer, r io.Reader) (Content, error) {
	hash := sha256.New()
	size, err := io.Copy(io.MultiWriter(w, hash), r)
	return Content{size, fmt.Sprintf("sha256:%x", hash.Sum(nil))}, err
}

// Save writes r to a new file in dir, which appears only once it is whole and is
// what was wanted. It never replaces a file, and leaves nothing after an error.
func Save(dir *os.Root, name string, r io.Reader, want Content) error {
	partial := ".download-" + rand.Text()
	file, err := dir.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer dir.Remove(partial) //nolint:errcheck // it is gone after the rename
	got, err := measure(file, io.LimitReader(r, want.Size+1))
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	if err := want.Check(got); err != nil {
		return err
	}
	// A rename would replace a file that has appeared meanwhile, so the name is claimed first.
	claim, err := dir.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return errors.New("a file of that name has appeared, and was left as it is")
	}
	if err != nil {
		return err
	}
	if err := errors.Join(claim.Close(), dir.Rename(partial, name)); err != nil {
		return errors.Join(err, dir.Remove(name))
	}
	return nil
}
