package delivery

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/delivery/sender"
)

var (
	errDown    = errors.New("down")
	errRefused = sender.Refusal(errors.New("refused"))
)

func TestAMessageWaitsUntilItIsAccepted(t *testing.T) {
	f := newFixture(t)
	f.post(KindOutput, "one", "two")
	f.host.answer = failOn("", errDown)
	first, second := f.flushAt(0), f.flushAt(0)
	f.expect("", "one|two")
	if len(first.NewFailures) != 1 || len(second.NewFailures) != 0 || second.Waiting[1].Error != "down" || len(Sent(f.Dir)) != 0 {
		t.Errorf("the rounds gave %+v and %+v", first, second)
	}
	if f.host.requests != 2 {
		t.Errorf("%d requests in two rounds", f.host.requests)
	}

	f.host.answer = nil
	third := f.flushAt(time.Minute)
	f.flushAt(time.Hour)
	f.expect("one|two", "")
	if sent := Sent(f.Dir); third.Sent != 2 || len(sent) != 2 || !sent[0].Delivered.Equal(noon.Add(time.Minute)) || f.outageRecord(toTeam).Exists() {
		t.Errorf("sent %d, and recorded %+v", third.Sent, sent)
	}
}

func TestADestinationThatIsDownIsLeftAloneExceptByAPerson(t *testing.T) {
	f := newFixture(t)
	f.post(KindOutput, "one")
	f.host.answer = failOn("", errDown)
	for range 5 {
		f.flushAt(0)
	}
	if f.host.requests != 3 {
		t.Errorf("%d requests", f.host.requests)
	}
	f.host.answer, f.Impatient = nil, true
	f.flushAt(0)
	f.expect("one", "")
}

func TestOneBadMessageHoldsUpNoOther(t *testing.T) {
	for name, c := range map[string]struct {
		kind              Kind
		texts             string
		err               error
		rounds            int
		accepted, waiting string
	}{
		"refused":                          {KindOutput, "bad one two", errRefused, 1, "one|two", "bad"},
		"two refusals look like an outage": {KindOutput, "bad1 bad2 one", errRefused, 1, "", "bad1|bad2|one"},
		"the least refused goes next":      {KindOutput, "bad1 bad2 one", errRefused, 2, "one", "bad1|bad2"},
		"refused in a batch":               {KindNotice, "one bad two", errRefused, 1, "one|two", "bad"},
		"as if down, before any probe":     {KindOutput, "bad one two", errDown, 2, "", "bad|one|two"},
		"as if down, with a probe":         {KindOutput, "bad one two", errDown, 3, "one|two", "bad"},
		"the second probe takes the last":  {KindOutput, "bad1 bad2 one", errDown, 4, "one", "bad1|bad2"},
		"alerts keep their order":          {KindAlert, "bad recovered", errRefused, 3, "", "bad|recovered"},
		"but not for ever":                 {KindAlert, "bad recovered", errRefused, 4, "recovered", "bad"},
		"a rate limit is no refusal":       {KindOutput, "bad one", sender.RateLimitError{Wait: time.Minute}, 4, "", "bad|one"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.post(c.kind, strings.Fields(c.texts)...)
			f.host.answer = failOn("bad", c.err)
			for round := range c.rounds {
				f.flushAt(time.Duration(round) * time.Hour)
			}
			f.expect(c.accepted, c.waiting)
		})
	}
}

func TestALongMessageGoesInPartsAndNoneIsRepeated(t *testing.T) {
	f := newFixture(t)
	first, second := strings.Repeat("a", 150), strings.Repeat("b", 150)
	f.post(KindOutput, first+second)
	f.host.answer = func(text string) error {
		if len(text) > 150 {
			return sender.RefusedError{Cause: errRefused, MaybeTooLong: true}
		}
		return failOn("b", errDown)(text)
	}
	f.flushAt(0)
	f.expect(first, second)
	f.host.answer = nil
	f.flushAt(0)
	f.expect(first+"|"+second, "")
}

