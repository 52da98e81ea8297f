package testhost

import (
	"os/exec"
	"testing"
)

// StartBusyBoxCron runs BusyBox's crond on a folder in which the file "root" is the crontab. It keeps the real time, so
// a job starts at the next full minute. The daemon gets only the given variables, if there are any.
func StartBusyBoxCron(t testing.TB, spool string, env ...string) {
	t.Helper()
	NotShort(t)
	if _, err := exec.LookPath("busybox"); err != nil {
		Missing(t, "BusyBox", "sudo apt-get install busybox-static")
	}
	NeedMounts(t) // crond writes its process id under /run
	daemon := exec.Command("unshare", "-m", "sh", "-c", `mount -t tmpfs none /run && exec busybox crond -f -L /dev/null -c "$0"`, spool)
	daemon.Env = env
	if err := daemon.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = daemon.Process.Kill()
		_ = daemon.Wait()
	})
}
