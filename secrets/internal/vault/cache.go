package vault

import (
	"errors"
	"io/fs"
	"syscall"
	"time"
)

// settleTime exceeds the coarsest clock of a file system, which is FAT's two seconds.
const settleTime = 3 * time.Second

// A stamp differs after a file has changed, unless both happened in one tick of
// the file system's clock. The zero stamp is that of no file.
type stamp struct {
	size, modified, changed int64 // times in nanoseconds
	inode                   uint64
}

// cached is what was read from a file.
type cached[T any] struct {
	value   T
	stamp   stamp
	settled bool // the file was old when read, so any later edit changes its stamp
}

// refresh reads the file again unless it is certain to be unchanged. read is told
// whether there is one: a folder does not count.
func (c *cached[T]) refresh(path string, now time.Time, read func(exists bool) (T, error)) (fresh bool, err error) {
	current, err := stampOf(path)
	if err != nil && !absent(err) {
		return false, err
	}
	if c.settled && current == c.stamp {
		return false, nil
	}
	value, err := read(current != stamp{})
	if err != nil {
		c.settled = false
		return false, err
	}
	*c = cached[T]{value, current, now.Sub(time.Unix(0, current.changed)) > settleTime}
	return true, nil
}

func absent(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) }