func TestWhatGoesOutAsOneMessage(t *testing.T) {
	f := newFixture(t)
	f.post(KindNotice, "n1", "n2")
	f.post(KindOutput, "intro")
	f.post(KindAlert, "a", "b", "c", "d")
	f.flushAt(0)
	f.post(KindAlert, "1", "2", "3", "4", "5")
	f.flushAt(0)
	f.expect("intro\nn1\n\nn2|a\n\nb\n\nc\n\nd|5 alerts:\n1\n2\n3\n4\n5", "")
}

func TestTheQuietWindow(t *testing.T) {
	night, toOwner := noon.Add(11*time.Hour), adapters.Delivery{Owner: true}
	for name, c := range map[string]struct {
		m    Message
		goes bool
	}{
		"to the owner":         {Message{Delivery: toOwner}, false},
		"to the owner's chat":  {Message{Delivery: adapters.Delivery{Channel: "dm", To: "dm:me"}}, false},
		"to another chat":      {Message{Delivery: adapters.Delivery{Channel: "dm", To: "you"}}, true},
		"set for this time":    {Message{Delivery: toOwner, Due: night.Add(-time.Hour)}, true},
		"set for much earlier": {Message{Delivery: toOwner, Due: night.Add(-2 * time.Hour)}, false},
	} {
		f := newFixture(t).withOwner()
		c.m.Kind, c.m.Text = KindAlert, name
		f.must(f.Add(t.Context(), c.m))
		if sent := f.flushAt(11 * time.Hour).Sent; (sent == 1) != c.goes {
			t.Errorf("%s: sent %d at night", name, sent)
		}
		f.flushAt(20 * time.Hour)
		f.expect(name, "")
	}
}

func TestAHeldNudgeIsRewordedOrDropped(t *testing.T) {
	f := newFixture(t).withOwner()
	f.Reword = func(_ context.Context, cause Cause, _ string) string { return cause.Wording }
	for _, wording := range []string{"", "new"} {
		f.must(f.Add(t.Context(), Message{Kind: KindNotice, Delivery: adapters.Delivery{Owner: true}, Text: "old", Cause: &Cause{Wording: wording}}))
	}
	f.flushAt(11 * time.Hour)
	f.expect("", "old|old")
	f.flushAt(20 * time.Hour)
	f.expect("new", "")
}

func TestTheHostNeverStandsInForADeclaredChannel(t *testing.T) {
	f := newFixture(t)
	f.write("installed.json", `{"version": 1, "channels": {"team": {"type": "telegram", "token_file": "absent"}}}`)
	senders := Senders{Channels: sender.Recorded(f.Dir), Host: f.host}
	f.Senders = func() Senders { return senders }
	f.post(KindAlert, "queued")
	f.flushAt(0)
	if senders.Send(t.Context(), toTeam, "now") == nil {
		t.Error("a broken channel has sent")
	}
	f.expect("", "queued")
}

func TestARoundHeedsWhatHappensWhileItRuns(t *testing.T) {
	f := newFixture(t)
	f.post(KindOutput, "sent by another", "in time", "too late")
	pending, _ := Waiting(f.Dir)
	f.must(f.markDelivered(t.Context(), pending[0]))
	r := round{queue: f.Queue, to: toTeam, batcher: batcher{pending: pending}, quietBegan: func() bool { return f.host.requests > 0 }}
	if r.run(t.Context(), f.Senders); r.newFailure != nil {
		t.Errorf("the quiet window counts as the failure %v", r.newFailure)
	}
	f.expect("in time", "too late")
}

func TestAMessageThatTheHostWasGivenIsNotSent(t *testing.T) {
	f := newFixture(t)
	f.must(f.Add(t.Context(), Message{Kind: KindNotice, Delivery: toTeam, Text: "printed", Printed: noon}))
	f.flushAt(0)
	f.expect("", "printed")
}
