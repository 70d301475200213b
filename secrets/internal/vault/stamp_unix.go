//go:build unix

package vault

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

// stampOf includes the change time, which cp -p and touch -r cannot set back.
func stampOf(path string) (stamp, error) {
	var s unix.Stat_t
	if err := unix.Stat(path, &s); err != nil {
		return stamp{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	if s.Mode&unix.S_IFMT == unix.S_IFDIR {
		return stamp{}, nil
	}
	return stamp{s.Size, s.Mtim.Nano(), s.Ctim.Nano(), s.Ino}, nil
}
