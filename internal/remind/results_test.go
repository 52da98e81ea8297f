package remind

import (
	"strings"
	"testing"

	"keeptime/internal/delivery"
	"keeptime/internal/owner"
)

func TestADryRunDoesNotClaimToHaveChangedARequest(t *testing.T) {
	r := owner.Request{ID: "req-001", Status: owner.Cancelled}
	for dryRun, want := range map[bool][3]string{
		false: {"req-001", "Added req-001.", "req-001 is cancelled."}, true: {"", "Would add req-001.", "req-001 would be cancelled."},
	} {
		added, _ := Backlog{DryRun: dryRun}.RenderAdded(r, nil)
		changed, _ := Backlog{DryRun: dryRun}.RenderChanged(r, nil)
		if got := [3]string{added.Text, added.Summary, changed.Summary}; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWhatTheListSays(t *testing.T) {
	b := Backlog{Dir: confirmedWorkspace(t).Dir, Now: noon}
	for _, c := range []struct {
		listing Listing
		want    string
		isSaid  bool
	}{
		{Listing{Requests: []owner.Request{{Due: noon}}}, "due 2027-01-04 13:00", true},
		{Listing{Requests: []owner.Request{{}}}, "due", false},
		{Listing{Requests: []owner.Request{{AskedAt: noon}}}, "asked 2027-01-04 13:00", true},
		{Listing{Requests: []owner.Request{{}}}, "asked", false},
		{Listing{Requests: []owner.Request{{}}}, "Answer:", false},
		{Listing{Requests: []owner.Request{{}}}, "requests.command", false},
		{Listing{Requests: []owner.Request{{Status: owner.Open}, {Status: owner.Answered}}}, "1 open request,", true},
		{Listing{Waiting: []delivery.Message{{Kind: delivery.KindNotice, Source: "pulse"}}}, "Notice from pulse, waiting", true},
		{Listing{Waiting: []delivery.Message{{Printed: noon}}}, "given to the host to send", true},
		{Listing{Waiting: []delivery.Message{{Error: "it is down"}}}, "it is down", true},
		{Listing{Sent: []delivery.Message{{Kind: delivery.KindNotice, Delivered: noon}}}, "handed over", true},
		{Listing{Sent: []delivery.Message{{Kind: delivery.KindOutput, Delivered: noon}}}, "handed over", false},
	} {
		result, err := b.RenderList(c.listing, nil)
		if err != nil || strings.Contains(strings.Join(result.Details, "\n")+result.Summary, c.want) != c.isSaid {
			t.Errorf("want %q said: %t; got %q, %q, %v", c.want, c.isSaid, result.Details, result.Summary, err)
		}
	}
}

func TestADeferredRequestSaysUntilWhen(t *testing.T) {
	result, err := Backlog{Dir: confirmedWorkspace(t).Dir}.RenderChanged(owner.Request{ID: "req-001", Status: owner.Open, DeferredUntil: noon}, nil)
	if err != nil || !strings.HasPrefix(result.Summary, "req-001 is deferred until 2027-01-04 13:00") {
		t.Errorf("got %q, %v", result.Summary, err)
	}
}

func TestOnlyADeliveredNoticeSaysWhoHandedItOver(t *testing.T) {
	waiting, sent := noticeOf(delivery.Message{Job: "j"}), noticeOf(delivery.Message{Job: "j", Delivered: noon})
	if waiting.HandedBy != "" || sent.HandedBy != "j" || !sent.HandedAt.Equal(noon) {
		t.Errorf("got %+v and %+v", waiting, sent)
	}
}
