package heartbeat

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/errs"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/base/web"
	"keeptime/internal/cli"
	"keeptime/internal/reconcile"
	"keeptime/internal/workspace"
)

// Beat makes one pass. r is nil if the workspace could not be loaded, and then loadErr says why.
func Beat(ctx context.Context, dir workspace.Dir, r *reconcile.Reconciler, loadErr error, now time.Time, dryRun bool) (cli.Result, error) {
	if err := dir.Require(); err != nil {
		return cli.Result{}, err
	}
	snapshot := &Snapshot{Version: safefile.Version, CheckedAt: now.UTC().Truncate(time.Second), StaleAfter: text.Duration(staleAfter(r, now)), Overall: OK}
	snapshot.add(verdict("workspace", "keeptime.yaml is valid", "run `reconcile validate`", errs.Messages(loadErr)...))
	if r != nil {
		snapshot.add(checkHost(ctx, r)...)
	}
	snapshot.add(checkContract(dir), checkMessages(dir, now))

	var err error
	if !dryRun {
		err = snapshot.save(dir)
	}
	if !dryRun && r != nil && r.Config.PingURL != "" {
		if pingErr := ping(ctx, r.Config.PingURL, snapshot.Overall == OK && err == nil); pingErr != nil {
			snapshot.add(verdict("ping", "", "check heartbeat.ping_url", "the monitor was not reached: "+pingErr.Error()))
			err = snapshot.save(dir)
		}
	}
	result := cli.Result{Status: string(snapshot.Overall), Summary: text.Count(len(snapshot.Checks), "check") + " passed", Data: snapshot}
	for _, check := range snapshot.Checks {
		if check.Status != OK {
			result.Warnings = append(result.Warnings, fmt.Sprintf("%s: %s (%s)", check.Name, check.Reason, check.Remedy))
		}
	}
	return result, err
}

// Line makes any outcome one line that starts with HEARTBEAT_OK or HEARTBEAT_DEGRADED.
func Line(result cli.Result, err error) cli.Result {
	if problems := slices.Concat(errs.Messages(err), result.Warnings); len(problems) > 0 {
		result.Summary = "HEARTBEAT_DEGRADED " + text.OneLine(strings.Join(problems, "; "))
	} else {
		result.Summary = "HEARTBEAT_OK " + result.Summary
	}
	if result.Text = result.Summary; err != nil {
		result.Summary = "HEARTBEAT_DEGRADED" // JSON adds the error itself
	}
	return result
}

// staleAfter follows a heartbeat that has been declared slower than usual.
func staleAfter(r *reconcile.Reconciler, now time.Time) time.Duration {
	after := DefaultStaleAfter
	if r != nil {
		for _, job := range r.Config.Jobs {
			if job.Run == workspace.Heartbeat && !job.Disabled {
				after = max(after, job.Schedule.Next(job.Schedule.Next(now)).Sub(now).Truncate(time.Hour)+time.Hour)
			}
		}
	}
	return after
}

// ping follows the convention of healthchecks.io.
func ping(ctx context.Context, address string, healthy bool) (err error) {
	if !healthy {
		if address, err = url.JoinPath(address, "fail"); err != nil {
			return errors.New("the address is not a URL")
		}
	}
	reply, err := web.Get(ctx, address, nil)
	if err == nil && !reply.OK() {
		return errors.New("it answered " + reply.Status)
	}
	return err
}
