package watch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/internal/english/sentence"
)

// Request names targets and states, as they are typed. A nil field is not given.
type Request struct {
	PR       *string `json:"pr,omitempty"`
	Issue    *string `json:"issue,omitempty"`
	Jira     *string `json:"jira,omitempty"`
	When     *string `json:"when,omitempty"`
	Whenever *string `json:"whenever,omitempty"`
	Until    *string `json:"until,omitempty"`
	Status   *string `json:"status,omitempty"`
	Reviewer *string `json:"reviewer,omitempty"`
	Base     *string `json:"base,omitempty"`
}

// Value returns a field of a request without surrounding spaces, or "" if it is not given.
func Value(field *string) string {
	if field == nil {
		return ""
	}
	return strings.TrimSpace(*field)
}

// NamesTarget reports whether the request gives a target.
func (r Request) NamesTarget() bool { return cmp.Or(r.PR, r.Issue, r.Jira) != nil }

// NamesState reports whether the request gives a state.
func (r Request) NamesState() bool { return cmp.Or(r.When, r.Whenever, r.Until, r.Status) != nil }

// Apply returns a watch with what the request gives, and the rest as it was before.
func (r Request) Apply(before sentence.Watch, now time.Time) (w sentence.Watch, err error) {
	w = before
	if r.NamesTarget() || r.NamesState() {
		if w, err = r.clauses(before, now); err != nil {
			return w, err
		}
	}
	err = errors.Join(byReviewer.apply(r.Reviewer, &w, before), byBase.apply(r.Base, &w, before))
	return w, err
}

// clauses gives the targets their states. If there are targets both on GitHub and in Jira, Status is about those in
// Jira, and any other state about those on GitHub.
func (r Request) clauses(before sentence.Watch, now time.Time) (w sentence.Watch, err error) {
	state, status := cmp.Or(Value(r.When), Value(r.Whenever), Value(r.Until)), Value(r.Status)
	onGitHub, inJira, err := r.Targets(before)
	switch {
	case err != nil:
		return w, err
	case state != Value(r.When)+Value(r.Whenever)+Value(r.Until):
		return w, errors.New("--pr goes with one of --until and --when, or with --whenever")
	case state != "" && status != "" && len(onGitHub.List) == 0:
		return w, errors.New("--pr goes with one of --until and --when, as do --issue and --jira")
	case status != "" && len(inJira.List) == 0:
		return w, errors.New("--jira and --status go together")
	case len(inJira.List) == 0: // with no target at all, the state may name its own
		w, err = r.watchOn(onGitHub, state, before, now)
	case len(onGitHub.List) == 0:
		w, err = r.watchOn(inJira, state, before, now)
	default:
		w, err = r.watchOn(onGitHub, state, before, now)
		tickets, ticketsErr := r.watchOn(inJira, "", before, now)
		if err = cmp.Or(err, ticketsErr); err == nil && (w.Any || tickets.Any) {
			err = errors.New(`"or" cannot join GitHub and Jira flags; write --pr 482 --when "merged or PROJ-1 is Done"`)
		}
		w.Clauses = append(w.Clauses, tickets.Clauses...)
	}
	if err == nil {
		err = w.Complete()
	}
	return w, err
}

// Targets returns the targets that the request names, or else those that the watch had before.
func (r Request) Targets(before sentence.Watch) (onGitHub, inJira sentence.Targets, err error) {
	for _, clause := range before.Clauses {
		side := &onGitHub
		if clause.Target.InJira() {
			side = &inJira
		}
		side.List, side.Any = append(side.List, clause.Target), before.Any
	}
	var failures []error
	parse := func(flag string, field *string, kind sentence.Kind) sentence.Targets {
		targets, err := sentence.ParseTargets(Value(field), kind)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", flag, err))
		}
		return targets
	}
	if r.PR != nil || r.Issue != nil {
		pulls, issues := parse("--pr", r.PR, sentence.PullRequest), parse("--issue", r.Issue, sentence.Issue)
		onGitHub = sentence.Targets{List: append(pulls.List, issues.List...), Any: pulls.Any || issues.Any}
	}
	if strings.EqualFold(Value(r.Jira), "sprint") {
		inJira = sentence.Targets{List: []sentence.Target{{Kind: sentence.Sprint}}}
	} else if r.Jira != nil {
		inJira = parse("--jira", r.Jira, sentence.Ticket)
	}
	return onGitHub, inJira, errors.Join(failures...)
}

// watchOn returns the watch on targets that are all on GitHub, or all in Jira. With no state, they keep the one that
// the watch had before. Failing that, a pull request is watched until it is reviewed, and an issue until it is closed.
func (r Request) watchOn(targets sentence.Targets, state string, before sentence.Watch, now time.Time) (sentence.Watch, error) {
	if state != "" {
		w, err := sentence.ParseStates(state, targets, Value(r.Until) != "", now)
		if err != nil {
			return w, fmt.Errorf("--until or --when: %w", err)
		}
		w.Each = Value(r.Whenever) != "" || w.HasChange() && len(before.Clauses) == 0
		return w, nil
	}
	if len(targets.List) == 0 {
		return sentence.Watch{}, nil
	}
	first := targets.List[0]
	earlier := slices.DeleteFunc(slices.Clone(before.Clauses), func(c sentence.Clause) bool { return c.Target.InJira() != first.InJira() || len(c.Tests) == 0 })
	w := sentence.Watch{Any: targets.Any}
	var model sentence.Clause
	switch status := Value(r.Status); {
	case first.InJira() && status != "":
		// A nudge about a status that is lacking stays one.
		lacking := len(earlier) == 1 && len(earlier[0].Tests) == 1 && earlier[0].Tests[0].Not
		model.Tests = []sentence.Test{{State: sentence.InStatus, Value: status, Not: lacking}}
		w.Event, w.Each = before.Event || len(earlier) == 0, before.Each
	case slices.ContainsFunc(earlier, func(c sentence.Clause) bool { return !slices.Equal(c.Tests, earlier[0].Tests) }):
		return w, errors.New("it asks different things of its targets; give --until or --when too")
	case len(earlier) > 0:
		model, w.Event, w.Each = earlier[0], before.Event, before.Each
	case first.InJira():
		return w, errors.New("--jira and --status go together; --when, --whenever or --until may stand for --status")
	case first.Kind == sentence.Issue:
		model.Tests = []sentence.Test{{State: sentence.Closed, Not: true}}
	default:
		model.Tests = []sentence.Test{{State: sentence.Reviewed, Not: true}}
	}
	for _, target := range targets.List {
		model.Target = target
		w.Clauses = append(w.Clauses, model)
	}
	return w, nil
}
