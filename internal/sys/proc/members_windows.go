package proc

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Shell returns a command that runs the given line through the system's shell.
func Shell(command string) *exec.Cmd {
	shell := cmp.Or(os.Getenv("ComSpec"), "cmd.exe")
	cmd := exec.Command(shell)
	// cmd.exe does not follow the quoting rules that exec applies to arguments.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: syscall.EscapeArg(shell) + ` /d /s /c "` + command + `"`}
	return cmd
}

// members is a job object. Closing its handle kills it, so it is always tied
// to this process.
type members struct {
	job windows.Handle
	pid uint32
}

func startMembers(cmd *exec.Cmd, _ bool, _ string) (*members, error) {
	job, err := newJob()
	if err != nil {
		return nil, fmt.Errorf("create a job for %s: %w", cmd.Path, err)
	}
	m := &members{job: job}
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	// Suspended, so that it starts no child before it is in the job.
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP
	if err := cmd.Start(); err != nil {
		m.release()
		return nil, err
	}
	m.pid = uint32(cmd.Process.Pid)
	if err := m.adoptLeader(); err != nil {
		_ = cmd.Process.Kill() // fails only if it is gone already
		_ = cmd.Wait()         // reports the kill
		m.release()
		return nil, fmt.Errorf("put %s in a job: %w", cmd.Path, err)
	}
	return m, nil
}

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

func (m *members) adoptLeader() error {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, m.pid)
	if err != nil {
		return err
	}
	defer closeHandle(process)
	if err := windows.AssignProcessToJobObject(m.job, process); err != nil {
		return err
	}
	return resume(m.pid)
}

// resume starts the one thread of a process that was created suspended.
func resume(pid uint32) error {
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPTHREAD, 0)
	if err != nil {
		return err
	}
	defer closeHandle(snapshot)
	entry := windows.ThreadEntry32{Size: uint32(unsafe.Sizeof(windows.ThreadEntry32{}))}
	err = windows.Thread32First(snapshot, &entry)
	for err == nil && entry.OwnerProcessID != pid {
		err = windows.Thread32Next(snapshot, &entry)
	}
	if err != nil {
		return fmt.Errorf("find its main thread: %w", err)
	}
	thread, err := windows.OpenThread(windows.THREAD_SUSPEND_RESUME, false, entry.ThreadID)
	if err != nil {
		return err
	}
	defer closeHandle(thread)
	_, err = windows.ResumeThread(thread)
	return err
}

// terminate sends Ctrl+Break. Without a console there is no polite way to ask.
func (m *members) terminate() {
	if windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, m.pid) != nil {
		m.kill()
	}
}

func (m *members) kill() { _ = windows.TerminateJobObject(m.job, 1) }

// jobAccounting is JOBOBJECT_BASIC_ACCOUNTING_INFORMATION.
type jobAccounting struct {
	_               [4]int64
	_, _            uint32
	activeProcesses uint32
	_               uint32
}

func (m *members) running() bool {
	var info jobAccounting
	err := windows.QueryInformationJobObject(m.job, windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)), nil)
	return err == nil && info.activeProcesses > 0
}

func (m *members) release() { closeHandle(m.job) }

func closeHandle(h windows.Handle) { _ = windows.CloseHandle(h) }
