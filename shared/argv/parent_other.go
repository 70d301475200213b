//go:build unix && !linux

package argv

import "syscall"

// endWithParent does nothing: the parent-death signal is not portable.
func endWithParent(*syscall.SysProcAttr) {}
