package remind

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"keeptime/adapters"
	"keeptime/internal/cli"
	"keeptime/internal/delivery/sender"
	"keeptime/internal/owner"
	"keeptime/internal/reconcile"
	"keeptime/internal/reconcile/reconciletest"
	"keeptime/internal/state"
)

// gateway accepts messages on every channel but "down".
type gateway struct{ reconciletest.Gateway }

func (*gateway) Send(_ context.Context, to adapters.Delivery, _ string) error {
	if to.Channel == "down" {
		return errors.New("it is down")
	}
	return nil
}

// scratch is a workspace on a host in memory. A script stands in for the installed remind.
type scratch struct {
	Setup
	t *testing.T
}

var daily = Answers{Cadence: "daily", At: []string{"09:00"}, Zone: "UTC", Channel: "telegram", To: "1", Quiet: "none", Language: "en"}

func newScratch(t *testing.T) scratch {
	s := scratch{Setup{Reconciler: reconciletest.Open(t, &gateway{}, "jobs: {unapplied: {every: 1h, command: 'true'}}")}, t}
	s.installRemind(`case "$*" in *empty) echo NO_REPLY;; *) echo ` + samplePrompt + `;; esac`)
	return s
}

func (s scratch) installRemind(script string) {
	if err := os.WriteFile(filepath.Join(s.Config.Path[0], "remind"), []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
		s.t.Fatal(err)
	}
}

// leaves checks the state after a command.
func (s scratch) leaves(pattern string) func(cli.Result, error) {
	return func(_ cli.Result, err error) {
		s.t.Helper()
		p, _ := owner.LoadProfile(s.Config.Dir)
		list, _ := owner.Requests(s.Config.Dir).Load()
		route, _ := owner.CurrentRoute(s.Config.Dir)
		listing, _ := s.Target().List(s.t.Context(), "")
		got := fmt.Sprintf("%s; failed %t; blocked %t; %d open; on %q;", p.Status, err != nil, p.Blocked != "", len(list.Open()), cmp.Or(route, &state.Route{}).Channel)
		for _, job := range listing.Jobs {
			if job.Name() != reconcile.DeliverJobName {
				got += " " + job.Name() + " " + job.Cron
			}
		}
		if !regexp.MustCompile(pattern).MatchString(got) {
			s.t.Fatalf("got %q, want %q; %v", got, pattern, err)
		}
	}
}

func TestTheSetupFromQuestionToEnd(t *testing.T) {
	s, ctx := newScratch(t), t.Context()
	s.leaves(`^awaiting-owner; failed false.* 1 open; on "";$`)(s.Ask(ctx))
	s.DryRun = true
	s.leaves(`^awaiting-owner; failed false.* 1 open; on "";$`)(s.Confirm(ctx, daily))
	s.DryRun = false
	s.leaves(`^deferred; failed false.* 0 open`)(s.Stop(ctx, owner.Deferred, Watches{}))
	s.leaves(`^deferred; failed false.* 0 open`)(s.Ask(ctx))
	s.leaves(`^configured; failed false; blocked false; 0 open; on "telegram"; owner-reminder 0 9 [* ]+$`)(s.Confirm(ctx, daily))
	s.leaves(`^deferred; failed false.* on "";$`)(s.Stop(ctx, owner.Deferred, Watches{}))
	s.leaves(`owner-reminder`)(s.Confirm(ctx, Answers{}))
	s.leaves(`^disabled; failed false.* on "";$`)(s.Stop(ctx, owner.Disabled, Watches{}))
}

func TestAFailedChangeKeepsTheWorkingReminder(t *testing.T) {
	s := newScratch(t)
	s.leaves(`failed false`)(s.Ask(t.Context()))
	s.leaves(`failed false.* 0 open`)(s.Confirm(t.Context(), daily))
	s.installRemind("echo NO_REPLY")
	s.leaves(`^configured; failed true; blocked false.* owner-reminder 0 9 `)(s.Confirm(t.Context(), Answers{At: []string{"10:00"}}))
}

func TestAFirstReminderThatFailsIsBlocked(t *testing.T) {
	s := newScratch(t)
	s.installRemind("echo " + samplePrompt)
	s.leaves(`^configured; failed true; blocked true; 1 open`)(s.Confirm(t.Context(), daily))
}

