package delivery

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/state"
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

func underTick(t *testing.T, to adapters.Delivery) {
	_, encoded, _ := strings.Cut(TickEnv(to), "=")
	t.Setenv(envDeliver, encoded)
}

func counting(notices int) string { return fmt.Sprint(notices, " new") }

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
		underTick(t, to)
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

func TestAnIntroductionUnderTickCountsOnlyWhatFollowsIt(t *testing.T) {
	underTick(t, adapters.Delivery{Owner: true})
	f := withNotice(t)
	f.must(f.Add(t.Context(), Message{Kind: KindNotice, Delivery: toTeam, Text: "for the team"}))
	if out, err := f.Publish(t.Context(), counting); err != nil || out.Text != "1 new" {
		t.Errorf("printed %q, with %v", out.Text, err)
	}
}

func TestANoticeOnItsWayChangesJobsOnlyToFollowAnIntroduction(t *testing.T) {
	toOwner := adapters.Delivery{Owner: true}
	underTick(t, toOwner)
	t.Setenv(workspace.EnvJob, "second")
	for intro, want := range map[string]string{"": "first", "Good morning": "second"} {
		f := newFixture(t).withOwner()
		f.must(f.Add(t.Context(), Message{Kind: KindNotice, Job: "first", Delivery: toOwner, Text: "news"}))
		_, err := f.Publish(t.Context(), func(int) string { return intro })
		if waiting, _ := Waiting(f.Dir); err != nil || len(waiting) != 1 || waiting[0].Job != want {
			t.Errorf("after %q these wait: %+v, %v", intro, waiting, err)
		}
	}
}

func TestARunByHandOnAFullSchedulerShowsNoticesAndLeavesThemWaiting(t *testing.T) {
	f := withNotice(t)
	f.must(state.InstalledFile(f.Dir).Save(state.Installed{Places: []state.Place{{Host: "openclaw"}}}))
	f.Reword = func(context.Context, Cause, string) string { return "" }
	f.must(f.Add(t.Context(), Message{Kind: KindNotice, Text: "its cause has gone", Cause: &Cause{}}))
	for range 2 {
		if out := f.publish(); out.Text != "news" || out.Printed != nil {
			t.Errorf("got %+v", out)
		}
	}
	f.expect("", "news")
}

func TestAnIntroductionThatTheHostLosesIsSentAgain(t *testing.T) {
	t.Setenv(workspace.EnvJob, "job")
	f := withNotice(t)
	_, err := f.Publish(t.Context(), counting)
	f.must(err)
	for _, m := range f.flushAt(0).Waiting {
		f.must(f.RecordOutcome(t.Context(), m, false, toTeam))
	}
	f.flushAt(0)
	f.expect("1 new\nnews", "")
}

func TestOfTwoRunnersThatHaveReadANoticeOnlyOnePrintsIt(t *testing.T) {
	f := withNotice(t)
	read, _ := Waiting(f.Dir)
	for _, c := range []struct{ job, want string }{{"first", "news"}, {"second", ""}} {
		if out, err := f.publishToHost(t.Context(), func(int) string { return "" }, read, c.job); err != nil || out.Text != c.want {
			t.Errorf("the %s printed %q, with %v", c.job, out.Text, err)
		}
	}
	if waiting, _ := Waiting(f.Dir); len(waiting) != 1 || waiting[0].Job != "first" {
		t.Errorf("these wait: %+v", waiting)
	}
}

func TestNoticesThatDoNotFitOneMessageAreLeftForTheNext(t *testing.T) {
	long, short := Message{Kind: KindNotice, Text: strings.Repeat("x", largestBatch+1)}, Message{Kind: KindNotice, Text: "x"}
	if a, b := len(firstBatch([]Message{long, short})), len(firstBatch([]Message{short, short, long})); a != 1 || b != 2 {
		t.Errorf("the batches have %d and %d notices, want 1 and 2", a, b)
	}
}

// escapingHost reads a star as markup, unless it is escaped.
type escapingHost struct{ adapters.Gateway }

func (escapingHost) Literal(text string) string { return strings.ReplaceAll(text, "*", `\*`) }

func TestTextIsEscapedForTheHostThatDeliversIt(t *testing.T) {
	for host, want := range map[adapters.Gateway]string{escapingHost{}: `2 \* 3`, nil: "2 * 3"} {
		q := Queue{Senders: func() Senders { return Senders{Host: host} }}
		if got := q.Literal("2 * 3"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
