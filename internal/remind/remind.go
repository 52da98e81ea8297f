// Package remind writes the one owner reminder, keeps the requests in it, and sets its rhythm.
package remind

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/delivery"
	"keeptime/internal/language"
	"keeptime/internal/owner"
	"keeptime/internal/schedule"
	"keeptime/internal/workspace"
)

// Reason is why the reminder is sent, or not.
type Reason string

// The reasons.
const (
	ReasonOpenWork      Reason = "open-work"
	ReasonNothingOpen   Reason = "nothing-open"
	ReasonQuietWindow   Reason = "quiet-window"
	ReasonNotConfigured Reason = "not-configured"
	ReasonBroken        Reason = "broken"
)

// Watches is what obligations-check holds.
type Watches struct {
	Active    []string // their names
	Approvals []owner.Approval
	Err       error // why some could not be read
}

// facts are all that the reminder is decided from.
type facts struct {
	now      time.Time
	profile  owner.Profile
	requests []owner.Request // open ones, most urgent first
	watches  Watches
	// queued are the messages that follow the reminder.
	queued []delivery.Message
	health healthFacts
	err    error // why some requests or messages could not be read
}

// decide returns what the reminder is about, and the reason for silence if it must not be sent.
func (f facts) decide() (a agenda, silence Reason) {
	a.requests = slices.DeleteFunc(slices.Clone(f.requests), func(r owner.Request) bool { return r.DeferredUntil.After(f.now) })
	switch {
	case !f.profile.Confirmed():
		return a, ReasonNotConfigured
	case f.profile.IsQuiet(f.now):
		return a, ReasonQuietWindow
	}
	a.language, _ = language.Parse(f.profile.Language)
	zone, _ := schedule.LoadZone(f.profile.Zone) // the profile has been validated
	a.now = f.now.In(zone)
	// An approval whose first notice follows the reminder is not asked for twice.
	a.approvals = slices.DeleteFunc(slices.Clone(f.watches.Approvals), func(approval owner.Approval) bool {
		return slices.ContainsFunc(f.queued, func(m delivery.Message) bool { return strings.HasPrefix(m.Key, approval.NoticePrefix) })
	})
	a.warnings = f.health.warnings(a.language, a.now)
	if unread := errors.Join(f.err, f.watches.Err); unread != nil {
		a.warnings = append(a.warnings, a.language.Say(sayBroken, text.OneLine(unread.Error())))
	}
	return a, ""
}

// decision is the reminder's JSON.
type decision struct {
	Reason       Reason `json:"reason"`
	Message      string `json:"message"`
	OpenRequests int    `json:"open_requests"`
	Notices      int    `json:"notices"`
	Approvals    int    `json:"pending_approvals"`
}

// Remind decides on the reminder. With peek, it changes nothing, and the notices in it go on waiting.
func Remind(ctx context.Context, queue delivery.Queue, source owner.Source, watches Watches, peek bool) (cli.Result, error) {
	dir, now := queue.Dir, queue.Clock.Now()
	profile, err := owner.LoadProfile(dir)
	if err := cmp.Or(dir.Require(), err); err != nil {
		return cli.Result{}, err
	}
	list, requestsErr := owner.Requests(dir).Load()
	external, sourceErr := source.Read(ctx)
	waiting, queueErr := queue.Peek(func(int) string { return "" })
	f := facts{now: now, profile: profile, requests: list.Open(external...), watches: watches, health: gatherHealth(dir, now)}
	f.err = errors.Join(requestsErr, sourceErr, queueErr)
	if delivery.Reaches(profile.Route) {
		f.queued, _ = delivery.Waiting(dir) // Peek has reported any damage
	}

	a, silence := f.decide()
	if silence != "" {
		return noReply(decision{silence, delivery.NoReply, len(a.requests), waiting.Notices, len(watches.Approvals)}, profile), f.err
	}
	a.byReply = len(a.approvals) > 0 && queue.HearsReplies()
	out, publishErr := publish(ctx, queue, profile, peek, a.render)
	err = cmp.Or(f.err, publishErr) // if both are set, they are about the same damage
	if out.Text == "" {
		return noReply(decision{Reason: ReasonNothingOpen, Message: delivery.NoReply}, profile), err
	}
	return cli.Result{
		Status: "reminder", Text: out.Text, Printed: out.Printed, Warnings: a.warnings,
		Summary: fmt.Sprintf("Reminding of %s, %s and %s.", text.Count(len(a.requests), "open request"), text.Count(out.Notices, "notice"), text.Count(len(a.warnings), "warning")),
		Data:    decision{ReasonOpenWork, out.Text, len(a.requests), out.Notices, len(watches.Approvals)},
	}, err
}

