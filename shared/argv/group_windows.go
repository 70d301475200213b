package argv

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A group is a job object, which also ends its members if this process dies.
type group windows.Handle

// startGroup starts cmd away from our console and puts it in a new job. A child
// that it starts in the instant before that is not in the job.
func startGroup(cmd *exec.Cmd) (_ group, err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	defer func() {
		if err != nil {
			_ = windows.CloseHandle(job)
		}
	}()
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if err := setLimits(job, &limits); err != nil {
		return 0, err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	var joinErr error
	err = cmd.Process.WithHandle(func(h uintptr) { joinErr = windows.AssignProcessToJobObject(job, windows.Handle(h)) })
	if err == nil && joinErr != nil && !hasExited(cmd.Process) {
		err = joinErr
	}
	if err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return 0, err
	}
	return group(job), nil
}

func setLimits(job windows.Handle, limits *windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION) error {
	var pin runtime.Pinner // the call takes the address as a plain number
	pin.Pin(limits)
	defer pin.Unpin()
	_, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(limits)), uint32(unsafe.Sizeof(*limits)))
	return err
}

// hasExited tells a program too quick to join the job from one that was refused.
func hasExited(p *os.Process) (exited bool) {
	_ = p.WithHandle(func(h uintptr) {
		event, err := windows.WaitForSingleObject(windows.Handle(h), 0)
		exited = err == nil && event == windows.WAIT_OBJECT_0
	})
	return exited
}

func (g group) end(time.Duration) {
	_ = windows.TerminateJobObject(windows.Handle(g), 1)
	_ = windows.CloseHandle(windows.Handle(g))
}
