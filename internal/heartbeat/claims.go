package heartbeat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/delivery"
	"keeptime/internal/health"
	"keeptime/internal/owner"
	"keeptime/internal/reconcile"
)

// claim is one of the things that HEARTBEAT_OK says. It holds unless it has problems.
type claim struct {
	name     string
	holds    string // what is true if it holds
	remedy   string
	problems []string
	// leftToJobs are further problems, which the alert of the job concerned reports, or is told not to report.
	leftToJobs []string
	// subjects say what a problem is about, for those whose words change while they last.
	subjects map[string]string
}

// addAbout adds problems that stay the same news, whatever times and counts they give.
func (c *claim) addAbout(subject string, problems ...string) {
	if c.subjects == nil {
		c.subjects = map[string]string{}
	}
	for i, problem := range problems {
		c.problems, c.subjects[problem] = append(c.problems, problem), fmt.Sprint(subject, "/", i)
	}
}

// idOf returns the health.Problem's ID. A problem with no subject is the same one for as long as it reads the same.
func (c claim) idOf(problem string) string {
	return c.name + "/" + cmp.Or(c.subjects[problem], fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(text.Steady(problem)))))
}

func (c claim) check() health.Check {
	problems := slices.Concat(c.leftToJobs, c.problems)
	if len(problems) == 0 {
		return health.Check{Name: c.name, Status: health.OK, Reason: c.holds}
	}
	return health.Check{Name: c.name, Status: health.Degraded, Reason: inOneLine(problems...), Remedy: c.remedy}
}

func inOneLine(problems ...string) string {
	return text.Shorten(text.OneLine(strings.Join(problems, "; ")), 1000)
}

// claims lists all that HEARTBEAT_OK says.
func (h Heartbeat) claims(ctx context.Context) []claim {
	claims := []claim{{name: "workspace", holds: "keeptime.yaml is valid", remedy: "run `reconcile validate`", problems: errs.Messages(h.LoadErr)}}
	var collectErr error
	if r := h.Reconciler; r != nil {
		// Without the host's word, a message that arrived would look undelivered, and one that did not would be missed.
		if !h.DryRun && r.HasRecordsToRead() {
			collectErr = r.Collect(ctx)
		}
		plan, err := r.Plan(ctx, reconcile.Scope{})
		if err != nil {
			claims = append(claims, claim{name: "drift", remedy: "run `reconcile check`", problems: errs.Messages(err)})
		} else {
			claims = append(claims, h.jobsAreInstalled(plan), h.reminderIsAsConfirmed(plan), h.jobsRun(ctx, plan), h.programsExist(plan))
			claims = append(claims, h.agentIsSilent(ctx)...)
		}
		claims = append(claims, claim{name: "runners", holds: "no work waits for a runner that no job runs", remedy: "then run `reconcile apply`", problems: h.Unattended()})
	}
	claims = append(claims, h.contractAgrees(), h.messagesArrive(collectErr))
	return append(claims, h.requestsCanBeRead(ctx)...)
}

// jobsAreInstalled also covers what the plan knows would keep them from starting, or from being heard.
func (h Heartbeat) jobsAreInstalled(plan *reconcile.Plan) claim {
	c := claim{name: "drift", holds: text.Count(len(plan.Desired), "job") + " in sync", remedy: "run `reconcile apply`"}
	c.problems = slices.Concat(errs.Messages(plan.Err()), plan.Warnings, plan.Unsent)
	for _, change := range plan.Changes {
		c.problems = append(c.problems, fmt.Sprintf("%s is to %s", h.Reconciler.Name(change.Key), change.Action))
	}
	if left := plan.Pending() - len(plan.Changes); left > 0 {
		c.problems = append(c.problems, "an old host still holds "+text.Count(left, "job"))
	}
	if plan.Pending() == 0 { // an apply would change nothing
		c.remedy = "see `reconcile plan`"
	}
	return c
}

