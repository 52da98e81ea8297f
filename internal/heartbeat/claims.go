package heartbeat

import (
	"errors"
	"fmt"
	"slices"

	"keeptime/adapters"
	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/owner"
)

// claims is all that HEARTBEAT_OK says. A judge returns nil if its claim does not apply, or if another claim already
// reports why it cannot be judged.
var claims = []struct {
	name  string
	judge func(facts) *verdict
}{
	{"workspace", configIsValid},
	{"drift", jobsAreInstalled},
	{"reminder", onHost(reminderIsAsConfirmed)},
	{"scheduler", onHost(jobsRun)},
	{"programs", onHost(programsExist)},
	{"agent_heartbeat", onHost(agentIsSilent)},
	{"runners", runnersHaveJobs},
	{"contract", contractAgrees},
	{"notices", messagesArrive},
	{"requests", sourceWorks},
}

// onHost applies a judge only if the host's jobs are known.
func onHost(judge func(facts) *verdict) func(facts) *verdict {
	return func(f facts) *verdict {
		if f.host == nil {
			return nil
		}
		return judge(f)
	}
}

func configIsValid(f facts) *verdict {
	v := &verdict{holds: "keeptime.yaml is valid", remedy: "run `reconcile validate`"}
	v.add(invalid, "", errs.Messages(f.configErr)...)
	return v
}

// jobsAreInstalled also covers what the plan knows would keep them from starting, or from being heard.
func jobsAreInstalled(f facts) *verdict {
	v := &verdict{remedy: "run `reconcile check`"}
	switch {
	case f.configErr != nil:
		return nil
	case f.planErr != nil:
		v.add(unreadable, "", errs.Messages(f.planErr)...)
		return v
	}
	plan := f.host.plan
	v.holds, v.remedy = text.Count(len(plan.Desired), "job")+" in sync", "run `reconcile apply`"
	blockers := problem{kind: blocked, details: errs.Messages(plan.Err())}
	for _, blocker := range plan.Blockers {
		blockers.jobs = append(blockers.jobs, blocker.Key)
	}
	v.addProblem(blockers)
	v.add(warned, "", plan.Warnings...)
	v.add(undelivered, "", plan.Unsent...)
	for _, change := range plan.Changes {
		name := adapters.Job{Key: change.Key}.Name()
		v.add(differs, name, fmt.Sprintf("%s is to %s", name, change.Action))
	}
	if left := plan.Pending() - len(plan.Changes); left > 0 {
		v.add(differs, "", "an old host still holds "+text.Count(left, "job"))
	}
	if plan.Pending() == 0 { // an apply would change nothing
		v.remedy = "see `reconcile plan`"
	}
	return v
}

func reminderIsAsConfirmed(f facts) *verdict {
	v, wanted := &verdict{holds: "none is confirmed, and none is installed", remedy: "run `reconcile apply`"}, 0
	switch {
	case f.profileErr != nil && !errors.Is(f.profileErr, owner.ErrForeign):
		v.remedy = "correct agent-state/managed-scheduling.json; `remind setup show` says what is wrong"
		v.add(unreadable, "", "it cannot be judged while the profile is broken")
		return v
	case f.profile.Confirmed():
		v.holds, wanted = "exactly one is installed, as confirmed", 1
	case f.profile.Status == owner.Configured:
		v.add(invalid, "", "the profile is `configured`, but its flags say that it is not confirmed; run `remind setup confirm`")
	}
	if f.profile.Blocked != "" {
		v.add(blocked, "", "scheduling is blocked: "+f.profile.Blocked)
	} else {
		v.add(undelivered, "", errs.Messages(f.host.senderErr)...)
	}
	installed := slices.DeleteFunc(slices.Clone(f.host.plan.Installed), func(job adapters.Installed) bool { return job.Key != f.host.reminderKey })
	if len(installed) != wanted {
		v.add(differs, "", fmt.Sprintf("the host holds %s, and the profile permits %d", text.Count(len(installed), "reminder"), wanted))
	}
	for _, change := range f.host.plan.Changes {
		if change.Key == f.host.reminderKey && change.Action == adapters.Update {
			for _, field := range change.Fields {
				v.add(differs, field.Field, "its "+field.Field+" is not as confirmed")
			}
		}
	}
	return v
}

// jobsRun leaves a failure to the job's own alert if it has one. It is then told once, and only as the job's `alert`
// and `alert_after` ask.
func jobsRun(f facts) *verdict {
	v := &verdict{holds: "no job is overdue or failing", remedy: "see `reconcile status` and `reconcile logs NAME`"}
	v.add(missing, "", f.host.singleRuns...)
	for _, job := range f.host.jobs {
		if job.failure != "" && (job.hasOwnAlert || job.isSilenced) {
			v.leftToJobs = append(v.leftToJobs, job.failure)
		} else if job.failure != "" {
			v.add(failing, job.name, job.failure)
		}
		v.addOfJob(warned, job, job.others)
	}
	return v
}

func programsExist(f facts) *verdict {
	v := &verdict{holds: "every job's program exists", remedy: "see `reconcile validate`"}
	for _, job := range f.host.jobs {
		v.addOfJob(missing, job, job.lacks)
	}
	return v
}

func agentIsSilent(f facts) *verdict {
	v := &verdict{holds: "every 2h, target none, directPolicy block"}
	switch agent := f.host.agent; {
	case agent == nil:
		return nil
	case agent.err != nil:
		v.remedy = "or set heartbeat.verify_agent: false"
		v.add(unreadable, "", agent.err.Error())
	case agent.wrong != "":
		v.remedy = "run: " + agent.command
		v.add(differs, "", agent.wrong)
	}
	return v
}

func runnersHaveJobs(f facts) *verdict {
	if f.configErr != nil {
		return nil
	}
	v := &verdict{holds: "no work waits for a runner that no job runs", remedy: "then run `reconcile apply`"}
	v.add(missing, "", f.unattended...)
	return v
}

func contractAgrees(f facts) *verdict {
	v := &verdict{holds: "the contract and the profile agree", remedy: "run `reconcile init`"}
	switch {
	case errors.Is(f.profileErr, owner.ErrForeign):
		v.holds = f.profileErr.Error()
	case f.profileErr != nil:
		v.remedy = "fix the profile, or run `remind setup confirm`"
		v.add(invalid, "", errs.Messages(f.profileErr)...)
	case !f.hasProfile:
		v.holds = "the owner has chosen no rhythm"
	default:
		v.add(differs, "", errs.Messages(f.contractErr)...)
	}
	return v
}

func messagesArrive(f facts) *verdict {
	v := &verdict{holds: "nothing has waited too long", remedy: "see `remind list`"}
	v.add(unreadable, "", errs.Messages(f.storeErr)...)
	if f.queueTrouble != "" {
		v.add(undelivered, "", f.queueTrouble)
	}
	return v
}

func sourceWorks(f facts) *verdict {
	if !f.hasSource && f.sourceErr == nil {
		return nil
	}
	v := &verdict{holds: "requests.command prints " + text.Count(f.external, "open request"), remedy: "fix requests.command, and try it with `remind list`"}
	v.add(failing, "", errs.Messages(f.sourceErr)...)
	return v
}
