package openclaw

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/base/jsontree"
)

const (
	oldestVersion = "2026.8.2"
	upgradeAdvice = "upgrade it (npm install -g openclaw@latest) and restart the gateway"
)

var errSchedulerOff = errors.New("OpenClaw's scheduler is off, so no job runs; " +
	"run `openclaw config set cron.enabled true`, and start the gateway without OPENCLAW_SKIP_CRON")

// schedulerFault says why the gateway will not run the jobs that it holds, or returns nil.
func (h *Host) schedulerFault(ctx context.Context) error {
	if h.schedulerOn || h.options.Saved != nil {
		return nil
	}
	status, err := call[struct{ Enabled *bool }](ctx, h, "cron.status", jsontree.Object{})
	if err == nil && status.Enabled == nil {
		err = errUnconfirmed
	}
	switch {
	case err != nil:
		return h.secrets().HideIn(fmt.Errorf("cannot tell whether OpenClaw's scheduler is on: %w", err))
	case !*status.Enabled:
		return errSchedulerOff
	}
	h.schedulerOn = true
	return nil
}

// checkVersion refuses a gateway that is too old. It accepts a version that it cannot read, such as "dev".
func checkVersion(version string) error {
	numbers := func(version string) []int {
		var year, month, patch int
		if _, err := fmt.Sscanf(version, "%d.%d.%d", &year, &month, &patch); err != nil || year == 0 {
			return nil
		}
		return []int{year, month, patch}
	}
	if got := numbers(version); got != nil && slices.Compare(got, numbers(oldestVersion)) < 0 {
		return fmt.Errorf("the gateway is OpenClaw %d.%d.%d, which is older than %s; %s", got[0], got[1], got[2], oldestVersion, upgradeAdvice)
	}
	return nil
}

// explainOldGateway names the cause when the gateway does not know a field that Keeptime sends. The CLI does not tell
// the gateway's version, so that is the only sign there. The refusal is not wrapped, or one job would get the blame.
func explainOldGateway(err error) error {
	refused, ok := errors.AsType[*refusal](err)
	if !ok || !strings.Contains(refused.Message, "unexpected property") {
		return err
	}
	return fmt.Errorf("the gateway seems to be older than OpenClaw %s; %s. It said: %s", oldestVersion, upgradeAdvice, refused.Message)
}
