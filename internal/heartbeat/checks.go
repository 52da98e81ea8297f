package heartbeat

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/child"
	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/delivery"
	"keeptime/internal/health"
	"keeptime/internal/owner"
	"keeptime/internal/reconcile"
	"keeptime/internal/schedule"
	"keeptime/internal/workspace"
)

// verdict makes a check. With no problems it is ok, for the reason fine. Otherwise it is degraded, and offers the remedy.
func verdict(name, fine, remedy string, problems ...string) health.Check {
	if len(problems) == 0 {
		return health.Check{Name: name, Status: health.OK, Reason: fine}
	}
	return health.Check{Name: name, Status: health.Degraded, Reason: text.Shorten(text.OneLine(strings.Join(problems, "; ")), 1000), Remedy: remedy}
}

func checkContract(dir workspace.Dir) health.Check {
	profile, err := owner.LoadProfile(dir)
	if errors.Is(err, owner.ErrForeign) {
		return verdict("contract", err.Error(), "")
	} else if err != nil {
		return verdict("contract", "", "mend the profile, or run `remind setup confirm`", errs.Messages(err)...)
	}
	return verdict("contract", "the contract and the profile agree", "run `reconcile init`", errs.Messages(owner.CheckContract(dir, profile))...)
}

// checkSource makes no check in a workspace that has no source.
func checkSource(ctx context.Context, source owner.Source) []health.Check {
	requests, err := source.Read(ctx)
	if source.IsZero() && err == nil {
		return nil
	}
	fine := "requests.command prints " + text.Count(len(requests), "open request")
	return []health.Check{verdict("requests", fine, "mend requests.command, and try it with `remind list`", errs.Messages(err)...)}
}

func checkMessages(dir workspace.Dir, now time.Time, collectErr error) health.Check {
	_, requestsErr := owner.Requests(dir).Load()
	waiting, queueErr := delivery.Waiting(dir)
	problems := errs.Messages(errors.Join(requestsErr, queueErr, collectErr))
	if trouble := delivery.Trouble(waiting, now); trouble != "" {
		problems = append(problems, trouble)
	}
	return verdict("notices", "nothing has waited too long", "see `remind list`", problems...)
}

func checkHost(ctx context.Context, r *reconcile.Reconciler, settings Settings, dryRun bool) []health.Check {
	plan, err := r.Plan(ctx, reconcile.Scope{})
	if err != nil {
		return []health.Check{verdict("drift", "", "run `reconcile check`", errs.Messages(err)...)}
	}
	checks := []health.Check{checkDrift(r, plan), checkReminder(r, plan), checkScheduler(ctx, r, plan, dryRun), checkPrograms(r, plan)}
	if host, ok := r.Target().Host.(adapters.HeartbeatChecker); ok && settings.VerifyAgent {
		switch wrong, command, err := host.CheckHeartbeat(ctx, r.Config.Agent); {
		case err != nil:
			checks = append(checks, verdict("agent_heartbeat", "", "or set heartbeat.verify_agent: false", err.Error()))
		case wrong != "":
			checks = append(checks, verdict("agent_heartbeat", "", "run: "+command, wrong))
		default:
			checks = append(checks, verdict("agent_heartbeat", "every 2h, target none, directPolicy block", ""))
		}
	}
	return checks
}

func checkDrift(r *reconcile.Reconciler, plan *reconcile.Plan) health.Check {
	problems := slices.Concat(errs.Messages(plan.Err()), plan.Warnings)
	for _, change := range plan.Changes {
		problems = append(problems, fmt.Sprintf("%s is to %s", r.Name(change.Key), change.Action))
	}
	if left := plan.Pending() - len(plan.Changes); left > 0 {
		problems = append(problems, "an old host still holds "+text.Count(left, "job"))
	}
	remedy := "run `reconcile apply`"
	if plan.Pending() == 0 { // an apply would change nothing
		remedy = "see `reconcile plan`"
	}
	return verdict("drift", text.Count(len(plan.Desired), "job")+" in sync", remedy, problems...)
}

