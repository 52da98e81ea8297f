package child

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// group is a Job Object: a child and every process that descends from it. Windows ends them all if we die.
type group struct{ handle windows.Handle }

// startGroup starts cmd in a new group. The child is suspended at first, so that it can start nothing outside it.
func startGroup(cmd *exec.Cmd, _ Command) (group, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_SUSPENDED}
	if err := prepareForCmdExe(cmd); err != nil {
		return group{}, err
	}
	handle, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return group{}, fmt.Errorf("cannot make a Job Object: %w", err)
	}
	g := group{handle}
	err = g.setLimits(windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		g.release()
		return group{}, err
	}
	if err := g.addAndResume(cmd.Process.Pid); err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		g.release()
		return group{}, fmt.Errorf("cannot run it in a Job Object: %w", err)
	}
	return g, nil
}

// resumeProcess stands in for ResumeThread, which needs a handle that package exec does not keep.
var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

func (g group) addAndResume(id int) error {
	const access = windows.PROCESS_SET_QUOTA | windows.PROCESS_TERMINATE | windows.PROCESS_SUSPEND_RESUME
	process, err := windows.OpenProcess(access, false, uint32(id))
	if err != nil {
		return err
	}
	defer closeHandle(process)
	if err := errors.Join(windows.AssignProcessToJobObject(g.handle, process), resumeProcess.Find()); err != nil {
		return err
	}
	if status, _, _ := resumeProcess.Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

// setLimits pins its argument, as members does, because Windows is handed the address as a plain number.
func (g group) setLimits(flags uint32) error {
	limits := new(windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION)
	limits.BasicLimitInformation.LimitFlags = flags
	var pinner runtime.Pinner
	pinner.Pin(limits)
	defer pinner.Unpin()
	_, err := windows.SetInformationJobObject(g.handle, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(limits)), uint32(unsafe.Sizeof(*limits)))
	return err
}

// signal ends every process, whatever the signal: Windows has none that asks first.
func (g group) signal(syscall.Signal) { _ = windows.TerminateJobObject(g.handle, 1) }

// leave lets the processes live on. Nothing reads what they print later.
func (group) leave(out *output) { out.endsWithin(exiting) }

// release closes the group, and lets the processes that are still in it live on.
func (g group) release() {
	_ = g.setLimits(0)
	closeHandle(g.handle)
}

func (g group) isEmpty() bool { return len(g.members()) == 0 }

// processList is JOBOBJECT_BASIC_PROCESS_ID_LIST.
type processList struct {
	_      uint32 // how many there are
	listed uint32
	ids    [256]uintptr
}

// members returns the ids of the live processes, or as many as fit in a processList.
func (g group) members() []uintptr {
	list := new(processList)
	var pinner runtime.Pinner
	pinner.Pin(list)
	defer pinner.Unpin()
	_ = windows.QueryInformationJobObject(g.handle, windows.JobObjectBasicProcessIdList, // a full list is an error too
		uintptr(unsafe.Pointer(list)), uint32(unsafe.Sizeof(*list)), nil)
	return list.ids[:list.listed]
}

func (g group) names() []string {
	var names []string
	for _, id := range g.members() {
		names = append(names, programName(uint32(id)))
	}
	return names
}

func programName(id uint32) string {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, id)
	if err != nil {
		return unnamed
	}
	defer closeHandle(process)
	path := make([]uint16, windows.MAX_LONG_PATH)
	length := uint32(len(path))
	if windows.QueryFullProcessImageName(process, 0, &path[0], &length) != nil {
		return unnamed
	}
	return filepath.Base(windows.UTF16ToString(path))
}

func closeHandle(handle windows.Handle) { _ = windows.CloseHandle(handle) }

// lastRun finds nothing on Windows, which ends a group when the program that started it dies.
func (Tracker) lastRun() (group, bool) { return group{}, false }