// publish adds the waiting notices to the reminder, if it is going to reach the owner.
func publish(ctx context.Context, queue delivery.Queue, profile owner.Profile, peek bool, intro delivery.Intro) (delivery.Publication, error) {
	switch {
	case !delivery.Reaches(profile.Route):
		return delivery.Publication{Text: queue.Literal(intro(0))}, nil
	case peek:
		return queue.Peek(intro)
	}
	// An earlier reminder that never got out is dropped, because this one says what is open now.
	var withdrawErr error
	if job := os.Getenv(workspace.EnvJob); owner.IsReminder(job) {
		withdrawErr = queue.Withdraw(ctx, job)
	}
	out, err := queue.Publish(ctx, intro)
	return out, errors.Join(withdrawErr, err)
}

func noReply(d decision, p owner.Profile) cli.Result {
	why := map[Reason]string{
		ReasonNotConfigured: "the profile holds no confirmed rhythm",
		ReasonQuietWindow:   fmt.Sprintf("it is inside the quiet window %s, %s", p.Quiet, p.Zone),
		ReasonNothingOpen:   "no request is open, no notice waits, and nothing is wrong",
	}
	return cli.Result{Status: "no-reply", Text: delivery.NoReply, Summary: "Nothing to send: " + why[d.Reason] + ".", Data: d}
}

// Failure decides what the owner gets when the command has failed in any way: the error, unless it is the quiet window.
// A reminder that could be written goes out as it is, since it has a warning of its own.
func Failure(isQuiet bool, result cli.Result, err error) cli.Result {
	d, _ := result.Data.(decision)
	switch {
	case isQuiet:
		result.Text, result.Printed = delivery.NoReply, nil
	case d.Reason != ReasonOpenWork:
		result.Text = text.Inert("The reminder could not be prepared: " + strings.Join(errs.Messages(err), "; "))
	}
	d.Reason, d.Message = ReasonBroken, result.Text
	result.Summary, result.Data = "", d
	return result
}

const samplePrompt = "Sample request."

// Smoke renders the reminder for a made-up queue, "empty" or "sample", from the real profile.
func Smoke(dir workspace.Dir, queue string) (cli.Result, error) {
	profile, err := owner.LoadProfile(dir)
	if err != nil {
		return cli.Result{}, err
	}
	var a agenda
	a.language, _ = language.Parse(profile.Language)
	if queue != "empty" {
		a.requests = []owner.Request{{ID: "smoke", Kind: owner.Setup, Prompt: samplePrompt}}
	}
	return cli.Result{Text: cmp.Or(a.render(0), delivery.NoReply)}, nil
}

// TickPolicy holds the reminder's own rule, on hosts where `reconcile tick` runs it. It implements tick.Policy.
type TickPolicy struct{}

// Postpones keeps a late reminder waiting until the quiet window ends. Inside the window it would say nothing, and
// its slot would be used up.
func (TickPolicy) Postpones(job adapters.Job, now time.Time) bool {
	return owner.IsReminder(job.Key) && owner.IsQuiet(workspace.Dir(job.Workspace), now)
}
