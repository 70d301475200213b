package ledger

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"
)

// locked calls change with the file open for appending and locked. The flag is
// os.O_CREATE or zero.
func (p place) locked(dir *os.Root, flag int, wait time.Duration, change func(f *os.File, size int64) error) (err error) {
	f, err := openRegular(dir, p.name, flag|appendFlags)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	if err := lock(f, wait); err != nil {
		return err
	}
	defer unlock(f)

	// The file may have been rotated during the wait.
	info, err := f.Stat()
	if err != nil {
		return err
	}
	if named, err := os.Lstat(p.path()); err != nil || !os.SameFile(info, named) {
		return errReplaced
	}
	if p.soleName && hardLinked(f, info) {
		return refusal{p.path() + " is a hard link to another file", "replace it with a copy"}
	}
	return change(f, info.Size())
}

// lock polls, because a blocking lock cannot be given up when its holder has
// been stopped. That, and needing an os.Root, rules out the lockedfile package.
func lock(f *os.File, wait time.Duration) error {
	deadline := time.Now().Add(wait)
	for pause := 50 * time.Microsecond; ; pause = min(2*pause, 2*time.Millisecond) {
		if ok, err := tryLock(f); ok || err != nil {
			return os.NewSyscallError("lock", err)
		}
		if time.Now().After(deadline) {
			return refusal{fmt.Sprintf("another process has kept %s locked for %s", f.Name(), wait), "resume or end that process"}
		}
		time.Sleep(pause)
	}
}

// appendLines adds whole lines to a locked file of the given size, in one write.
// A last line without its newline is ended, never removed.
func appendLines(f *os.File, size int64, lines []byte) error {
	if size > 0 {
		var last [1]byte
		n, err := f.ReadAt(last[:], size-1)
		if err != nil && err != io.EOF { // at EOF, a rotation has just emptied it
			return err
		}
		if n == 1 && last[0] != '\n' {
			lines = append([]byte{'\n'}, lines...)
		}
	}
	if _, err := f.Seek(0, io.SeekEnd); err != nil {
		return err
	}
	n, err := f.Write(lines)
	if err == nil || n == 0 {
		return err
	}
	// Any other size means that a program which takes no lock has written too,
	// and a torn line is better than losing its entry.
	if info, statErr := f.Stat(); statErr == nil && info.Size() == size+int64(n) {
		err = errors.Join(err, f.Truncate(size))
	}
	return err
}
