package delivery

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/language"
	"keeptime/internal/owner"
	"keeptime/internal/workspace"
)

const longestNotice = 12_000 // characters

// Notice is something that the owner should read.
type Notice struct {
	// ID makes storing a notice repeatable: a runner that crashed before its own commit will store it again.
	ID   string
	Text string
	// Due is the zero time unless the owner asked for the notice at a time of day.
	Due time.Time
	// Cause is nil unless the notice is a nudge.
	Cause *Cause
}

// Announcer is how a scheduled runner speaks to the owner. The runner first stores what the owner should read, then
// commits its own state, and at the end publishes whatever may go out now. So a crash can repeat a notice but not lose
// one, and checks go on at night while the owner sleeps.
type Announcer struct {
	Queue
	Source workspace.Program
	// Active is false by hand and under --dry-run, where nothing is stored.
	Active bool
}

var sayFailed = language.NewPhrase("%s failed: %s", "Сбой %s: %s")

// Language is the one in which a runner words its notices: the owner's, or English when it is run by hand.
func (a Announcer) Language() language.Language {
	if !a.Active {
		return language.English
	}
	return owner.Language(a.Dir)
}

// HearsReplies reports whether an AI agent acts on the owner's replies: one that has Keeptime's tools, or that of a
// gateway. Messages then say what to reply. Otherwise no one would read a reply, and they name a command.
func (q Queue) HearsReplies() bool { return owner.HasAgent(q.Dir) || q.senders().Host != nil }

// AsksForReplies is HearsReplies for a scheduled run. Whoever runs one by hand has a shell.
func (a Announcer) AsksForReplies() bool { return a.Active && a.HearsReplies() }

func noticeText(content string) string { return text.Inert(text.Shorten(content, longestNotice)) }

func (a Announcer) message(key, content string) Message {
	l := currentLaunch()
	return Message{
		Kind: KindNotice, Key: key, Source: string(a.Source), Job: l.job, Delivery: l.deliverTo,
		Text: noticeText(content), Queued: a.now(),
	}
}

// Tell stores notices. If it fails, the runner must not commit what they are about.
func (a Announcer) Tell(ctx context.Context, notices ...Notice) error {
	if !a.Active || len(notices) == 0 {
		return nil
	}
	var messages []Message
	for _, notice := range notices {
		m := a.message(notice.ID, notice.Text)
		m.Due = notice.Due
		if notice.Cause != nil && a.loadOwner().isQuiet(a.now()) {
			m.Cause = notice.Cause
		}
		messages = append(messages, m)
	}
	return a.Add(ctx, messages...)
}

// Warning is a problem that the owner hears of at most once a day.
type Warning struct {
	// About tells it from other problems. The Text cannot, since it may quote an error that reads differently each time.
	About string
	Text  string
}

// Warn stores each warning, unless the owner has had one about the same thing within a day, or is about to.
func (a Announcer) Warn(ctx context.Context, warnings ...Warning) error {
	if !a.Active || len(warnings) == 0 {
		return nil
	}
	var messages []Message
	for _, warning := range warnings {
		messages = append(messages, a.message("warning-"+digest(string(a.Source)+warning.About), warning.Text))
	}
	_, err := a.keep(ctx, text.Day, messages...)
	return err
}

// WarnOfError is Warn for an error, which may be nil.
func (a Announcer) WarnOfError(ctx context.Context, about string, err error) error {
	if err == nil {
		return nil
	}
	return a.Warn(ctx, Warning{about, a.Language().Say(sayFailed, a.Source, strings.Join(errs.Messages(err), "; "))})
}

// Finish stores the error of a run, and replaces its report with what may be sent now, or NO_REPLY. With peek, the
// notices go on waiting.
func (a Announcer) Finish(ctx context.Context, result cli.Result, err error, peek bool) (cli.Result, error) {
	// A job that alerts the owner does so with the error from stderr, and the owner should hear of it only once.
	if !currentLaunch().alertsOwner {
		err = errors.Join(err, a.WarnOfError(ctx, "the run", err))
	}
	result.Text, result.ForOwner = NoReply, StderrMayReachOwner()

	route, profileErr := owner.CurrentRoute(a.Dir)
	if profileErr != nil || route == nil || !Reaches(*route) || peek || !a.Active {
		return result, errors.Join(err, profileErr)
	}
	publication, publishErr := a.Publish(ctx, func(int) string { return "" })
	result.Text, result.Printed = cmp.Or(publication.Text, NoReply), publication.Printed
	return result, errors.Join(err, publishErr)
}
