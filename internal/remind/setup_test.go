package remind

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"keeptime/adapters"
	"keeptime/internal/delivery/sender"
	"keeptime/internal/owner"
	"keeptime/internal/reconcile"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

func TestOnlyTheOwnerChangesTheRhythm(t *testing.T) {
	for want, c := range map[string]struct {
		relay Relay
		job   string
	}{
		"not in owner.channels": {relay: Relay{From: "telegram:-100777", Ref: "m1"}},
		"needs --ref":           {relay: Relay{From: "Telegram: 12345"}},
		"a scheduled run":       {job: "keeptime:main:sync"},
	} {
		t.Setenv(workspace.EnvJob, c.job)
		s := Setup{Reconciler: &reconcile.Reconciler{Config: confirmedWorkspace(t)}, Settings: Settings{OwnerChats: []string{"telegram:12345"}}, Relay: c.relay}
		_, confirmErr := s.Confirm(t.Context(), Answers{At: []string{"10:00"}})
		_, stopErr := s.Stop(t.Context(), owner.Disabled, Watches{})
		_, alertsErr := s.Alerts(t.Context(), adapters.Delivery{Channel: "phone"}, nil)
		for _, err := range []error{confirmErr, stopErr, alertsErr} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
		if p, err := owner.LoadProfile(s.Config.Dir); p != confirmed() {
			t.Errorf("%s: the profile became %+v, %v", want, p, err)
		}
	}
}

