package heartbeat

import (
	"context"
	"errors"
	"time"

	"keeptime/adapters"
	"keeptime/internal/alert"
	"keeptime/internal/base/errs"
	"keeptime/internal/delivery"
	"keeptime/internal/health"
	"keeptime/internal/owner"
	"keeptime/internal/reconcile"
	"keeptime/internal/reconcile/status"
	"keeptime/internal/workspace"
)

// facts are all that one heartbeat has found out. The claims are judged from them alone.
type facts struct {
	configErr  error    // if set, nothing is known of the host or of the runners
	planErr    error    // the host's jobs could not be read
	host       *host    // nil after either error
	unattended []string // work that waits for a runner which no job runs

	profile     owner.Profile
	hasProfile  bool
	profileErr  error
	contractErr error

	storeErr     error  // from the requests, the queue, or a gateway's records of what it sent
	queueTrouble string // a message has failed, or has waited too long

	hasSource bool // requests.command is set
	external  int  // how many open requests it printed
	sourceErr error
}

// host is what is known about the scheduler and its jobs.
type host struct {
	plan        *reconcile.Plan
	reminderKey string
	senderErr   error // the reminder could not be delivered
	jobs        []job
	singleRuns  []string // problems with single runs that the host no longer holds
	agent       *agentHeartbeat
}

// job is what is wrong with one installed job.
type job struct {
	name    string
	failure string
	// hasOwnAlert is true if the job's `alert` deals with the failure, either by telling someone or by saying none.
	hasOwnAlert bool
	// isSilenced is true if the job is muted or acknowledged. Its troubles then degrade the heartbeat, and raise no alert.
	isSilenced bool
	others     []string // any other trouble with its runs
	lacks      []string // programs and files that are gone
}

// agentHeartbeat is about the heartbeat that a gateway runs for the agent itself.
type agentHeartbeat struct {
	wrong, command string // what is set wrongly, and the command that sets it right
	err            error
}

// gather looks at the workspace and the host. Unless this is a dry run, it also keeps what a gateway may soon forget.
func (h Heartbeat) gather(ctx context.Context) facts {
	f := facts{configErr: h.LoadErr, hasProfile: owner.HasProfile(h.Dir), hasSource: !h.Source.IsZero()}
	f.profile, f.profileErr = owner.LoadProfile(h.Dir)
	f.contractErr = owner.CheckContract(h.Dir, f.profile)
	var collectErr error
	if r := h.Reconciler; r != nil {
		// Until the gateway's records are read, a message that arrived looks undelivered, and one that failed is missed.
		if !h.DryRun {
			collectErr = r.Records().Collect(ctx)
		}
		f.host, f.planErr = h.gatherHost(ctx, f.profile)
		f.unattended = h.Unattended()
	}
	_, requestsErr := owner.Requests(h.Dir).Load()
	waiting, queueErr := delivery.Waiting(h.Dir)
	f.storeErr, f.queueTrouble = errors.Join(requestsErr, queueErr, collectErr), delivery.Trouble(waiting, h.Now)
	external, sourceErr := h.Source.Read(ctx)
	f.external, f.sourceErr = len(external), sourceErr
	return f
}

func (h Heartbeat) gatherHost(ctx context.Context, profile owner.Profile) (*host, error) {
	r := h.Reconciler
	plan, err := r.Plan(ctx, reconcile.Scope{})
	if err != nil {
		return nil, err
	}
	found := &host{plan: plan, reminderKey: r.ReminderKey(), senderErr: r.CheckSender(profile), singleRuns: status.LostSingleRuns(ctx, r, plan)}
	if !h.DryRun {
		found.singleRuns = append(found.singleRuns, errs.Messages(r.NoteSingleRuns(ctx, plan))...)
	}
	found.jobs = h.gatherJobs(ctx, plan.Installed)
	if gateway := r.Target().Gateway; gateway != nil && h.Settings.VerifyAgent {
		wrong, command, err := gateway.CheckHeartbeat(ctx, r.Config.Agent)
		found.agent = &agentHeartbeat{wrong, command, err}
	}
	return found, nil
}

// gatherJobs judges the runs of each job. A job that no longer starts cannot raise its own alert, so a scheduled
// heartbeat raises that here.
func (h Heartbeat) gatherJobs(ctx context.Context, installed []adapters.Installed) (jobs []job) {
	r, hasOwner, isScheduled := h.Reconciler, owner.HasChannel(h.Dir), workspace.InJob()
	zone := alert.ReadersZone(adapters.Job{Workspace: string(h.Dir), Zone: "UTC"})
	previous, _ := health.Load(h.Dir) // a damaged one is about to be replaced
	for _, one := range installed {
		state, _, err := r.Target().Runs(ctx, one, adapters.Want{})
		state = excuse(state, isScheduled, previous, h.Now)
		problems := status.Judge(r, one, state, zone)
		declared, _ := r.Config.Job(one.Key)
		hasOwnAlert := declared.NoAlert || alert.HasChannel(one.Supervision, hasOwner)
		if problems.Failure != "" && hasOwnAlert && isScheduled && !h.DryRun && !one.Disabled {
			_, alertErr := alert.Update(ctx, r.Queue, one.Job, state)
			err = errors.Join(err, alertErr)
		}
		isSilenced := alert.StandingOf(h.Dir, one.Job, state, h.Now).IsSilenced()
		jobs = append(jobs, job{one.Name(), problems.Failure, hasOwnAlert, isSilenced, append(errs.Messages(err), problems.Others...), status.Lacks(r, one)})
	}
	return jobs
}

// excuse removes from a job's state what this heartbeat must not hold against it.
func excuse(state adapters.State, isScheduled bool, previous *health.Snapshot, now time.Time) adapters.State {
	if state.Last != nil && state.Last.Outcome == adapters.Degraded { // this heartbeat replaces that verdict
		state.Last, state.Failures = nil, 0
	}
	// After the machine has slept, the scheduler may start the heartbeat just before a job that is overdue too. So the
	// job counts only if an earlier heartbeat, after the minute of its slot, found the machine awake.
	wasAwake := previous != nil && previous.CheckedAt.Sub(state.Due) > time.Minute && now.Sub(previous.CheckedAt) > time.Minute
	if isScheduled && !wasAwake {
		state.Due = time.Time{}
	}
	return state
}
