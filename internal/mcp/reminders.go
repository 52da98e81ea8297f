package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"keeptime/internal/obligation"
	"keeptime/internal/obligation/command"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/obligation/output"
	"keeptime/internal/obligation/store"
)

// inProject is the only way for a tool to choose a store, so it cannot name a file.
type inProject struct {
	Project string `json:"project,omitempty" jsonschema:"needed only if several projects have that id"`
}

// checker works on one project or, with "", on all. Either way it sees only this workspace's obligations.
func (s server) checker(project string) (obligation.Checker, error) {
	c, err := s.Obligations()
	if err != nil {
		return c, err
	}
	c.AllProjects, c.Permit = true, s.allowed.permit
	c.Stores, err = store.Selection{Project: project, All: project == ""}.Stores()
	return c, err
}

// reminder is an obligation that has just been added or changed.
type reminder struct {
	command.Listed
	NextFirings []time.Time `json:"next_firings,omitempty"`
	Expires     time.Time   `json:"expires,omitzero"`
	// SentAt is set if no scheduled check falls on its time, and so its message comes later.
	SentAt time.Time `json:"first_sent_at,omitzero"`
}

func reminderOf(d command.Detail) reminder {
	if d.Entry == nil {
		return reminder{}
	}
	r := reminder{Listed: d.Obligation, NextFirings: d.NextFirings, SentAt: d.Delay.Sent}
	if d.Entry.Expiry.Kind == store.ByDate {
		r.Expires = d.Entry.Expiry.Date
	}
	return r
}

type addRequest struct {
	command.SentenceRequest
	Project string `json:"project,omitempty" jsonschema:"the name to file it under (default: this checkout's, or else the agent's)"`
}

func addReminder(ctx context.Context, s server, in addRequest) (r result[reminder], err error) {
	c, err := s.checker("")
	if err != nil {
		return r, err
	}
	if in.Project == "" && gh.TopLevel() == "" { // a gateway starts its servers in a folder that means nothing
		in.Project = c.Config.Agent
	}
	if c.Stores, err = (store.Selection{Project: in.Project, MayBeNew: true}).Stores(); err != nil {
		return r, err
	}
	for _, field := range in.Table() {
		if *field.Value != nil && **field.Value == "" { // a model may fill in every field
			*field.Value = nil
		}
	}
	fields := in.Fields
	if in.Sentence != "" {
		meaning, err := command.Interpret(ctx, c, in.SentenceRequest)
		if err != nil {
			return r, err
		}
		if meaning.Doubt != "" {
			return r, inDoubt(meaning)
		}
		fields = meaning.Readings[0].Fields
	}
	added, err := command.Add(ctx, c, fields)
	return inWords(output.Style{}.Added(added, err), reminderOf(added)), err
}

// inDoubt gives each reading of a sentence, with the fields that would add it.
func inDoubt(meaning command.Interpretation) error {
	problems := []error{fmt.Errorf("nothing was added: %s. Ask the owner if need be, and give fields in place of the sentence", meaning.Doubt)}
	for _, reading := range meaning.Readings {
		fields, _ := json.Marshal(reading.Fields) // they hold only strings
		problems = append(problems, fmt.Errorf("it may mean %s: %s", reading.Says, fields))
	}
	return errors.Join(problems...)
}

func listReminders(ctx context.Context, s server, in command.ListRequest) (r result[[]command.Listed], err error) {
	c, err := s.checker("")
	if err != nil {
		return r, err
	}
	c.DryRun = true // or else it would archive old entries
	listing, err := command.List(ctx, c, in)
	r = inWords(output.Style{}.Listed(listing, err), listing.Obligations)
	if listing.Unscheduled != "" {
		r.Warnings = append(r.Warnings, "nothing is scheduled to check them: "+listing.Unscheduled)
	}
	return r, err
}

type editRequest struct {
	command.EditRequest
	inProject
}

func editReminder(ctx context.Context, s server, in editRequest) (r result[reminder], err error) {
	c, err := s.checker(in.Project)
	if err != nil {
		return r, err
	}
	edited, err := command.Edit(ctx, c, in.EditRequest)
	return inWords(output.Style{}.Edited(edited, err), reminderOf(edited)), err
}

type snoozeRequest struct {
	command.SnoozeRequest
	inProject
}

func snoozeReminder(ctx context.Context, s server, in snoozeRequest) (r result[reminder], err error) {
	c, err := s.checker(in.Project)
	if err != nil {
		return r, err
	}
	snoozed, err := command.Snooze(ctx, c, in.SnoozeRequest)
	return inWords(output.Style{}.Snoozed(snoozed, err), reminderOf(snoozed.Detail)), err
}

type finishRequest struct {
	command.EndRequest
	inProject
	Cancel bool `json:"cancel,omitempty" jsonschema:"it is not wanted, rather than done"`
}

func finishReminder(ctx context.Context, s server, in finishRequest) (r result[[]command.EndedOne], err error) {
	c, err := s.checker(in.Project)
	if err != nil {
		return r, err
	}
	end, render := command.Finish, output.Style{}.Finished
	if in.Cancel {
		end, render = command.Cancel, output.Style{}.Cancelled
	}
	ended, err := end(ctx, c, in.EndRequest)
	return inWords(render(ended, err), ended.Obligations), err
}

type approveRequest struct {
	obligation.AnswerRequest
	inProject
}

type event struct {
	ID      string             `json:"id"`
	Outcome obligation.Outcome `json:"outcome"`
	Message untrusted          `json:"message"`
}

func approveAction(ctx context.Context, s server, in approveRequest) (r result[[]event], err error) {
	c, err := s.checker(in.Project)
	if err != nil {
		return r, err
	}
	done, err := c.Answer(ctx, in.AnswerRequest)
	r.Warnings = done.Warnings
	for _, e := range done.Events {
		r.Summary, r.Data = fmt.Sprintf("%s: %s.", e.ID, e.Outcome), append(r.Data, event{e.ID, e.Outcome, quote(e.Message)})
	}
	if err == nil && done.Failed > 0 {
		err = errors.New("the action failed; the warnings say why")
	}
	return r, err
}
