package child

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// startInGroup starts a command with its pipes, in a new job object. It returns a function that
// kills the job.
func startInGroup(cmd *exec.Cmd) (_ Pipes, killGroup func(), err error) {
	job, err := newJob()
	if err != nil {
		return nil, nil, err
	}
	killGroup = func() { _ = windows.CloseHandle(job) }
	theirIn, ourOut, inErr := os.Pipe()
	ourIn, theirOut, outErr := os.Pipe()
	defer closeAll(theirIn, theirOut)
	err = errors.Join(inErr, outErr)
	if err == nil {
		err = startInJob(cmd, job, theirIn.Fd(), theirOut.Fd())
	}
	if err != nil {
		closeAll(ourIn, ourOut)
		killGroup()
		return nil, nil, err
	}
	return newBlockingPipes(ourIn, ourOut), killGroup, nil
}

// newJob returns a job whose processes are killed when its handle is closed, which Windows also
// does when this process ends.
func newJob() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return 0, errors.Join(err, windows.CloseHandle(job))
	}
	return job, nil
}

func startInJob(cmd *exec.Cmd, job windows.Handle, in, out uintptr) error {
	// In a console group of its own, the program is not interrupted together with lsd, which ends it.
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
	for _, handle := range []uintptr{in, out} {
		if err := windows.SetHandleInformation(windows.Handle(handle), windows.HANDLE_FLAG_INHERIT, windows.HANDLE_FLAG_INHERIT); err != nil {
			return err
		}
		cmd.SysProcAttr.AdditionalInheritedHandles = append(cmd.SysProcAttr.AdditionalInheritedHandles, syscall.Handle(handle))
	}
	cmd.Env = append(cmd.Environ(), fmt.Sprintf("%s=%d,%d", pipesVariable, in, out))
	if err := cmd.Start(); err != nil {
		return err
	}
	var assignErr error
	err := cmd.Process.WithHandle(func(process uintptr) { assignErr = windows.AssignProcessToJobObject(job, windows.Handle(process)) })
	if err := errors.Join(err, assignErr); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return err
	}
	return nil
}

// endedByStopSignal is false on a system where no signal ends a process.
func endedByStopSignal(*os.ProcessState) bool { return false }
