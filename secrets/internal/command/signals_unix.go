//go:build unix

package command

import (
	"os"

	"golang.org/x/sys/unix"
)

func forwarded() []os.Signal {
	return []os.Signal{unix.SIGINT, unix.SIGTERM, unix.SIGHUP, unix.SIGQUIT, unix.SIGUSR1, unix.SIGUSR2}
}

// fromKeyboard reports whether the terminal has sent s to the program already. Many
// programs take a second Ctrl-C as the order to stop without cleaning up.
func fromKeyboard(s os.Signal) bool {
	if s != unix.SIGINT && s != unix.SIGQUIT {
		return false
	}
	own, _ := unix.Getpgid(0) // cannot fail for the caller
	for fd := range 3 {
		if foreground, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP); err == nil && foreground == own {
			return true
		}
	}
	return false
}
