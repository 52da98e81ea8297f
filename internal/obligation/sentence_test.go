package obligation

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"keeptime/internal/base/yamlfile"
)

var monday = time.Date(2026, 4, 13, 9, 0, 0, 0, time.UTC)

const (
	tomorrow = "2026-04-14T00:00:00Z"
	inAWeek  = "2026-04-20T09:00:00Z"
)

var unstarted = Draft{
	JQL: "assignee = currentUser() AND sprint in openSprints() AND status = 'To Do'", ExpiresIf: "result_count == 0", Cooldown: "24h", MaxFires: "null",
	Name: "sprint-unstarted-nudge", Message: "{count} sprint tickets still in To Do. Consider swarming them.",
}

func news(d Draft) Draft {
	d.Cooldown, d.MaxFires, d.Expires = "1h", "1", inAWeek
	return d
}

var understood = map[string]Draft{
	"Remind me to check PR #482 tomorrow if it hasn't been reviewed":        {PR: "#482", Until: "reviewed", After: tomorrow},
	"tomorrow, ping me if pull request 482 is still unreviewed.":            {PR: "482", Until: "reviewed", After: tomorrow},
	"Remind me about PR#482 in 2 hours unless it’s approved":                {PR: "#482", Until: "approved", After: "2026-04-13T11:00:00Z"},
	"If #482 is still waiting for review on Friday at 3pm, remind me":       {PR: "#482", Until: "reviewed", After: "2026-04-17T15:00:00Z"},
	"nudge me if PR 482 isn't merged by Friday":                             {PR: "482", Until: "merged", After: "2026-04-18T00:00:00Z"},
	"Nudge me every 4 hours until o/r#482 gets approved":                    {PR: "o/r#482", Until: "approved", Cooldown: "4h", MaxFires: "null", ExpiresIf: "reviewDecision == 'APPROVED'"},
	"let me know when https://github.com/o/r/pull/482 is merged":            news(Draft{PR: "https://github.com/o/r/pull/482", When: "merged"}),
	"Watch PR 482 until it's merged":                                        news(Draft{PR: "482", When: "merged"}),
	"Tell me if the checks on PR #482 are failing":                          {PR: "#482", When: "checks-failing"},
	"alert me if PR 482 has failing checks":                                 {PR: "482", When: "checks-failing"},
	"Watch PROJ-1234 and tell me when it's Done":                            news(Draft{Jira: "PROJ-1234", Status: "Done"}),
	"notify me once proj-1234 is in review":                                 news(Draft{Jira: "PROJ-1234", Status: "In Review"}),
	"tell me when PROJ-1234 moves to waiting for customer":                  news(Draft{Jira: "PROJ-1234", Status: "waiting for customer"}),
	"Tell me when PROJ-1234 is Ready for QA":                                news(Draft{Jira: "PROJ-1234", Status: "Ready for QA"}),
	"Nudge me daily if my sprint has unstarted tickets":                     unstarted,
	"Once a day, remind me if there are any unstarted tickets in my sprint": unstarted,
	"remind me every day if my sprint still has tickets in To Do":           unstarted,
	"Nudge me daily about unstarted tickets in my sprint":                   unstarted,
	"Nudge me daily if I have unstarted tickets in the sprint":              unstarted,
	"Watch PR #482 and nudge me daily until it's merged":                    {PR: "#482", Until: "merged", Cooldown: "24h", MaxFires: "null", ExpiresIf: "state == 'MERGED'"},
	"remind me to follow up on PR #482 tomorrow in case it has no reviews":  {PR: "#482", Until: "reviewed", After: tomorrow},
	"Ping me tomorrow if PR 482 is still open":                              {PR: "482", Until: "closed", After: tomorrow},
	"Tell Me When PROJ-1234 Is Done":                                        news(Draft{Jira: "PROJ-1234", Status: "Done"}),
	"tell me when PROJ-1234 moves to done thanks":                           news(Draft{Jira: "PROJ-1234", Status: "Done"}),
	"Tell me when PROJ-1234 is not Blocked":                                 news(Draft{JQL: "key = PROJ-1234 AND status != 'Blocked'", Name: "watch-proj-1234-not-blocked", Message: "PROJ-1234 is no longer Blocked."}),
	"Remind me to renew the TLS cert tomorrow":                              {After: tomorrow, MaxFires: "1", Message: "Reminder: renew the TLS cert"},
	"Remind me on Friday at 3pm to review PR #482":                          {After: "2026-04-17T15:00:00Z", MaxFires: "1", Message: "Reminder: review PR #482"},
	"remind me to stretch hourly for 2 days":                                {After: "2026-04-13T09:00:00Z", Message: "Reminder: stretch", Cooldown: "1h", MaxFires: "null", Expires: "2026-04-15T09:00:00Z"},
}

var refused = []string{
	"", "Remind me to call Ann", "Watch PR #482", "Remind me tomorrow", "Tell me when it's Done", "Tell me when PR #482 is Done",
	"Tell me when PR #482 is merged and deployed", "Tell me when PR #482 or PR #483 is merged", "Tell me when PR #482 is approved by Bob",
	"Tell me when PROJ-1 is assigned to Bob", "Tell me when PROJ-1 is Done and Released", "Remind me tomorrow if it rains",
	"Tell me when PR 1 is approved and merged", "Tell me when checks pass on PR 1", "Remind me to call at 3 tomorrow", "Remind me to call next Friday",
	"Nudge me every Monday if my sprint has unstarted tickets", "Remind me to pay the day after tomorrow", "Tell me if PROJ-1 is Done by Friday",
	"Nudge me daily if my sprint has more than 3 unstarted tickets", "Tell me when PROJ-1 is approved by Bob", "Tell me when PROJ-1 has a comment",
	"Tell me if PR 1 has not been reviewed for 2 days", "Tell me when my sprint is done",
}

func TestSentences(t *testing.T) {
	for sentence, want := range understood {
		if got, err := parseSentence(sentence, monday); err != nil || !cmp.Equal(want, got) {
			t.Errorf("%q: %v\n%s", sentence, err, cmp.Diff(want, got))
		}
	}
	for _, sentence := range refused {
		if got, err := parseSentence(sentence, monday); err == nil {
			t.Errorf("%q was guessed to mean %+v", sentence, got)
		}
	}
}

func FuzzSentence(f *testing.F) {
	for sentence := range understood {
		f.Add(sentence)
	}
	for _, sentence := range refused {
		f.Add(sentence)
	}
	f.Fuzz(func(t *testing.T, sentence string) {
		draft, err := parseSentence(sentence, monday)
		if err != nil {
			return
		}
		entry, err := draft.entry(monday)
		if err == nil {
			err = reader{now: monday, strict: true}.read(yamlfile.Made(entry).Root()).err
		}
		if err != nil {
			t.Fatalf("%q was understood as %+v, which is no obligation: %v", sentence, draft, err)
		}
	})
}
