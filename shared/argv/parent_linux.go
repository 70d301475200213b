package argv

import "syscall"

// endWithParent has the program sent TERM if this process dies first.
func endWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGTERM }
