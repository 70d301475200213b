package ledger

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// headroom is the space kept ready past the last line: some 200 entries.
const headroom = 64 << 10

// reserve allocates headroom without changing the file's size.
func reserve(f *os.File, size int64) error {
	// The limit of "ulimit -f" binds a write, but not this kind of allocation.
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_FSIZE, &limit) == nil && limit.Cur < uint64(size+headroom) {
		return os.NewSyscallError("reserving space", unix.EFBIG)
	}
	err := unix.Fallocate(int(f.Fd()), unix.FALLOC_FL_KEEP_SIZE, size, headroom)
	switch {
	case errors.Is(err, unix.EINTR):
		return reserve(f, size)
	case errors.Is(err, errors.ErrUnsupported), errors.Is(err, unix.EINVAL):
		err = hasRoom(f.Name())
	}
	return os.NewSyscallError("reserving space", err)
}

// hasRoom returns ENOSPC if the file system says that it lacks the headroom.
func hasRoom(path string) error {
	var stat unix.Statfs_t
	if unix.Statfs(path, &stat) != nil || stat.Blocks == 0 {
		return nil
	}
	free := stat.Bavail
	if os.Geteuid() == 0 {
		free = stat.Bfree
	}
	if free*uint64(stat.Bsize) < headroom {
		return unix.ENOSPC
	}
	return nil
}
