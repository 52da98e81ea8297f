package delivery

import (
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/workspace"
)

func (f *fixture) publish() Publication {
	f.t.Helper()
	out, err := f.Publish(f.t.Context(), func(int) string { return "" })
	f.must(err)
	return out
}

func withNotice(t *testing.T) *fixture {
	f := newFixture(t).withOwner()
	f.must(f.Add(t.Context(), Message{Kind: KindNotice, Text: "news"}))
	return f
}

func TestANoticeForAReaderLeavesOnceItIsPrinted(t *testing.T) {
	f := withNotice(t)
	f.Clock.Fixed = noon.Add(11 * time.Hour)
	if out := f.publish(); out.Text != "" {
		t.Errorf("at night it printed %q", out.Text)
	}
	f.Clock.Fixed = noon
	out := f.publish()
	f.expect("", out.Text)
	f.must(out.Printed())
	f.expect("", "")
}

func TestANoticeUnderTickIsAddressedOnlyToTheOwner(t *testing.T) {
	for to, accepted := range map[adapters.Delivery]bool{{Owner: true}: true, toTeam: false} {
		f := withNotice(t)
		_, encoded, _ := strings.Cut(TickEnv(to), "=")
		t.Setenv(envDeliver, encoded)
		if out := f.publish(); out.Text != "" || (f.flushAt(0).Sent == 1) != accepted {
			t.Errorf("for %+v it printed %q and sent %q", to, out.Text, f.host.accepted)
		}
	}
}

func TestAPrintedNoticeWaitsForTheHostsWord(t *testing.T) {
	t.Setenv(workspace.EnvJob, "job")
	for arrived, resent := range map[bool]string{true: "", false: "news"} {
		f := withNotice(t)
		if first, second := f.publish(), f.publish(); first.Text != "news" || second.Text != "" {
			t.Errorf("printed %q and %q", first.Text, second.Text)
		}
		f.must(f.RecordOutcome(t.Context(), f.flushAt(0).Waiting[0], arrived, toTeam))
		f.flushAt(0)
		f.expect(resent, "")
	}
}

func TestStderrMayReachOwner(t *testing.T) {
	for _, c := range []struct {
		name, value string
		want        bool
	}{
		{workspace.EnvStderrKept, "job", false},
		{workspace.EnvStderrKept, "another", true},
		{workspace.EnvAlertsOwner, "1", false},
		{workspace.EnvRoute, "none", false},
		{workspace.EnvRoute, "1a2b", true},
	} {
		t.Run(c.name+"="+c.value, func(t *testing.T) {
			t.Setenv(workspace.EnvJob, "job")
			t.Setenv(c.name, c.value)
			if StderrMayReachOwner() != c.want {
				t.Errorf("want %t", c.want)
			}
		})
	}
}
