package obligation

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"keeptime/internal/base/yamlfile"
	"keeptime/internal/obligation/sentence"
	"keeptime/internal/schedule"
)

var monday = time.Date(2026, 4, 13, 9, 0, 0, 0, time.UTC)

var (
	tomorrow    = april(14, 9)
	inAWeek     = april(20, 9)
	pr482       = sentence.PullRequest{Number: "482"}
	pr482InRepo = sentence.PullRequest{Number: "482", Repo: "o/r"}
)

func april(day, hour int) time.Time { return time.Date(2026, 4, day, hour, 0, 0, 0, time.UTC) }

var unstarted = draft{
	jql: "assignee = currentUser() AND sprint in openSprints() AND status = 'To Do'", repeat: schedule.RepeatEvery(24 * time.Hour),
	name: "sprint-unstarted-nudge", message: "{count} sprint tickets still in To Do. Consider swarming them.",
}

func news(d draft) draft {
	d.cooldown = time.Hour
	d.maxFires = 1
	d.expires = inAWeek
	return d
}

var understood = map[string]draft{
	"Remind me to check PR #482 tomorrow if it hasn't been reviewed":        {pr: pr482, prState: "reviewed", untilState: true, after: tomorrow},
	"tomorrow, ping me if pull request 482 is still unreviewed.":            {pr: pr482, prState: "reviewed", untilState: true, after: tomorrow},
	"Remind me about PR#482 in 2 hours unless it’s approved":                {pr: pr482, prState: "approved", untilState: true, after: april(13, 11)},
	"If #482 is still waiting for review on Friday at 3pm, remind me":       {pr: pr482, prState: "reviewed", untilState: true, after: april(17, 15)},
	"nudge me if PR 482 isn't merged by Friday":                             {pr: pr482, prState: "merged", untilState: true, after: april(18, 0)},
	"Nudge me every 4 hours until o/r#482 gets approved":                    {pr: pr482InRepo, prState: "approved", untilState: true, repeat: schedule.RepeatEvery(4 * time.Hour), expiresIf: "reviewDecision == 'APPROVED'"},
	"let me know when https://github.com/o/r/pull/482 is merged":            news(draft{pr: pr482InRepo, prState: "merged"}),
	"Watch PR 482 until it's merged":                                        news(draft{pr: pr482, prState: "merged"}),
	"Tell me if the checks on PR #482 are failing":                          {pr: pr482, prState: "checks-failing"},
	"alert me if PR 482 has failing checks":                                 {pr: pr482, prState: "checks-failing"},
	"Watch PROJ-1234 and tell me when it's Done":                            news(draft{ticket: "PROJ-1234", status: "Done"}),
	"notify me once proj-1234 is in review":                                 news(draft{ticket: "PROJ-1234", status: "In Review"}),
	"tell me when PROJ-1234 moves to waiting for customer":                  news(draft{ticket: "PROJ-1234", status: "waiting for customer"}),
	"Tell me when PROJ-1234 is Ready for QA":                                news(draft{ticket: "PROJ-1234", status: "Ready for QA"}),
	"Nudge me daily if my sprint has unstarted tickets":                     unstarted,
	"Once a day, remind me if there are any unstarted tickets in my sprint": unstarted,
	"remind me every day if my sprint still has tickets in To Do":           unstarted,
	"Nudge me daily about unstarted tickets in my sprint":                   unstarted,
	"Nudge me daily if I have unstarted tickets in the sprint":              unstarted,
	"Watch PR #482 and nudge me daily until it's merged":                    {pr: pr482, prState: "merged", untilState: true, repeat: schedule.RepeatEvery(24 * time.Hour), expiresIf: "state == 'MERGED'"},
	"remind me to follow up on PR #482 tomorrow in case it has no reviews":  {pr: pr482, prState: "reviewed", untilState: true, after: tomorrow},
	"Ping me tomorrow if PR 482 is still open":                              {pr: pr482, prState: "closed", untilState: true, after: tomorrow},
	"Tell Me When PROJ-1234 Is Done":                                        news(draft{ticket: "PROJ-1234", status: "Done"}),
	"tell me when PROJ-1234 moves to done thanks":                           news(draft{ticket: "PROJ-1234", status: "Done"}),
	"Tell me when PROJ-1234 is not Blocked":                                 news(draft{jql: "key = PROJ-1234 AND status != 'Blocked'", name: "watch-proj-1234-not-blocked", message: "PROJ-1234 is no longer Blocked."}),
	"Remind me to renew the TLS cert tomorrow":                              {after: tomorrow, maxFires: 1, onceByDefault: true, message: "Reminder: renew the TLS cert"},
	"Remind me on Friday at 3pm to review PR #482":                          {after: april(17, 15), maxFires: 1, onceByDefault: true, message: "Reminder: review PR #482"},
	"remind me to stretch hourly for 2 days":                                {message: "Reminder: stretch", repeat: schedule.RepeatEvery(time.Hour), expires: april(15, 9)},
}

var refused = []string{
	"", "Remind me to call Ann", "Watch PR #482", "Remind me tomorrow", "Tell me when it's Done", "Tell me when PR #482 is Done",
	"Tell me when PR #482 is merged and deployed", "Tell me when PR #482 or PR #483 is merged", "Tell me when PR #482 is approved by Bob",
	"Tell me when PROJ-1 is assigned to Bob", "Tell me when PROJ-1 is Done and Released", "Remind me tomorrow if it rains",
	"Tell me when PR 1 is approved and merged", "Tell me when checks pass on PR 1", "Remind me to call next Friday",
	"Tell me if PROJ-1 is Done by Friday",
	"Nudge me daily if my sprint has more than 3 unstarted tickets", "Tell me when PROJ-1 is approved by Bob", "Tell me when PROJ-1 has a comment",
	"Tell me if PR 1 has not been reviewed for 2 days", "Tell me when my sprint is done",
}

func TestSentences(t *testing.T) {
	for typed, want := range understood {
		request, err := sentence.Parse(typed, monday)
		if diff := cmp.Diff(want, draftOfSentence(request, monday), cmp.AllowUnexported(draft{})); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", typed, err, diff)
		}
	}
	for _, typed := range refused {
		if got, err := sentence.Parse(typed, monday); err == nil {
			t.Errorf("%q was guessed to mean %+v", typed, got)
		}
	}
}

// FuzzSentence checks that whatever is understood makes a valid obligation, which can be read again once stored.
func FuzzSentence(f *testing.F) {
	for typed := range understood {
		f.Add(typed)
	}
	for _, typed := range refused {
		f.Add(typed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		request, err := sentence.Parse(typed, monday)
		if err != nil {
			return
		}
		o, err := build(draftOfSentence(request, monday), Flags{}, monday)
		if err != nil {
			t.Fatalf("%q was understood as %+v, which is no obligation: %v", typed, request, err)
		}
		if o.err != nil {
			t.Fatalf("%q makes an invalid obligation: %v", typed, o.err)
		}
		stored, err := yamlfile.Marshal(o.node())
		if err != nil {
			t.Fatal(err)
		}
		file, err := yamlfile.Parse("stored", []byte(stored))
		if err != nil {
			t.Fatal(err)
		}
		if again := (reader{now: monday, strict: true}).read(file.Root()); again.err != nil {
			t.Fatalf("%q is stored as\n%s\nwhich cannot be read: %v", typed, stored, again.err)
		}
	})
}