func (h Heartbeat) reminderIsAsConfirmed(plan *reconcile.Plan) claim {
	r := h.Reconciler
	profile, err := owner.LoadProfile(h.Dir)
	if err != nil && !errors.Is(err, owner.ErrForeign) {
		return claim{
			name: "reminder", problems: []string{"it cannot be judged while the profile is broken"},
			remedy: "correct agent-state/managed-scheduling.json; `remind setup show` says what is wrong",
		}
	}
	c, wanted := claim{name: "reminder", holds: "none is confirmed, and none is installed", remedy: "run `reconcile apply`"}, 0
	if profile.Confirmed() {
		c.holds, wanted = "exactly one is installed, as confirmed", 1
	}
	if profile.Blocked != "" {
		c.problems = []string{"scheduling is blocked: " + profile.Blocked}
	} else if err := r.CheckSender(profile); err != nil {
		c.problems = []string{err.Error()}
	}
	if profile.Status == owner.Configured && !profile.Confirmed() {
		c.problems = append(c.problems, "the profile is `configured`, but its flags say that it is not confirmed; run `remind setup confirm`")
	}
	installed := slices.DeleteFunc(slices.Clone(plan.Installed), func(job adapters.Installed) bool { return job.Key != r.ReminderKey() })
	if len(installed) != wanted {
		c.problems = append(c.problems, fmt.Sprintf("the host holds %s, and the profile permits %d", text.Count(len(installed), "reminder"), wanted))
	}
	for _, change := range plan.Changes {
		if change.Key == r.ReminderKey() && change.Action == adapters.Update {
			for _, field := range change.Fields {
				c.problems = append(c.problems, "its "+field.Field+" is not as confirmed")
			}
		}
	}
	return c
}

func (h Heartbeat) programsExist(plan *reconcile.Plan) claim {
	c := claim{name: "programs", holds: "every job's program exists", remedy: "see `reconcile validate`"}
	for _, job := range plan.Installed {
		c.problems = append(c.problems, h.Reconciler.Lacks(job)...)
	}
	return c
}

// agentIsSilent makes no claim on a host whose agents have no heartbeat of their own.
func (h Heartbeat) agentIsSilent(ctx context.Context) []claim {
	host, ok := h.Reconciler.Target().Gateway, h.Reconciler.Target().Gateway != nil
	if !ok || !h.Settings.VerifyAgent {
		return nil
	}
	c := claim{name: "agent_heartbeat", holds: "every 2h, target none, directPolicy block"}
	if wrong, command, err := host.CheckHeartbeat(ctx, h.Reconciler.Config.Agent); err != nil {
		c.problems, c.remedy = []string{err.Error()}, "or set heartbeat.verify_agent: false"
	} else if wrong != "" {
		c.problems, c.remedy = []string{wrong}, "run: "+command
	}
	return []claim{c}
}

func (h Heartbeat) contractAgrees() claim {
	profile, err := owner.LoadProfile(h.Dir)
	switch {
	case errors.Is(err, owner.ErrForeign):
		return claim{name: "contract", holds: err.Error()}
	case err != nil:
		return claim{name: "contract", remedy: "mend the profile, or run `remind setup confirm`", problems: errs.Messages(err)}
	case !owner.HasProfile(h.Dir):
		return claim{name: "contract", holds: "the owner has chosen no rhythm"}
	}
	return claim{name: "contract", holds: "the contract and the profile agree", remedy: "run `reconcile init`", problems: errs.Messages(owner.CheckContract(h.Dir, profile))}
}

func (h Heartbeat) messagesArrive(collectErr error) claim {
	_, requestsErr := owner.Requests(h.Dir).Load()
	waiting, queueErr := delivery.Waiting(h.Dir)
	c := claim{name: "notices", holds: "nothing has waited too long", remedy: "see `remind list`"}
	c.problems = errs.Messages(errors.Join(requestsErr, queueErr, collectErr))
	if trouble := delivery.Trouble(waiting, h.Now); trouble != "" {
		c.addAbout("undelivered", trouble)
	}
	return c
}

// requestsCanBeRead makes no claim in a workspace that has no further source of requests.
func (h Heartbeat) requestsCanBeRead(ctx context.Context) []claim {
	requests, err := h.Source.Read(ctx)
	if h.Source.IsZero() && err == nil {
		return nil
	}
	return []claim{{
		name: "requests", holds: "requests.command prints " + text.Count(len(requests), "open request"),
		remedy: "mend requests.command, and try it with `remind list`", problems: errs.Messages(err),
	}}
}
