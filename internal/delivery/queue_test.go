package delivery

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/state"
)

func TestAKeyIsStoredOnceAndAWarningOnceADay(t *testing.T) {
	f := newFixture(t)
	for _, later := range []time.Duration{0, 23 * time.Hour, 25 * time.Hour} {
		f.Clock.Fixed = noon.Add(later)
		for range 2 {
			f.must(f.Add(t.Context(), Message{Kind: KindOutput, Key: "once", Delivery: toTeam, Text: "once"}))
			f.must(f.add(t.Context(), text.Day, []Message{{Kind: KindOutput, Key: "daily", Delivery: toTeam, Text: "daily"}}))
		}
		f.flushAt(later)
	}
	f.expect("once|daily|daily", "")
}

func TestAMessageThatTheWorkspaceCannotTake(t *testing.T) {
	f := newFixture(t).withOwner()
	f.write("queue", "")
	post := func(text string) bool {
		safe, err := f.Post(t.Context(), Message{Kind: KindAlert, Delivery: adapters.Delivery{Owner: true}, Text: text})
		if err == nil || !safe && !strings.Contains(err.Error(), text) {
			t.Errorf("the error for %q is %v", text, err)
		}
		return safe
	}
	if !post("spare") || f.Add(t.Context(), Message{Kind: KindNotice, Text: "must last"}) == nil {
		t.Error("Post should fall back on a spare folder, and Add should not")
	}
	f.expect("", "spare")

	for spare := range state.Spares(f.Dir, true) {
		f.must(errors.Join(os.RemoveAll(filepath.Join(spare, "queue")), os.WriteFile(filepath.Join(spare, "queue"), nil, 0o600)))
	}
	byDay := post("at once")
	f.Clock.Fixed = noon.Add(11 * time.Hour)
	if byNight := post("at night"); !byDay || byNight {
		t.Errorf("safe by day: %t, by night: %t", byDay, byNight)
	}
	f.expect("at once", "")
}

func TestADeliveredMessageThatIsLeftInWaitingIsNotSentAgain(t *testing.T) {
	f := newFixture(t)
	f.post(KindOutput, "one")
	f.flushAt(0)
	m := Sent(f.Dir)[0]
	f.must(f.record(waitingFolder, m.entry.name).SaveInWorkspace(m))
	f.flushAt(0)
	f.expect("one", "")
}

func TestADamagedFileIsSetAsideAndTold(t *testing.T) {
	f := newFixture(t).withOwner()
	f.write("queue/waiting/000001.a.json", "{")
	f.post(KindOutput, "whole")
	f.Senders = func() Senders { return Senders{} }
	waiting := f.flushAt(0).Waiting
	if len(waiting) != 2 || !waiting[1].Owner || !f.file("000001.a.json.damaged").Exists() {
		t.Errorf("these wait: %+v", waiting)
	}
}

func TestEarlierFormatsGoOutOnce(t *testing.T) {
	f := newFixture(t)
	f.write("queue/waiting/000001.a.5.json", `{"version": 1, "kind": "output", "channel": "team", "text": "sent unsent"}`)
	f.write("outbox.json", `{"version": 1, "issued": 7, "messages": [{"id": 7, "channel": "team", "text": "outbox"}]}`)
	f.write("notices.json", `{"version": 1, "waiting": [{"id": "a", "text": "notice"}], "handed": [{"id": "b", "handed_at": "2027-01-01T00:00:00Z"}]}`)
	f.expect("", "unsent|outbox|notice")
	f.flushAt(0)
	f.must(f.Add(t.Context(), Message{Kind: KindNotice, Key: "b", Text: "again"}))
	f.expect("unsent|outbox", "notice")
}

func TestWithdrawRenameAndDiscard(t *testing.T) {
	f := newFixture(t)
	f.post(KindOutput, "output")
	f.post(KindAlert, "alert", "unwanted")
	f.must(f.Withdraw(t.Context(), "new"))
	f.expect("", "output|alert|unwanted")
	found, err := f.Discard(t.Context(), "msg-003")
	f.must(errors.Join(err, f.Rename(t.Context(), "job", "new"), f.Withdraw(t.Context(), "new")))
	if f.expect("", "alert"); !found {
		t.Error("the message to discard was not found")
	}
}

func TestRenameLeavesTheMessagesOfOtherJobs(t *testing.T) {
	f := newFixture(t)
	f.alertOf("a")
	f.alertOf("b")
	f.must(f.Rename(t.Context(), "a", "new"))
	if waiting, _ := Waiting(f.Dir); len(waiting) != 2 || waiting[0].Job != "new" || waiting[1].Job != "b" {
		t.Errorf("these wait: %+v", waiting)
	}
}
