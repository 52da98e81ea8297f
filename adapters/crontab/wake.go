package crontab

import (
	"context"
	"os"
	"os/exec"

	"keeptime/adapters"
	"keeptime/internal/tick/args"
)

// Wake implements adapters.Waker. Cron cannot be asked to start a line, so this starts the line's tick itself. That
// shares our stderr, which cron mails, and we wait for it because BusyBox reads no mail after we have ended. It is not
// started through package child, since it has its own time limit and must live on if we are killed.
func (h *Host) Wake(ctx context.Context, job adapters.Installed) error {
	tick := exec.Command(job.Launcher, append([]string{"tick"}, args.From(job.Job).Words()...)...)
	tick.Env, tick.Stderr = append(os.Environ(), job.HostVariables...), os.Stderr
	if err := tick.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- tick.Wait() }()
	select {
	case <-ended: // it reports its own failure
	case <-ctx.Done():
	}
	return nil
}
