package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/reconcile"
	"keeptime/internal/reconcile/control"
	"keeptime/internal/reconcile/report"
	"keeptime/internal/reconcile/status"
	"keeptime/internal/schedule"
)

type jobNames struct {
	Names []string `json:"names,omitempty" jsonschema:"only these jobs"`
}

func (n jobNames) scope() reconcile.Scope { return reconcile.Scope{Names: n.Names, Rewrite: true} }

func listJobs(ctx context.Context, s server, in jobNames) (r result[[]job], err error) {
	jobs, err := s.Jobs(true)
	if err != nil {
		return r, err
	}
	defer jobs.Hosts.Close()
	read, err := status.Read(ctx, jobs.Reconciler, in.Names...)
	if read == nil {
		return r, err
	}
	r = inWords(report.Status(read), []job{})
	troubled := 0
	for _, j := range read.Jobs {
		r.Data, troubled = append(r.Data, jobOf(j)), troubled+min(1, len(problemsOf(j)))
		r.Warnings = slices.DeleteFunc(r.Warnings, func(warning string) bool { return slices.Contains(j.Problems, warning) })
	}
	if troubled > 0 {
		r.Summary += fmt.Sprintf(" %d in trouble.", troubled)
	}
	r.Summary = strings.Join(append([]string{r.Summary}, read.Absent...), " ")
	return r, err
}

type logRequest struct {
	Name string `json:"name" jsonschema:"the job's name, from list_jobs"`
	limit
}

type run struct {
	Started    time.Time        `json:"started"`
	Outcome    adapters.Outcome `json:"outcome"`
	ExitCode   int              `json:"exit_code,omitempty"`
	DurationMS int64            `json:"duration_ms"`
	Output     untrusted        `json:"output,omitzero"`
	Error      untrusted        `json:"error,omitzero"`
}

func jobLog(ctx context.Context, s server, in logRequest) (r result[[]run], err error) {
	count, err := in.count()
	if err != nil {
		return r, err
	}
	jobs, err := s.Jobs(true)
	if err != nil {
		return r, err
	}
	defer jobs.Hosts.Close()
	found, err := control.Find(ctx, jobs.Reconciler, in.Name)
	if err != nil {
		return r, err
	}
	runs, err := found.History(ctx, control.Selection{Limit: count})
	if err != nil {
		return r, err
	}
	r = inWords(report.Logs(found, runs, control.Selection{}, nil), []run{})
	for _, past := range runs {
		problems := slices.DeleteFunc([]string{past.Error, past.DeliveryError, past.MonitorError}, func(s string) bool { return s == "" })
		r.Data = append(r.Data, run{
			past.Started.In(schedule.ZoneOrUTC(found.Zone)), past.Outcome, past.ExitCode, past.DurationMS, quoteEnd(past.Output), quote(strings.Join(problems, "\n")),
		})
	}
	return r, nil
}

// changes are the lines that the command prints.
type changes struct {
	Lines  []string `json:"changes,omitempty"`
	Digest string   `json:"digest,omitempty"`
}

func plan(ctx context.Context, s server, in jobNames) (r result[changes], err error) {
	jobs, err := s.Jobs(true)
	if err != nil {
		return r, err
	}
	defer jobs.Hosts.Close()
	planned, err := jobs.Plan(ctx, in.scope())
	if err := errors.Join(jobs.Channels.CheckAddresses(), err); err != nil {
		return r, err
	}
	shown := report.Plan(planned, in.scope())
	return inWords(shown, changes{shown.Details, planned.Digest()}), planned.Err()
}

type applyRequest struct {
	Digest string `json:"digest" jsonschema:"that of the plan which was shown, for the same names"`
	jobNames
}

func apply(ctx context.Context, s server, in applyRequest) (r result[changes], err error) {
	jobs, err := s.Jobs(false)
	if err != nil {
		return r, err
	}
	defer jobs.Hosts.Close()
	if err := jobs.Channels.CheckAddresses(); err != nil {
		return r, err
	}
	scope := in.scope()
	scope.Digest = in.Digest
	shown, err := jobs.ApplyAndDeliver(ctx, scope)
	return inWords(shown, changes{Lines: shown.Details}), err
}

type resumeRequest struct {
	jobNames
	All bool `json:"all,omitempty" jsonschema:"every job, in place of names"`
}

type pauseRequest struct {
	resumeRequest
	Until string `json:"until,omitempty" jsonschema:"when the pause ends, such as +2h or 2027-06-03T09:00 (default: at resume)"`
}

type paused struct {
	Changed []string `json:"changed,omitempty"`
	Notes   []string `json:"notes,omitempty"`
}

func pause(ctx context.Context, s server, in pauseRequest) (result[paused], error) {
	return setPaused(ctx, s, in, control.PauseRequest{Names: in.Names})
}

func resume(ctx context.Context, s server, in resumeRequest) (result[paused], error) {
	return setPaused(ctx, s, pauseRequest{resumeRequest: in}, control.PauseRequest{Names: in.Names, Resume: true})
}

func setPaused(ctx context.Context, s server, in pauseRequest, request control.PauseRequest) (r result[paused], err error) {
	if hasNames := len(in.Names) > 0; hasNames == in.All {
		return r, errors.New("give either `names` or `all`")
	}
	jobs, err := s.Jobs(false)
	if err != nil {
		return r, err
	}
	defer jobs.Hosts.Close()
	if in.Until != "" {
		if request.Until, err = control.ParseUntil(jobs.Reconciler, in.Until); err != nil {
			return r, err
		}
	}
	done, err := control.SetPaused(ctx, jobs.Reconciler, request)
	shown := report.Paused(request, done)
	return inWords(shown, paused{done.Changed, shown.Details}), err
}
