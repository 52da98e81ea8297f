package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"al.essio.dev/pkg/shellescape"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/config"
	"keeptime/internal/delivery"
	"keeptime/internal/obligation"
	"keeptime/internal/owner"
	"keeptime/internal/remind"
	"keeptime/internal/workspace"
)

// This file has the tools for what the owner has been told, and has been asked.

type message struct {
	ID   string    `json:"id"`
	Sent time.Time `json:"sent"`
	// Unconfirmed is set until the host has said that the message arrived.
	Unconfirmed bool      `json:"unconfirmed,omitempty"`
	Channel     string    `json:"other_channel,omitempty"` // set if its job names a channel in place of the owner
	Job         string    `json:"job,omitempty"`
	Reminder    string    `json:"reminder,omitempty"` // the id of the obligation that it is about
	Project     string    `json:"project,omitempty"`
	Text        untrusted `json:"text"`
}

func recentMessages(_ context.Context, s server, in limit) (r result[[]message], err error) {
	count, err := in.count()
	if err != nil {
		return r, err
	}
	waiting, err := delivery.Waiting(s.Dir())
	sent, unsent, why, zone := []message{}, 0, "", time.UTC
	if c, err := s.Obligations(); err == nil { // messages can be read while keeptime.yaml cannot
		zone = c.Now().Location()
	}
	for _, m := range append(delivery.Sent(s.Dir()), waiting...) {
		if m.Delivered.IsZero() && m.Printed.IsZero() {
			unsent, why = unsent+1, cmp.Or(why, m.Error)
			continue
		}
		// A host sends what a job prints at once, and Keeptime learns only later that it arrived.
		brief := message{ID: m.Name(), Sent: cmp.Or(m.Printed, m.Delivered).In(zone).Truncate(time.Second), Unconfirmed: m.Delivered.IsZero(), Text: quote(m.Text)}
		brief.Job = adapters.Job{Key: m.Job}.Name()
		if !m.Owner {
			brief.Channel = m.Channel
		}
		if m.Source == string(workspace.Obligations) {
			brief.Project, brief.Reminder = obligation.NoticeAbout(m.Key)
		}
		sent = append(sent, brief)
	}
	slices.SortStableFunc(sent, func(a, b message) int { return a.Sent.Compare(b.Sent) })
	r.Data = newestFirst(sent, count)
	r.Summary = text.Count(len(r.Data), "message") + ", newest first."
	if unsent > 0 {
		r.Warnings = []string{"not listed, because not sent yet: " + text.Count(unsent, "message")}
	}
	if why != "" {
		r.Warnings = append(r.Warnings, "sending has failed: "+text.Printable(why))
	}
	return r, err
}

type request struct {
	ID             string              `json:"id"`
	Kind           owner.Kind          `json:"kind"`
	Status         owner.RequestStatus `json:"status"`
	Prompt         untrusted           `json:"prompt"` // an agent or another program wrote it
	Recommendation untrusted           `json:"recommendation,omitzero"`
	Blocks         untrusted           `json:"blocks,omitzero"`
	Due            time.Time           `json:"due,omitzero"`
	DeferredUntil  time.Time           `json:"deferred_until,omitzero"`
}

func requestOf(r owner.Request) request {
	return request{r.ID, r.Kind, r.Status, quote(r.Prompt), quote(r.Recommendation), quote(r.Blocks), r.Due, r.DeferredUntil}
}

type awaited struct {
	Requests  []request        `json:"requests"`
	Approvals []owner.Approval `json:"approvals"`
}

func listRequests(ctx context.Context, s server, _ nothing) (r result[awaited], err error) {
	backlog, _, err := s.Requests()
	if err != nil {
		return r, err
	}
	c, err := s.Obligations()
	if err != nil {
		return r, err
	}
	listing, listErr := backlog.List(ctx, false)
	watches, watchErr := c.Summarize()
	r.Data = awaited{[]request{}, cli.List(watches.Approvals)}
	for i := range r.Data.Approvals { // the owner may be given these commands, and type them anywhere
		in := " --workspace " + shellescape.Quote(string(s.Dir()))
		r.Data.Approvals[i].Approve += in
		r.Data.Approvals[i].Decline += in
	}
	for _, open := range listing.Requests {
		r.Data.Requests = append(r.Data.Requests, requestOf(open))
	}
	r.Summary = fmt.Sprintf("%s, and %s to approve.", text.Count(len(listing.Requests), "open request"), text.Count(len(watches.Approvals), "action"))
	return r, errors.Join(listErr, watchErr)
}

func openRequest(ctx context.Context, s server, in remind.Draft) (r result[request], err error) {
	backlog, _, err := s.Requests()
	if err != nil {
		return r, err
	}
	added, err := backlog.Add(ctx, in)
	if err != nil {
		return r, err
	}
	shown, err := backlog.RenderAdded(added, nil)
	r = inWords(shown, requestOf(added))
	if profile, _ := owner.LoadProfile(s.Dir()); profile.Confirmed() { // a broken one reminds nobody either
		r.Warnings = s.relyOn(ctx, "reminds the owner of requests", config.ReminderName)
	} else {
		r.Warnings = []string{"the owner has no regular reminder, so nothing will tell them of it; ask them yourself, or agree one with `remind setup ask`"}
	}
	return r, err
}

type ownersAnswer struct {
	ID   string `json:"id" jsonschema:"the request's id"`
	Text string `json:"text" jsonschema:"the owner's answer"`
	From string `json:"from,omitempty" jsonschema:"the CHANNEL:ID of the chat that it came from, as the message's envelope gives it"`
	Ref  string `json:"ref,omitempty" jsonschema:"the id of the owner's message; it goes with from"`
}

func answerRequest(ctx context.Context, s server, in ownersAnswer) (r result[request], err error) {
	backlog, settings, err := s.Requests()
	if err != nil {
		return r, err
	}
	if in.From == "" && len(settings.OwnerChats) > 0 { // an agent is never the owner at the keyboard
		return r, errors.New("`from` is missing: only the chats in owner.channels in keeptime.yaml answer a request")
	}
	answered, err := backlog.Answer(ctx, in.ID, remind.Reply{Text: in.Text, Relay: remind.Relay{From: in.From, Ref: in.Ref}}, settings)
	if err != nil {
		return r, err
	}
	shown, err := backlog.RenderAnswered(answered, nil)
	return inWords(shown, requestOf(answered)), err
}
