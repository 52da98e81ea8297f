// Package remind renders the one owner reminder, and sets its rhythm.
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

type decision struct {
	Reason       Reason `json:"reason"`
	Message      string `json:"message"`
	OpenRequests int    `json:"open_requests"`
	Notices      int    `json:"notices"`
	Approvals    int    `json:"pending_approvals"`
}

// Watches is what obligations-check holds.
type Watches struct {
	Active    []string // their names
	Approvals []owner.Approval
	Err       error // why some could not be read
}

// Remind decides on the reminder. With peek, it changes nothing, and the notices in it go on waiting.
func Remind(ctx context.Context, courier delivery.Queue, source owner.Source, watches Watches, peek bool) (cli.Result, error) {
	dir, now := courier.Dir, courier.Clock.Now()
	if err := dir.Require(); err != nil {
		return cli.Result{}, err
	}
	profile, err := owner.LoadProfile(dir)
	if err != nil {
		return cli.Result{}, err
	}
	list, requestsErr := owner.Requests(dir).Load()
	external, sourceErr := source.Read(ctx)
	waiting, queueErr := courier.Peek(func(int) string { return "" })
	err = errors.Join(requestsErr, sourceErr, queueErr)
	a := agenda{requests: slices.DeleteFunc(list.Open(external...), func(r owner.Request) bool { return r.DeferredUntil.After(now) })}
	a.approvals = watches.Approvals
	switch {
	case !profile.Confirmed():
		return a.silence(ReasonNotConfigured, waiting.Notices, "the profile holds no confirmed rhythm"), err
	case profile.IsQuiet(now):
		return a.silence(ReasonQuietWindow, waiting.Notices, fmt.Sprintf("it is inside the quiet window %s, %s", profile.Quiet, profile.Zone)), err
	}

	l, _ := language.Parse(profile.Language)
	zone, _ := schedule.LoadZone(profile.Zone)
	a.warnings = healthWarnings(dir, l, now.In(zone))
	if unread := errors.Join(err, watches.Err); unread != nil {
		a.warnings = append(a.warnings, l.Say(sayBroken, text.OneLine(unread.Error())))
	}
	if delivery.Reaches(profile.Route) {
		queued, _ := delivery.Waiting(dir) // Peek has reported any damage
		a.approvals = withoutWaiting(slices.Clone(a.approvals), queued)
	}
	out, publishErr := publish(ctx, courier, profile, peek, func(notices int) string { return a.render(l, now.In(zone), notices) })
	if err == nil { // or else it is the same damage again
		err = publishErr
	}
	if out.Text == "" {
		return a.silence(ReasonNothingOpen, 0, "no request is open, no notice waits, and nothing is wrong"), err
	}
	return cli.Result{
		Status: "reminder", Text: out.Text, Printed: out.Printed, Warnings: a.warnings,
		Summary: fmt.Sprintf("Reminding of %s, %s and %s.", text.Count(len(a.requests), "open request"), text.Count(out.Notices, "notice"), text.Count(len(a.warnings), "warning")),
		Data:    decision{ReasonOpenWork, out.Text, len(a.requests), out.Notices, len(watches.Approvals)},
	}, err
}

// publish adds the waiting notices to the reminder, if it is going to reach the owner.
func publish(ctx context.Context, courier delivery.Queue, profile owner.Profile, peek bool, intro delivery.Intro) (delivery.Publication, error) {
	switch {
	case !delivery.Reaches(profile.Route):
		return delivery.Publication{Text: courier.Literal(intro(0))}, nil
	case peek:
		return courier.Peek(intro)
	}
	// An earlier reminder that never got out is dropped, because this one says what is open now.
	var withdrawErr error
	if job := os.Getenv(workspace.EnvJob); isReminder(job) {
		withdrawErr = courier.Withdraw(ctx, job)
	}
	out, err := courier.Publish(ctx, intro)
	return out, errors.Join(withdrawErr, err)
}

func (a agenda) silence(reason Reason, notices int, why string) cli.Result {
	return cli.Result{
		Status: "no-reply", Text: delivery.NoReply, Summary: "Nothing to send: " + why + ".",
		Data: decision{reason, delivery.NoReply, len(a.requests), notices, len(a.approvals)},
	}
}

// Failure decides what the owner gets when Remind failed, however it did: the error, but not in the quiet window.
func Failure(dir workspace.Dir, now time.Time, result cli.Result, err error) cli.Result {
	d, _ := result.Data.(decision)
	switch {
	case owner.IsQuiet(dir, now):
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
	if queue != "empty" {
		a.requests = []owner.Request{{ID: "smoke", Kind: owner.Setup, Prompt: samplePrompt}}
	}
	l, _ := language.Parse(profile.Language)
	return cli.Result{Text: cmp.Or(a.render(l, time.Time{}, 0), delivery.NoReply)}, nil
}