func TestAlertsNeedAWorkingChannelAndOutlastTheReminder(t *testing.T) {
	s, ctx := newScratch(t), t.Context()
	alerts := func(channel string) (cli.Result, error) {
		return s.Alerts(ctx, adapters.Delivery{Channel: channel, To: "1"}, func() (*reconcile.Reconciler, error) { return s.Reconciler, nil })
	}
	s.leaves(`failed true.* on "";`)(alerts("down"))
	s.leaves(`failed false.* on "slack";$`)(alerts("slack"))
	s.leaves(`on "slack"; owner-reminder`)(s.Confirm(ctx, s.Recommended(Answers{})))
	s.leaves(`on "signal"; owner-reminder`)(alerts("signal"))
	s.leaves(`on "telegram"; owner-reminder`)(s.Confirm(ctx, daily))
	s.leaves(`^disabled.* on "telegram";$`)(s.Stop(ctx, owner.Disabled, Watches{}))
}

func TestTheInterviewAsksUntilAnAnswerWorks(t *testing.T) {
	typed := []string{"often", "weekly", "fri", "23:00", "UTC", "telegram", "", "1", "none", "22:00-09:00", "none", "en"}
	answers, err := newScratch(t).Interview(func(string, string) (answer string, _ error) {
		answer, typed = typed[0], typed[1:]
		return answer, nil
	})
	want := Answers{Cadence: "weekly", On: []string{"fri"}, At: []string{"23:00"}, Zone: "UTC", Channel: "telegram", To: "1", Account: "none", Quiet: "none", Language: "en"}
	if err != nil || !reflect.DeepEqual(answers, want) {
		t.Errorf("got %+v, %v", answers, err)
	}
}

func TestTheInterviewOffersWhatIsStoredAndAsksNoAddressOfAWebhook(t *testing.T) {
	s := newScratch(t)
	s.leaves(`failed false`)(s.Confirm(t.Context(), s.Recommended(Answers{On: []string{"fri"}, At: []string{"10:30"}, Zone: "UTC", To: "1"})))
	s.Channels = s.Channels.With("hook", sender.Address{Type: "webhook"})
	answers, err := s.Interview(func(question, offered string) (string, error) {
		switch {
		case question == "Channel":
			return "hook", nil
		case offered == "":
			return "", errors.New("nothing was offered for " + question)
		}
		return offered, nil
	})
	want := Answers{Cadence: "weekly", On: []string{"Friday"}, At: []string{"10:30"}, Zone: "UTC", Channel: "hook", Quiet: recommendedQuiet, Language: "en"}
	if err != nil || !reflect.DeepEqual(answers, want) {
		t.Errorf("got %+v, %v", answers, err)
	}
}

func TestTheFirstInterviewOffersADailyReminder(t *testing.T) {
	a, err := newScratch(t).Interview(func(_, offered string) (string, error) { return cmp.Or(offered, "0 9 1 * *"), nil })
	if err != nil || a.Cadence != "daily" || !reflect.DeepEqual(a.At, []string{recommendedTime}) {
		t.Errorf("got %+v, %v", a, err)
	}
}

func TestOnlyAnUnknownLanguageIsWarnedOf(t *testing.T) {
	for spoken, want := range map[string]int{"ru": 0, "Klingon": 1} {
		if got := languageWarning(owner.Profile{Language: spoken}); len(got) != want {
			t.Errorf("%s: got %q", spoken, got)
		}
	}
}

func TestAReminderThatIsNotInstalledFailsItsTrial(t *testing.T) {
	if err := newScratch(t).smoke(t.Context(), &reconcile.Plan{}); err == nil || !strings.Contains(err.Error(), "not installed") {
		t.Errorf("got %v", err)
	}
}

func TestADestinationThatAnAgentPassesOnIsTestedFirst(t *testing.T) {
	s, ctx := newScratch(t), t.Context()
	s.leaves(`failed false.* on "telegram"`)(s.Confirm(ctx, daily))
	s.Settings.OwnerChats, s.Relay = []string{"telegram:1"}, Relay{From: "telegram:1", Ref: "m1"}
	s.leaves(`failed true.* on "telegram"`)(s.Confirm(ctx, Answers{Channel: "down", To: "2"}))
	s.leaves(`failed false.* on "slack"`)(s.Confirm(ctx, Answers{Channel: "slack", To: "2"}))
}
