package delivery

import (
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/delivery/sender"
)

func TestTrouble(t *testing.T) {
	now := time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)
	for want, m := range map[string]Message{
		"":                            {Queued: now.Add(-12 * time.Hour)},
		"1 message undelivered: down": {Queued: now, Error: "down"},
		"1 message undelivered, the oldest for more than a day":        {Queued: now.AddDate(0, 0, -2)},
		"1 message undelivered, since a time when the clock was ahead": {Queued: now.AddDate(1, 0, 0)},
	} {
		if got := Trouble([]Message{m}, now); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestThePauseDoublesAndARateLimitIsHeeded(t *testing.T) {
	var o outage
	for _, minutes := range []time.Duration{0, 0, 1, 2, 4, 8, 16, 29, 29} {
		if o = o.after(errDown, 1, noon); o.RetryAt.Sub(noon) != minutes*time.Minute || !o.Told {
			t.Errorf("got %+v, want a pause of %d minutes", o, minutes)
		}
	}
	if o.holdsBack(nil, noon.Add(-time.Hour)) || !o.holdsBack(nil, noon) {
		t.Error("a pause should hold, unless the clock has been set back")
	}
	if o = (outage{}).after(sender.RateLimitError{Wait: 2 * time.Hour}, 1, noon); o.RetryAt.Sub(noon) != time.Hour || o.Told {
		t.Errorf("after one rate limit: %+v", o)
	}
}

func TestOnlyAPartialOutageLetsANewMessageThrough(t *testing.T) {
	now := time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		partial   bool
		id        int
		holdsBack bool
	}{{true, 2, false}, {true, 1, true}, {false, 2, true}} {
		var m Message
		m.ID = c.id
		if got := (outage{Partial: c.partial, NewestID: 1, RetryAt: now.Add(time.Minute)}).holdsBack([]Message{m}, now); got != c.holdsBack {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}

func TestRefusalsHoldBackOnlyWhatWasRefused(t *testing.T) {
	o := outage{OnlyRefuses: true, RetryAt: noon.Add(time.Minute)}
	if !o.holdsBack([]Message{{Refusals: 1}}, noon) || o.holdsBack([]Message{{Refusals: 1}, {}}, noon) {
		t.Error("the pause should hold until there is a message that has not been refused")
	}
}

func TestAnOutageLastsAsLongAsOneOfItsMessagesWaits(t *testing.T) {
	f := newFixture(t)
	f.post(KindOutput, "old")
	f.saveOutage(toTeam, outage{Error: "down", NewestID: 1, RetryAt: noon.Add(time.Minute)})
	f.post(KindOutput, "new")
	if waiting := f.flushAt(0).Waiting; len(waiting) != 2 || waiting[1].Error != "down" {
		t.Errorf("these wait: %+v", waiting)
	}
	_, err := f.Discard(t.Context(), "msg-001")
	f.must(err)
	f.flushAt(0)
	f.expect("new", "")
}

func TestAnOutageThatTheWorkspaceCannotTakeGoesStraightToTheLongestPause(t *testing.T) {
	for _, c := range []struct {
		failures    int
		pause, want time.Duration
	}{{1, 0, 0}, {quickRetries, 0, longestBackOff}, {quickRetries, time.Hour, time.Hour}} {
		f := newFixture(t)
		f.write("queue/outages", "")
		f.saveOutage(toTeam, outage{Failures: c.failures, RetryAt: noon.Add(c.pause)})
		if got := f.loadOutage(toTeam, Message{}); got.Failures != c.failures || !got.RetryAt.Equal(noon.Add(c.want)) {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestAnAlertSaysWhyItWaitsIfTheOwnerHasLeft(t *testing.T) {
	const left = `{"version": 1, "owner_reminder": {"setup_status": "disabled", "timezone": "UTC", "quiet_window": "22:00-08:00"}}`
	for _, c := range []struct {
		kind          Kind
		profile, want string
	}{{KindAlert, left, ownerLeft}, {KindNotice, left, ""}, {KindAlert, "", ""}} {
		f := newFixture(t)
		if c.profile != "" {
			f.write("managed-scheduling.json", c.profile)
		}
		f.must(f.Add(t.Context(), Message{Kind: c.kind, Delivery: adapters.Delivery{Owner: true}}))
		if waiting, _ := Waiting(f.Dir); len(waiting) != 1 || waiting[0].Error != c.want {
			t.Errorf("%+v: got %+v", c, waiting)
		}
	}
}
