package obligation

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/internal/english/sentence"
)

func anySet(flags ...Flag) bool {
	return slices.ContainsFunc(flags, func(f Flag) bool { return f.Set })
}

func (f Flags) namesTarget() bool { return anySet(f.PR, f.Issue, f.Jira) }
func (f Flags) namesState() bool  { return anySet(f.When, f.Whenever, f.Until, f.Status) }

// applyWatch lays the flags of a watch over the draft's, which a sentence or a stored entry may have given.
func (f Flags) applyWatch(d *draft, now time.Time) error {
	before := d.watch
	if f.namesTarget() || f.namesState() {
		if err := f.applyClauses(d, now); err != nil {
			return err
		}
	}
	if f.Text.Value != "" && (len(d.watch.Clauses) == 0 || f.Message.Value != "") {
		return errTextNeedsWatch
	}
	d.ownText = strings.TrimSpace(f.Text.or(d.ownText))
	return errors.Join(byReviewer.apply(f.Reviewer, &d.watch, before), byBase.apply(f.Base, &d.watch, before))
}

// applyClauses applies --pr, --issue, --jira and their states.
func (f Flags) applyClauses(d *draft, now time.Time) error {
	state := cmp.Or(f.When.Value, f.Whenever.Value, f.Until.Value)
	if state != f.When.Value+f.Whenever.Value+f.Until.Value {
		return errors.New("--pr goes with one of --until and --when, or with --whenever")
	}
	onGitHub, inJira, err := f.targets(d.watch)
	if err != nil {
		return err
	}
	status := strings.TrimSpace(f.Status.Value)
	switch {
	case state != "" && len(onGitHub.List)+len(inJira.List) == 0 && status == "": // the state names its own targets
		d.watch, err = f.watchOn(sentence.Targets{}, state, d.watch, now)
		return err
	case state != "" && len(onGitHub.List) == 0 && (len(inJira.List) == 0 || status != ""):
		return errors.New("--pr goes with one of --until and --when, as do --issue and --jira")
	case status != "" && len(inJira.List) == 0:
		return errors.New("--jira and --status go together")
	}
	var watches []sentence.Watch
	for _, targets := range []sentence.Targets{onGitHub, inJira} {
		if len(targets.List) == 0 {
			continue
		}
		w, err := f.watchOn(targets, state, d.watch, now)
		if err != nil {
			return err
		}
		watches = append(watches, w)
		state = "" // it is about GitHub if both are named
	}
	d.watch = sentence.Watch{}
	if len(watches) > 0 {
		d.watch = watches[0]
	}
	if len(watches) > 1 {
		if watches[0].Any || watches[1].Any {
			return errors.New(`"or" cannot join GitHub and Jira flags; write --pr 482 --when "merged or PROJ-1 is Done"`)
		}
		d.watch.Clauses = append(d.watch.Clauses, watches[1].Clauses...)
	}
	return d.watch.Complete()
}

// targets returns the targets that the flags name, or else those of the sentence.
func (f Flags) targets(said sentence.Watch) (onGitHub, inJira sentence.Targets, err error) {
	onGitHub.Any = said.Any
	inJira.Any = said.Any
	for _, clause := range said.Clauses {
		if clause.Target.InJira() {
			inJira.List = append(inJira.List, clause.Target)
		} else {
			onGitHub.List = append(onGitHub.List, clause.Target)
		}
	}
	if f.PR.Set || f.Issue.Set {
		pulls, err := sentence.ParseTargets(f.PR.Value, sentence.PullRequest)
		if err != nil {
			return onGitHub, inJira, fmt.Errorf("--pr: %w", err)
		}
		issues, err := sentence.ParseTargets(f.Issue.Value, sentence.Issue)
		if err != nil {
			return onGitHub, inJira, fmt.Errorf("--issue: %w", err)
		}
		onGitHub = sentence.Targets{List: append(pulls.List, issues.List...), Any: pulls.Any || issues.Any}
	}
	if strings.EqualFold(f.Jira.Value, "sprint") {
		inJira = sentence.Targets{List: []sentence.Target{{Kind: sentence.Sprint}}}
	} else if f.Jira.Set {
		inJira, err = sentence.ParseTargets(f.Jira.Value, sentence.Ticket)
		if err != nil {
			return onGitHub, inJira, fmt.Errorf("--jira: %w", err)
		}
	}
	return onGitHub, inJira, nil
}

// watchOn returns the watch on targets that are all on GitHub, or all in Jira. With no state from a flag or the
// sentence, a pull request is watched until it is reviewed, and an issue until it is closed.
func (f Flags) watchOn(targets sentence.Targets, state string, said sentence.Watch, now time.Time) (sentence.Watch, error) {
	if state != "" {
		w, err := sentence.ParseStates(state, targets, f.Until.Value != "", now)
		if err != nil {
			return w, fmt.Errorf("--until or --when: %w", err)
		}
		w.Each = f.Whenever.Value != "" || w.HasChange() && len(said.Clauses) == 0
		return w, nil
	}
	first := targets.List[0]
	w := sentence.Watch{Any: targets.Any}
	var model sentence.Clause
	earlier := slices.DeleteFunc(slices.Clone(said.Clauses), func(c sentence.Clause) bool { return c.Target.InJira() != first.InJira() || len(c.Tests) == 0 })
	switch status := strings.TrimSpace(f.Status.Value); {
	case first.InJira() && status != "":
		model.Tests = []sentence.Test{{State: sentence.InStatus, Value: status}}
		// In a sentence about a status that is lacking, the flag replaces only the status.
		if len(earlier) == 1 && len(earlier[0].Tests) == 1 {
			model.Tests[0].Not = earlier[0].Tests[0].Not
		}
		w.Event = said.Event || len(earlier) == 0
		w.Each = said.Each
	case slices.ContainsFunc(earlier, func(c sentence.Clause) bool { return !slices.Equal(c.Tests, earlier[0].Tests) }):
		return w, errors.New("the sentence asks different things of its targets, so a flag cannot replace them; change the sentence")
	case len(earlier) > 0:
		model = earlier[0]
		w.Event = said.Event
		w.Each = said.Each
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

// checkQueries refuses queries that do not go with each other, or with the watch.
func (d *draft) checkQueries() error {
	queries := 0
	for _, clause := range d.watch.Clauses {
		if clause.Target.InJira() && d.jql != "" || !clause.Target.InJira() && d.ghQuery != "" {
			return errors.New("give --pr or --gh, and --jira or --jql, not both")
		}
		queries += len(probes(clause, d.watch))
	}
	for _, query := range []string{d.ghQuery, d.jql} {
		if query != "" {
			queries++
		}
	}
	switch {
	case d.predicate != "" && queries > 1:
		return errors.New("--predicate cannot serve two queries; give a compound entry on stdin")
	case d.predicate != "" && queries == 0:
		return errors.New("--predicate needs a query")
	}
	return nil
}
