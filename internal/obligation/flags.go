package obligation

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/obligation/sentence"
	"keeptime/internal/schedule"
)

// Flags are the flags of `add`, as typed.
type Flags struct {
	PR, Repo, Until, When                 Flag
	Jira, Status                          Flag
	GH, JQL, Predicate, After             Flag
	Name, Message, CreatedBy, DedupKey    Flag
	Action, Skill, Gate                   Flag
	Args                                  []string
	Cooldown, MaxFires                    Flag
	Expires, ExpiresIf, ExpiresAfterFires Flag
	Every, Timezone                       Flag
}

// Flag is one flag. If it is set, even to "", it replaces what a sentence said.
type Flag struct {
	Value string
	Set   bool
}

func (f Flag) or(fallback string) string {
	if f.Set {
		return f.Value
	}
	return fallback
}

// present reports whether there is a value, from the flag or else from the draft.
func (f Flag) present(inDraft bool) bool { return f.Value != "" || !f.Set && inDraft }

// time reads a time, to the second, as it will be stored. An empty flag gives the zero time.
func (f Flag) time(fallback, now time.Time) (time.Time, error) {
	switch {
	case !f.Set:
		return fallback.Truncate(time.Second), nil
	case f.Value == "":
		return time.Time{}, nil
	}
	at, err := schedule.ParseWhen(f.Value, now)
	return at.Truncate(time.Second), err
}

// apply lays the flags that say what to watch, and when, over a draft.
func (f Flags) apply(d *draft, now time.Time) error {
	if f.Until.Set || f.When.Set {
		d.prState = ""
	}
	if f.Expires.Set || f.ExpiresIf.Set || f.ExpiresAfterFires.Set {
		d.expires = time.Time{}
		d.expiresIf = f.ExpiresIf.Value
	}
	d.status = f.Status.or(d.status)
	d.ghQuery = f.GH.or(d.ghQuery)
	d.jql = f.JQL.or(d.jql)
	d.predicate = f.Predicate.or(d.predicate)
	d.repo = f.Repo.or(d.repo)
	d.name = f.Name.or(d.name)
	d.message = f.Message.or(d.message)
	d.createdBy = f.CreatedBy.or(d.createdBy)
	d.dedupKey = f.DedupKey.or(d.dedupKey)
	if err := f.checkCombination(*d); err != nil {
		return err
	}
	if f.Jira.Set {
		d.ticket = sentence.JiraKey(f.Jira.Value)
		if d.ticket == "" && f.Jira.Value != "" {
			return fmt.Errorf("--jira: %q is not a key, such as PROJ-1234", f.Jira.Value)
		}
	}
	err := f.applyPullRequest(d)
	if err != nil {
		return err
	}
	d.after, err = f.After.time(d.after, now)
	if err != nil {
		return fmt.Errorf("--after: %w", err)
	}
	if err := f.applyRepeat(d, now); err != nil {
		return err
	}
	if strings.EqualFold(strings.TrimSpace(f.Expires.Value), string(noExpiry)) {
		d.expires = time.Time{}
		d.neverExpires = true
		return nil
	}
	d.expires, err = f.Expires.time(d.expires, now)
	if err != nil {
		return fmt.Errorf("--expires: %w", err)
	}
	return nil
}

// checkCombination refuses flags that do not go with each other, or with the sentence.
func (f Flags) checkCombination(d draft) error {
	hasPR := f.PR.present(d.pr.Number != "")
	hasTicket := f.Jira.present(d.ticket != "")
	hasState := d.prState != "" || f.Until.Value != "" || f.When.Value != ""
	asksGitHub := hasPR || d.ghQuery != ""
	asksJira := hasTicket || d.jql != ""
	switch {
	case hasPR && d.ghQuery != "", hasTicket && d.jql != "":
		return errors.New("give --pr or --gh, and --jira or --jql, not both")
	case hasState && !hasPR, f.Until.Value != "" && f.When.Value != "":
		return errors.New("--pr goes with one of --until and --when")
	case hasTicket != (d.status != ""):
		return errors.New("--jira and --status go together")
	case d.predicate != "" && asksGitHub && asksJira:
		return errors.New("--predicate cannot serve two queries; give a compound entry on stdin")
	case d.predicate != "" && !asksGitHub && !asksJira:
		return errors.New("--predicate needs a query")
	}
	return nil
}

// applyPullRequest reads --pr, --until and --when. With no state, a pull request is watched until it is reviewed.
func (f Flags) applyPullRequest(d *draft) error {
	if f.PR.Set {
		pr, ok := sentence.ParsePullRequest(f.PR.Value)
		if !ok && f.PR.Value != "" {
			return fmt.Errorf("--pr: %q is neither a number nor a pull request's URL", f.PR.Value)
		}
		d.pr = pr
	}
	if d.prState != "" {
		return nil
	}
	state, err := text.Choose(slug(cmp.Or(f.When.Value, f.Until.Value, string(sentence.Reviewed))), sentence.PRStates...)
	if err != nil {
		return fmt.Errorf("--until or --when: %w", err)
	}
	d.prState = state
	d.untilState = f.When.Value == ""
	return nil
}
