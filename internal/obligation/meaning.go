package obligation

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/schedule"
)

// watchDraft turns the parts of a sentence into what the flags would have said.
func (s *sentence) watchDraft() (Draft, error) {
	d := s.timing()
	state, notPR := findPRState(s.state)
	switch {
	case s.pr != "" && notPR != nil:
		return d, fmt.Errorf("a pull request cannot be %q", s.state)
	case s.pr != "" && s.negated:
		d.PR, d.Until, d.ExpiresIf = s.pr, state.name, state.is
	case s.pr != "":
		d.PR, d.When = s.pr, state.name
	case s.checks || s.state == "checks-failing" || s.sprint && s.negated:
		return d, errors.New("that cannot be asked of Jira in a sentence")
	case s.sprint:
		d.JQL, d.ExpiresIf = "assignee = currentUser() AND sprint in openSprints() AND status = "+jqlText(s.state), "result_count == 0"
		d.Name, d.Message = slug("sprint "+s.state+" nudge"), "{count} sprint tickets are in "+s.state+"."
		if s.state == "To Do" {
			d.Name, d.Message = "sprint-unstarted-nudge", "{count} sprint tickets still in To Do. Consider swarming them."
		}
	case s.negated && s.isNews():
		d.JQL, d.Name, d.Message = fmt.Sprintf("key = %s AND status != %s", s.jira, jqlText(s.state)), slug("watch "+s.jira+" not "+s.state), s.jira+" is no longer "+s.state+"."
	case s.negated:
		d.JQL, d.ExpiresIf = fmt.Sprintf("key = %s AND status != %s", s.jira, jqlText(s.state)), "result_count == 0"
		d.Name, d.Message = slug("check "+s.jira+" "+s.state), s.jira+" is still not "+s.state+"."
	default:
		d.Jira, d.Status = s.jira, s.state
	}
	// A nudge with a cadence goes on until its cause is gone. News is told once, and is worth waiting a week for.
	if d.ExpiresIf != "" && s.cadence != 0 && s.lifetime == 0 {
		d.Expires = ""
		return d, nil
	}
	if d.ExpiresIf = ""; s.isNews() {
		d.Cooldown, d.MaxFires, d.Expires = "1h", "1", stamp(schedule.Add(s.start(), cmp.Or(s.lifetime, 7*text.Day)))
	}
	return d, nil
}

func (s *sentence) isNews() bool {
	when := slices.Contains([]string{"when", "once", "as soon as"}, s.joiner)
	return s.cadence == 0 && !s.sprint && (when && (!s.negated || s.jira != "") || !s.negated && (s.joiner == "until" || s.joiner == "till"))
}

func (s *sentence) start() time.Time {
	if s.after.After(s.now) {
		return s.after
	}
	return s.now
}

func (s *sentence) timing() Draft {
	d := Draft{After: stamp(s.after)}
	if s.cadence != 0 {
		d.Cooldown, d.MaxFires = text.Duration(s.cadence), "null"
	}
	if lifetime := cmp.Or(s.lifetime, max(defaultLifetime, 3*s.cadence)); s.lifetime+s.cadence != 0 {
		d.Expires = stamp(schedule.Add(s.start(), lifetime))
	}
	return d
}
