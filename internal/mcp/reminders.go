package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"keeptime/internal/cli"
	"keeptime/internal/obligation"
	"keeptime/internal/obligation/command"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/obligation/output"
	"keeptime/internal/obligation/store"
	"keeptime/internal/owner"
	"keeptime/internal/workspace"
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

// checkerFor is that in which to look for which. A number counts in list_reminders, which has every project.
func (s server) checkerFor(which string, in inProject) (obligation.Checker, error) {
	if _, err := strconv.Atoi(strings.TrimSpace(which)); err == nil {
		in.Project = ""
	}
	return s.checker(in.Project)
}

// relyOnChecks warns if a job that checks obligations is not at work.
func (s server) relyOnChecks(ctx context.Context, c obligation.Checker) []string {
	var names []string
	for _, declared := range c.Config.Jobs {
		if declared.Starts(workspace.Obligations) && !declared.Disabled {
			names = append(names, declared.Name())
		}
	}
	return s.relyOn(ctx, "checks reminders and watches", names...)
}

// listed is an obligation as a list shows it.
type listed struct {
	command.Listed
	Failure untrusted `json:"failure,omitzero"` // it quotes what the program of a query printed
}

func listedOf(o command.Listed) listed { return listed{o, quote(o.Failure)} }

// reminder is an obligation that has just been added or changed.
type reminder struct {
	listed
	NextFirings []time.Time `json:"next_firings,omitempty"`
	Expires     time.Time   `json:"expires,omitzero"`
	// SentAt is set if no scheduled check falls on its time, and so its message comes later.
	SentAt time.Time `json:"first_sent_at,omitzero"`
}

// saved is the result of a tool that has added or changed an obligation.
func (s server) saved(ctx context.Context, c obligation.Checker, shown cli.Result, d command.Detail) result[reminder] {
	if d.Entry == nil {
		return inWords(shown, reminder{})
	}
	r := inWords(shown, reminder{listed: listedOf(d.Obligation), SentAt: d.Delay.Sent})
	if len(d.NextFirings) > 1 { // a single one is its next_firing
		r.Data.NextFirings = d.NextFirings
	}
	if d.Entry.Expiry.Kind == store.ByDate {
		r.Data.Expires = d.Entry.Expiry.Date
	}
	if !d.NextCheck.IsZero() { // or else there is a warning already
		r.Warnings = append(r.Warnings, s.relyOnChecks(ctx, c)...)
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
	return s.saved(ctx, c, output.Style{}.Added(added, err), added), err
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

func listReminders(ctx context.Context, s server, in command.ListRequest) (r result[[]listed], err error) {
	c, err := s.checker("")
	if err != nil {
		return r, err
	}
	c.DryRun = true // or else it would archive old entries
	listing, err := command.List(ctx, c, in)
	r = inWords(output.Style{}.Listed(listing, err), []listed{})
	for _, o := range listing.Obligations {
		r.Data = append(r.Data, listedOf(o))
	}
	active := slices.DeleteFunc(slices.Clone(listing.Obligations), func(o command.Listed) bool { return o.Index == 0 })
	if len(active) == 0 {
		return r, err
	}
	for _, o := range active {
		if o.Failure != "" {
			r.Warnings = append(r.Warnings, o.ID+" cannot be checked; its failure says why")
		}
	}
	if listing.Unscheduled != "" {
		r.Warnings = append(r.Warnings, "nothing is scheduled to check them: "+listing.Unscheduled)
	} else {
		r.Warnings = append(r.Warnings, s.relyOnChecks(ctx, c)...)
	}
	if !owner.HasChannel(s.Dir()) {
		r.Warnings = append(r.Warnings, "nothing is set up to deliver them: run `reconcile alerts CHANNEL`")
	}
	return r, err
}

type editRequest struct {
	command.EditRequest
	inProject
}

func editReminder(ctx context.Context, s server, in editRequest) (r result[reminder], err error) {
	c, err := s.checkerFor(in.Which, in.inProject)
	if err != nil {
		return r, err
	}
	edited, err := command.Edit(ctx, c, in.EditRequest)
	return s.saved(ctx, c, output.Style{}.Edited(edited, err), edited), err
}

type snoozeRequest struct {
	command.SnoozeRequest
	inProject
}

func snoozeReminder(ctx context.Context, s server, in snoozeRequest) (r result[reminder], err error) {
	c, err := s.checkerFor(in.Which, in.inProject)
	if err != nil {
		return r, err
	}
	snoozed, err := command.Snooze(ctx, c, in.SnoozeRequest)
	return s.saved(ctx, c, output.Style{}.Snoozed(snoozed, err), snoozed.Detail), err
}

type finishRequest struct {
	command.EndRequest
	inProject
	Cancel bool `json:"cancel,omitempty" jsonschema:"it is not wanted, rather than done"`
}

func finishReminder(ctx context.Context, s server, in finishRequest) (r result[[]command.EndedOne], err error) {
	c, err := s.checkerFor(in.Which, in.inProject)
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
	c, err := s.checkerFor(in.Which, in.inProject)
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