func TestARelayedChangeAnswersTheOpenQuestion(t *testing.T) {
	const chat = "telegram:1"
	for _, c := range []struct {
		relay    Relay
		question owner.RequestStatus
		setup    owner.SetupStatus
		accepted bool
	}{
		{Relay{}, owner.Open, owner.AwaitingOwner, true},
		{Relay{From: chat}, owner.Open, owner.AwaitingOwner, false},
		{Relay{From: chat}, owner.Answered, owner.Configured, true},
		{Relay{From: chat, ReplyTo: "question"}, owner.Open, owner.AwaitingOwner, true},
		{Relay{From: chat, ReplyTo: "question"}, owner.Answered, owner.AwaitingOwner, true},
		{Relay{From: chat, ReplyTo: "question"}, owner.Cancelled, owner.Deferred, true},
		{Relay{From: chat, ReplyTo: "question"}, owner.Answered, owner.Configured, false},
		{Relay{From: chat, ReplyTo: "other"}, owner.Open, owner.AwaitingOwner, false},
		{Relay{From: chat, ReplyTo: "other"}, owner.Cancelled, owner.Deferred, false},
		{Relay{From: chat, ReplyTo: "unknown"}, owner.Cancelled, owner.Deferred, false},
	} {
		list := owner.RequestList{Requests: []owner.Request{{ID: "question", Topic: owner.TopicRhythm, Status: c.question}, {ID: "other", Status: owner.Open}}}
		if err := checkReply(c.relay, list, c.setup); (err == nil) != c.accepted {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestAnswersChangeWhatTheyName(t *testing.T) {
	for want, answers := range map[string]Answers{
		"daily 0 9 * * * telegram:12345 22:00-09:00":     {},
		"daily 0 10,17 * * * telegram:12345":             {At: []string{"10am, 17:00"}},
		"weekly 0 9 * * 1,4 telegram:12345":              {On: []string{"thu", "mon"}},
		"custom 0 9 1 * * telegram:12345":                {Cron: "0 9 1 * *"},
		"daily 0 9 * * * slack:ops none":                 {Channel: "slack", To: "ops", Quiet: "none"},
		"--to: is missing":                               {Channel: "slack"},
		"needs a day":                                    {Cadence: "weekly"},
		"--on goes with":                                 {Cadence: "daily", On: []string{"mon"}},
		"give one or the other":                          {Cron: "0 9 * * *", Cadence: "daily"},
		"ambiguous":                                      {Quiet: "10-8"},
		"--quiet: the reminder would always fall in the": {At: []string{"23:00"}},
	} {
		p := confirmed()
		err := answers.applyTo(&p, sender.Channels{})
		got := fmt.Sprintf("%s %s %s:%s %s", p.Cadence, p.Cron, p.Channel, p.To, p.Quiet)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%+v: got %q, want %q", answers, got, want)
		}
	}
}

func TestTheOwnersChatIsNeverGuessed(t *testing.T) {
	s := Setup{Settings: Settings{OwnerChats: []string{"telegram:1", "telegram:2", "slack:3"}}}
	if got := s.ownerChatOn("telegram") + s.ownerChatOn("Slack"); got != "3" {
		t.Errorf("got %q", got)
	}
	s.Relay.From = "telegram:2"
	if got := s.ownerChatOn("telegram"); got != "2" {
		t.Errorf("from a chat: got %q", got)
	}
}

func TestMirror(t *testing.T) {
	group, russian, before := confirmed(), confirmed(), confirmed().Route
	group.To, russian.Language, before.To = "-100777", "ru", "999"
	for want, m := range map[string]mirror{
		`^I check .* every two hours .* daily at 09:00, Europe/Berlin; .* during 22:00-09:00\.$`: {confirmed(), "0 */2 * * *", new(confirmed().Route)},
		`silently weekly on Monday and Friday at 06:30 and`:                                      {confirmed(), "30 6 * * 1,5", nil},
		`I do not check system health`:                                                           {confirmed(), "", nil},
		`a new destination`:                                                                      {confirmed(), "", &before},
		`a group on telegram`:                                                                    {group, "", nil},
		`ежедневно в 09:00`:                                                                      {russian, "", nil},
	} {
		if !regexp.MustCompile(want).MatchString(m.String()) {
			t.Errorf("got %q, want %q", m, want)
		}
	}
}

func TestAQuestionThatADeadRunLeftIsNotOpenedTwice(t *testing.T) {
	s := newScratch(t)
	if err := s.backlog().update(t.Context(), func(list *owner.RequestList) error {
		list.Add(owner.Request{Topic: owner.TopicRhythm}, noon)
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	s.leaves(`^awaiting-owner; failed false.* 1 open`)(s.Ask(t.Context()))
}

func TestTheSetupIsShownWithoutAValidConfig(t *testing.T) {
	dir := workspace.Dir(t.TempDir())
	expect := func(last string) {
		t.Helper()
		if result, err := Show(t.Context(), dir, nil); err != nil || !strings.HasPrefix(result.Details[len(result.Details)-1], last) {
			t.Errorf("got %q, %v; want %q last", result.Details, err, last)
		}
	}
	expect("Reminder: none")
	if err := owner.SetAlertRoute(dir, state.Route{Delivery: adapters.Delivery{Channel: "phone"}}); err != nil {
		t.Fatal(err)
	}
	expect("Alerts: on phone")
}

func TestATestMessageNeedsAChannelAndADryRunSendsNone(t *testing.T) {
	s := newScratch(t)
	if _, err := s.Test(t.Context()); err == nil || !strings.Contains(err.Error(), "no confirmed channel") {
		t.Errorf("with no channel: %v", err)
	}
	if err := owner.SetAlertRoute(s.Config.Dir, state.Route{Delivery: adapters.Delivery{Channel: "down", To: "1"}}); err != nil {
		t.Fatal(err)
	}
	for _, dryRun := range []bool{true, false} {
		s.DryRun = dryRun
		if result, err := s.Test(t.Context()); (err == nil) != dryRun {
			t.Errorf("dry run %t: got %q, %v", dryRun, result.Summary, err)
		}
	}
}

func TestWhatStoppingSaysItSilences(t *testing.T) {
	s, ctx, watches := newScratch(t), t.Context(), Watches{Active: []string{"deploy"}}
	expect := func(when string, silences bool) {
		t.Helper()
		result, err := s.Stop(ctx, owner.Disabled, watches)
		if said := fmt.Sprint(result.Warnings, result.Details); err != nil || strings.Contains(said, "this silences") != silences || strings.Contains(said, "stop too") != silences {
			t.Errorf("%s: got %s, %v", when, said, err)
		}
	}
	expect("with no reminder", false)
	s.leaves(`failed false`)(s.Confirm(ctx, Answers{Cron: "0 9 * * *", Zone: "UTC", Channel: "slack", To: "1", Quiet: "none", Language: "en"}))
	if result, err := (Setup{Reconciler: s.Reconciler, DryRun: true}).Stop(ctx, owner.Disabled, Watches{}); err != nil || len(result.Warnings) != 0 {
		t.Errorf("with no watches: %q, %v", result.Warnings, err)
	}
	expect("with a reminder", true)
	if result, err := s.Ask(ctx); err != nil || len(result.Details) != 0 {
		t.Errorf("an answer is still awaited: %q, %v", result.Details, err)
	}
	if got := s.Recommended(Answers{}).Channel; got != recommendedChannel {
		t.Errorf("with alerts off, %s is recommended", got)
	}
}

func TestStoppingKeepsAlertsOnTheRemindersChannelAndADryRunMovesNone(t *testing.T) {
	s := newScratch(t)
	s.leaves(`failed false`)(s.Confirm(t.Context(), daily))
	if err := owner.SetAlertRoute(s.Config.Dir, state.Route{Delivery: adapters.Delivery{Channel: "phone"}}); err != nil {
		t.Fatal(err)
	}
	s.DryRun = true
	s.leaves(`^configured; failed false.* owner-reminder`)(s.Stop(t.Context(), owner.Disabled, Watches{}))
	if route, err := owner.AlertRoute(s.Config.Dir); err != nil || route.Channel != "phone" {
		t.Errorf("got %+v, %v", route, err)
	}
	s.DryRun = false
	s.leaves(`^disabled; failed false.* on "telegram";$`)(s.Stop(t.Context(), owner.Disabled, Watches{}))
}

func TestAWorkspaceWithNoZoneRecommendsTheMachines(t *testing.T) {
	t.Setenv("TZ", "Asia/Tokyo")
	s := newScratch(t)
	s.Config.Zone = nil
	if got := s.Recommended(Answers{}).Zone; got != "Asia/Tokyo" {
		t.Errorf("got %q", got)
	}
}
