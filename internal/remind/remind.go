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
	"keeptime/internal/health"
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
}

// agenda is all that a reminder can be about.
type agenda struct {
	requests []owner.Request // most urgent first
	notices  []delivery.Notice
	warnings []string
}

// Remind decides on the reminder. With peek, the notices in it go on waiting.
func Remind(ctx context.Context, dir workspace.Dir, now time.Time, peek bool) (cli.Result, error) {
	if err := dir.Require(); err != nil {
		return cli.Result{}, err
	}
	profile, err := owner.LoadProfile(dir)
	if err != nil {
		return cli.Result{}, err
	}
	list, requestsErr := owner.Requests(dir).Load()
	board, noticesErr := delivery.Notices(dir).Load()
	err = errors.Join(requestsErr, noticesErr)
	a := agenda{requests: slices.DeleteFunc(list.Open(), func(r owner.Request) bool { return r.DeferredUntil.After(now) }), notices: board.Batch()}
	switch {
	case !profile.Confirmed():
		return a.silence(ReasonNotConfigured, "the profile holds no confirmed rhythm"), err
	case profile.IsQuiet(now):
		return a.silence(ReasonQuietWindow, fmt.Sprintf("it is inside the quiet window %s, %s", profile.Quiet, profile.Zone)), err
	}

	var handed func() error
	if !delivery.Reaches(profile.Route) {
		a.notices = nil
	} else if !peek && noticesErr == nil {
		a.notices, handed, noticesErr = delivery.Take(ctx, dir, now)
	}
	l, _ := languageOf(profile.Language)
	zone, _ := schedule.LoadZone(profile.Zone)
	a.warnings = healthWarnings(dir, l, now.In(zone))
	err = errors.Join(requestsErr, noticesErr)
	if err != nil {
		a.warnings = append(a.warnings, l.say(sayBroken, text.OneLine(err.Error())))
	}
	message := a.render(l, zone)
	if message == "" {
		return a.silence(ReasonNothingOpen, "no request is open, no notice waits, and nothing is wrong"), nil
	}
	return cli.Result{
		Status: "reminder", Text: message, Printed: handed, Warnings: a.warnings,
		Summary: fmt.Sprintf("Reminding of %s, %s and %s.", text.Count(len(a.requests), "open request"), text.Count(len(a.notices), "notice"), text.Count(len(a.warnings), "warning")),
		Data:    decision{ReasonOpenWork, message, len(a.requests), len(a.notices)},
	}, err
}

func (a agenda) silence(reason Reason, why string) cli.Result {
	return cli.Result{
		Status: "no-reply", Text: delivery.NoReply, Summary: "Nothing to send: " + why + ".",
		Data: decision{reason, delivery.NoReply, len(a.requests), len(a.notices)},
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

func healthWarnings(dir workspace.Dir, l language, now time.Time) []string {
	snapshot, err := loadSnapshot(dir, now)
	switch {
	case err != nil:
		return []string{l.say(sayDegraded, err)}
	case snapshot == nil && health.FirstIsOverdue(dir, now):
		return []string{l.say(sayNeverRan)}
	case snapshot == nil:
		return nil
	}
	var warnings []string
	if snapshot.Overall != health.OK {
		warnings = append(warnings, l.say(sayDegraded, text.Shorten(cmp.Or(strings.Join(snapshot.Problems(), "; "), "heartbeat"), 600)))
	}
	if snapshot.Stale(now) {
		warnings = append(warnings, l.say(sayStale, schedule.Show(snapshot.CheckedAt, now.Location())))
	}
	return warnings
}

// loadSnapshot gives a stale snapshot two seconds to be replaced, in a scheduled run. A laptop that wakes up starts the
// reminder and the heartbeat together, and the heartbeat needs a moment.
func loadSnapshot(dir workspace.Dir, now time.Time) (*health.Snapshot, error) {
	for tries := 0; ; tries++ {
		snapshot, err := health.Load(dir)
		if err != nil || snapshot == nil || !snapshot.Stale(now) || os.Getenv(workspace.EnvJob) == "" || tries == 20 {
			return snapshot, err
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// render gives "" if there is nothing to say.
func (a agenda) render(l language, zone *time.Location) string {
	var paragraphs []string
	if len(a.requests) > 0 {
		urgent := a.requests[0]
		lines := []string{l.say(sayRequests, len(a.requests)), l.say(sayUrgent, urgent.ID, urgent.Kind, urgent.Prompt)}
		add := func(p phrase, value string) {
			if value != "" {
				lines = append(lines, l.say(p, value))
			}
		}
		add(sayBlocks, urgent.Blocks)
		add(sayDue, schedule.Show(urgent.Due, zone))
		add(sayRecommend, urgent.Recommendation)
		add(sayConsequence, urgent.Consequence)
		paragraphs = append(paragraphs, strings.Join(lines, "\n"))
	}
	if len(a.notices) > 0 {
		paragraphs = append(paragraphs, l.say(sayNotices, len(a.notices))+"\n"+delivery.Render(a.notices))
	}
	return text.Inert(strings.Join(append(paragraphs, a.warnings...), "\n\n"))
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
	l, _ := languageOf(profile.Language)
	return cli.Result{Text: cmp.Or(a.render(l, time.UTC), delivery.NoReply)}, nil
}
