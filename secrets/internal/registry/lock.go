package registry

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"
)

const lockWait = 30 * time.Second

// Locked is a registry that no other process or goroutine changes until Close.
type Locked struct {
	*Registry
	dir  string
	lock *flock.Flock
}

// Lock creates dir if need be, waits for its lock and reads the registry. The lock
// ends with the process, however that ends.
func Lock(ctx context.Context, dir string) (*Locked, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("create the registry's folder: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	lock := flock.New(filepath.Join(dir, "registry.lock"))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another process holds %s; let it finish and try again", lock.Path())
	} else if err != nil {
		return nil, fmt.Errorf("lock the registry: %w", err)
	}
	r, err := Read(dir)
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return &Locked{r, dir, lock}, nil
}

// Save replaces the file atomically.
func (l *Locked) Save() error {
	l.Version = Version
	data, err := json.MarshalIndent(l.Registry, "", "  ")
	if err == nil {
		err = l.restrict()
	}
	if err == nil {
		err = atomic.WriteFile(File(l.dir), bytes.NewReader(append(data, '\n')))
	}
	if err != nil {
		return fmt.Errorf("write the registry: %w", err)
	}
	return nil
}

// restrict closes the file to other users, and the folder too unless it also serves something else.
func (l *Locked) restrict() error {
	if err := os.Chmod(File(l.dir), 0o600); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	files, err := os.ReadDir(l.dir)
	if err != nil || slices.ContainsFunc(files, func(f fs.DirEntry) bool { return !strings.HasPrefix(f.Name(), "registry.") }) {
		return err
	}
	return os.Chmod(l.dir, 0o700)
}

// Close releases the lock. Changes that were not saved are dropped.
func (l *Locked) Close() error { return l.lock.Close() }