func checkReminder(r *reconcile.Reconciler, plan *reconcile.Plan) health.Check {
	profile, err := owner.LoadProfile(r.Config.Dir)
	if err != nil && !errors.Is(err, owner.ErrForeign) {
		return verdict("reminder", "", "correct agent-state/managed-scheduling.json; `remind setup show` says what is wrong", "it cannot be judged while the profile is broken")
	}
	wanted, fine := 0, "none is confirmed, and none is installed"
	if profile.Confirmed() {
		wanted, fine = 1, "exactly one is installed, as confirmed"
	}
	var problems []string
	if profile.Blocked != "" {
		problems = []string{"scheduling is blocked: " + profile.Blocked}
	} else if err := r.CheckSender(profile); err != nil {
		problems = []string{err.Error()}
	}
	if profile.Status == owner.Configured && !profile.Confirmed() {
		problems = append(problems, "the profile is `configured`, but its flags say that it is not confirmed; run `remind setup confirm`")
	}
	installed := slices.DeleteFunc(slices.Clone(plan.Installed), func(job adapters.Installed) bool { return job.Key != r.ReminderKey() })
	if len(installed) != wanted {
		problems = append(problems, fmt.Sprintf("the host holds %s, and the profile permits %d", text.Count(len(installed), "reminder"), wanted))
	}
	for _, change := range plan.Changes {
		if change.Key == r.ReminderKey() && change.Action == adapters.Update {
			for _, field := range change.Fields {
				problems = append(problems, "its "+field.Field+" is not as confirmed")
			}
		}
	}
	return verdict("reminder", fine, "run `reconcile apply`", problems...)
}

func checkScheduler(ctx context.Context, r *reconcile.Reconciler, plan *reconcile.Plan, dryRun bool) health.Check {
	problems := r.LostSingleRuns(ctx, plan)
	if !dryRun {
		problems = append(problems, errs.Messages(r.NoteSingleRuns(ctx, plan))...)
	}
	previous, _ := health.Load(r.Config.Dir) // a damaged one is about to be replaced
	now, scheduled := r.Clock.Now(), os.Getenv(workspace.EnvJob) != ""
	for _, job := range plan.Installed {
		state, err := r.Target().Executor.State(ctx, job)
		// After a sleep, a job that shares this minute with the heartbeat may be just about to start. That is no
		// excuse if an earlier heartbeat found the machine awake, and the job still has not run.
		if scheduled && isDueNow(job, now) && !wasAwakeAfter(previous, state.Due, now) {
			state.Due = time.Time{}
		}
		problems = slices.Concat(problems, errs.Messages(err), r.Problems(job, state))
	}
	return verdict("scheduler", "no job is overdue or failing", "see `reconcile status` and `reconcile logs NAME`", problems...)
}

func isDueNow(job adapters.Installed, now time.Time) bool {
	slots, err := schedule.Parse(job.Cron, job.Zone)
	return err == nil && !slots.OnMinutes(job.Offset).Latest(now.Add(-time.Minute), now).IsZero()
}

// wasAwakeAfter reports whether the previous snapshot was taken after the minute of a slot, and before this minute.
func wasAwakeAfter(previous *health.Snapshot, slot, now time.Time) bool {
	return previous != nil && previous.CheckedAt.Sub(slot) > time.Minute && now.Sub(previous.CheckedAt) > time.Minute
}

func checkPrograms(r *reconcile.Reconciler, plan *reconcile.Plan) health.Check {
	var problems []string
	for _, job := range plan.Installed {
		if job.Container.Image != "" { // its programs are in its image
			continue
		}
		programs := slices.Clone(job.Command[:min(1, len(job.Command))])
		if job.Launcher != "" {
			programs = append(programs, job.Launcher)
		}
		for _, program := range programs {
			if !job.Disabled && !workspace.IsLeftToHost(job.Job, program) && !child.Exists(program, job.Dir, filepath.SplitList(job.Env["PATH"])) {
				problems = append(problems, fmt.Sprintf("%s calls %s, which is not there", r.Name(job.Key), program))
			}
		}
	}
	return verdict("programs", "every job's program exists", "install it, or run `reconcile apply` if it has moved", problems...)
}
