package systemd

import (
	"context"
	"os/exec"

	"keeptime/adapters"
)

// Kind describes `host: systemd`.
func Kind() adapters.Kind {
	return adapters.Kind{
		Name:     "systemd",
		Detect:   detect,
		Programs: []string{"systemctl"},
		Open:     func(setup adapters.Setup) (adapters.Host, error) { return &Host{program: setup.Reconcile}, nil },
	}
}

// detect is true where a user manager answers and cron is not installed. Cron comes first, because it needs no
// lingering and mails failures.
func detect() bool {
	if _, err := exec.LookPath("crontab"); err == nil {
		return false
	}
	_, err := unitFolder(context.Background())
	return err == nil
}
