//go:build unix

package policy

import (
	"fmt"
	"path/filepath"
	"syscall"
	"testing"
)

func TestPipeDoesNotStall(t *testing.T) {
	w := newWorld(t)
	w.must(syscall.Mkfifo(filepath.Join(w.root, standardName), 0o600))
	w.contains(fmt.Sprint(w.judge(Settings{}).Project(w.root).Err()), "not a regular file")
}
