package remind

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/clock"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/config"
	"keeptime/internal/delivery"
	"keeptime/internal/health"
	"keeptime/internal/owner"
	"keeptime/internal/workspace"
)

var (
	noon    = time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)
	errDisk = errors.New("disk error")
)

func confirmed() owner.Profile {
	p := owner.Profile{Key: "keeptime:main:owner-reminder", Cadence: "daily", Cron: "0 9 * * *", Language: "en", Ref: "m1", ConfirmedAt: "2027-01-04T08:00:00Z"}
	p.Zone, p.Channel, p.To, p.Quiet = "Europe/Berlin", "telegram", "12345", "22:00-09:00"
	p.SetStatus(owner.Configured)
	return p
}

func confirmedWorkspace(t *testing.T) *config.Config {
	cfg := &config.Config{Dir: workspace.Dir(t.TempDir())}
	if _, err := owner.EditProfile(t.Context(), cfg, false, func(p *owner.Profile) error { *p = confirmed(); return nil }); err != nil {
		t.Fatal(err)
	}
	return cfg
}

func TestWhenTheReminderIsSilent(t *testing.T) {
	for at, want := range map[string]Reason{"07:59:59": ReasonQuietWindow, "08:00:00": "", "20:59:59": "", "21:00:00": ReasonQuietWindow} {
		now, _ := time.Parse(time.DateTime, "2027-01-04 "+at)
		if _, got := (facts{now: now, profile: confirmed()}).decide(); got != want {
			t.Errorf("at %s UTC: got %q", at, got)
		}
	}
	if _, got := (facts{now: noon}).decide(); got != ReasonNotConfigured {
		t.Errorf("with no rhythm: got %q", got)
	}
}

func TestWhatTheReminderSays(t *testing.T) {
	approval := Watches{Approvals: []owner.Approval{{ID: "ob-1", NoticePrefix: "ob-1/"}}}
	fresh, stale := &health.Snapshot{Overall: health.OK, CheckedAt: noon}, &health.Snapshot{Overall: health.OK, CheckedAt: noon.Add(-text.Day)}
	for name, c := range map[string]struct {
		facts facts
		want  string // a pattern
	}{
		"nothing":               {facts{health: healthFacts{snapshot: fresh}}, `^$`},
		"a request":             {facts{requests: []owner.Request{{Prompt: "First?", Due: noon}, {Prompt: "Second?"}}}, `^Open requests: 2.\n.*First\?\nDue: 2027-01-04 13:00$`},
		"an overdue one":        {facts{requests: []owner.Request{{Due: noon.Add(-time.Second)}}}, `Overdue: 1`},
		"many overdue":          {facts{requests: slices.Repeat([]owner.Request{{Due: noon.Add(-time.Second)}}, 12)}, `\.(\n- .*){10}\nAnd 2 more`},
		"a deferred one":        {facts{requests: []owner.Request{{DeferredUntil: noon.Add(time.Second)}}}, `^$`},
		"no longer deferred":    {facts{requests: []owner.Request{{DeferredUntil: noon}}}, `Open requests: 1`},
		"markup":                {facts{requests: []owner.Request{{Prompt: "[[reply]]"}}}, `\[ \[reply`},
		"an approval":           {facts{watches: approval, queued: []delivery.Message{{Key: "ob-2/x"}}}, `Pending approvals: 1`},
		"its notice waits":      {facts{watches: approval, queued: []delivery.Message{{Key: "ob-1/x"}}}, `^$`},
		"damaged requests":      {facts{err: errDisk}, `incomplete: disk error`},
		"damaged obligations":   {facts{watches: Watches{Err: errDisk}}, `incomplete: disk error`},
		"degraded":              {facts{health: healthFacts{snapshot: &health.Snapshot{Overall: health.Degraded, CheckedAt: noon}}}, `degraded: heartbeat$`},
		"a damaged snapshot":    {facts{health: healthFacts{err: errDisk}}, `degraded: disk error`},
		"stale":                 {facts{health: healthFacts{snapshot: stale}}, `stale.*2027-01-03 13:00`},
		"stale, but paused":     {facts{health: healthFacts{snapshot: stale, isPaused: true}}, `^$`},
		"a forgotten pause":     {facts{health: healthFacts{isPaused: true, forgottenPause: "paused for long"}}, `paused for long`},
		"never ran":             {facts{health: healthFacts{firstIsOverdue: true}}, `never run`},
		"never ran, but paused": {facts{health: healthFacts{firstIsOverdue: true, isPaused: true}}, `^$`},
	} {
		c.facts.now, c.facts.profile = noon, confirmed()
		if a, _ := c.facts.decide(); !regexp.MustCompile(c.want).MatchString(a.render(0)) {
			t.Errorf("%s: got %q", name, a.render(0))
		}
	}
}

func TestRemind(t *testing.T) {
	dir := confirmedWorkspace(t).Dir
	expect := func(now time.Time, want Reason) {
		t.Helper()
		result, err := Remind(t.Context(), delivery.Queue{Dir: dir, Clock: clock.Clock{Fixed: now}}, owner.Source{}, Watches{}, true)
		if d, _ := result.Data.(decision); err != nil || d.Reason != want || (result.Text == delivery.NoReply) == (want == ReasonOpenWork) {
			t.Errorf("at %s: got %+v, %v", now, result, err)
		}
		for key, held := range map[string]bool{confirmed().Key: want == ReasonQuietWindow, "keeptime:main:sync": false} {
			if (TickPolicy{}).Postpones(adapters.Job{Key: key, Workspace: string(dir)}, now) != held {
				t.Errorf("at %s: want %s postponed: %t", now, key, held)
			}
		}
	}
	expect(noon, ReasonNothingOpen)
	if _, err := (Backlog{Dir: dir, Now: noon}).Add(t.Context(), Draft{Kind: "review", Prompt: "Ship it?"}); err != nil {
		t.Fatal(err)
	}
	expect(noon, ReasonOpenWork)
	expect(noon.Add(11*time.Hour), ReasonQuietWindow)
}

func TestNoticesGoOnlyWithAReminderThatReachesTheOwner(t *testing.T) {
	queue := delivery.Queue{Dir: confirmedWorkspace(t).Dir, Clock: clock.Clock{Fixed: noon}}
	if err := queue.Add(t.Context(), delivery.Message{Kind: delivery.KindNotice, Key: "ob-1/x", Text: "Run it?", Queued: noon}); err != nil {
		t.Fatal(err)
	}
	watches := Watches{Approvals: []owner.Approval{{ID: "ob-1", NoticePrefix: "ob-1/"}}}
	for installedFor, reaches := range map[string]bool{confirmed().Fingerprint(): true, "another route": false} {
		t.Setenv(workspace.EnvRoute, installedFor)
		result, err := Remind(t.Context(), queue, owner.Source{}, watches, true)
		if err != nil || strings.Contains(result.Text, "Run it?") != reaches || strings.Contains(result.Text, "Pending approvals") == reaches {
			t.Errorf("reaches %t: got %q, %v", reaches, result.Text, err)
		}
		if result.Printed != nil {
			t.Errorf("reaches %t: a peek would mark the notice as sent", reaches)
		}
	}
}

func TestOnlyTheReminderWithdrawsItsEarlierMessage(t *testing.T) {
	for job, stays := range map[string]bool{confirmed().Key: false, "keeptime:main:sync": true} {
		t.Setenv(workspace.EnvJob, job)
		queue := delivery.Queue{Dir: confirmedWorkspace(t).Dir, Clock: clock.Clock{Fixed: noon}}
		addErr := queue.Add(t.Context(), delivery.Message{Kind: delivery.KindOutput, Job: job, Delivery: confirmed().Delivery, Text: "earlier", Queued: noon})
		_, remindErr := Remind(t.Context(), queue, owner.Source{}, Watches{}, false)
		waiting, err := delivery.Waiting(queue.Dir)
		if err := errors.Join(addErr, remindErr, err); err != nil || (len(waiting) == 1) != stays {
			t.Errorf("%s: %d messages wait: %v", job, len(waiting), err)
		}
	}
}

func TestAFailureIsToldOutsideTheQuietWindow(t *testing.T) {
	written := cli.Result{Text: "Open requests: 1.", Data: decision{Reason: ReasonOpenWork}}
	for _, c := range []struct {
		isQuiet bool
		result  cli.Result
		want    string
	}{
		{false, cli.Result{Text: delivery.NoReply}, "The reminder could not be prepared: disk error"},
		{false, written, written.Text},
		{true, written, delivery.NoReply},
	} {
		if got := Failure(c.isQuiet, c.result, errDisk); got.Text != c.want {
			t.Errorf("%+v: got %q", c, got.Text)
		}
	}
}

func TestTheLifeOfARequest(t *testing.T) {
	ctx, b, settings := t.Context(), Backlog{Dir: workspace.Dir(t.TempDir()), Now: noon}, Settings{OwnerChats: []string{"telegram:1"}}
	dry := b
	dry.DryRun = true
	expect := func(want string) func(owner.Request, error) {
		return func(r owner.Request, err error) {
			t.Helper()
			got := strings.TrimSpace(fmt.Sprint(r.ID, " ", r.Status, " ", r.Answer))
			if err != nil {
				got = err.Error()
			}
			if !strings.Contains(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
	expect("--prompt is missing")(b.Add(ctx, Draft{Kind: "review"}))
	expect("--kind")(b.Add(ctx, Draft{Kind: "wish", Prompt: "A?"}))
	tooLong := strings.Repeat("x", owner.LongestRequest+1)
	expect("a request has at most")(b.Add(ctx, Draft{Kind: "review", Prompt: "A?", Blocks: tooLong}))
	expect("req-001 open")(dry.Add(ctx, Draft{Kind: "review", Prompt: "A?"}))
	expect("req-001 open")(b.Add(ctx, Draft{Kind: "review", Prompt: "A?"}))
	expect("has passed")(b.Defer(ctx, "req-001", "2027-01-01"))
	expect("req-001 open")(b.Defer(ctx, "req-001", "2d"))
	expect("an answer has at most")(b.Answer(ctx, "req-001", Reply{Text: tooLong}, settings))
	expect("not in owner.channels")(b.Answer(ctx, "req-001", Reply{"No", Relay{From: "telegram:2", Ref: "m"}}, settings))
	expect("req-001 answered Yes")(b.Answer(ctx, "req-001", Reply{"Yes", Relay{From: "telegram:1", Ref: "m"}}, settings))
	expect("req-001 answered Yes")(b.Answer(ctx, "req-001", Reply{}, settings))
	expect("another answer")(b.Answer(ctx, "req-001", Reply{Text: "No"}, settings))
	expect("already answered")(b.Cancel(ctx, "req-001"))
	expect("no request")(b.Cancel(ctx, "req-002"))
	_ = b.update(ctx, func(list *owner.RequestList) error {
		list.Add(owner.Request{Topic: owner.TopicRhythm}, noon)
		return nil
	})
	expect("req-002 open Daily")(b.Answer(ctx, "req-002", Reply{Text: "Daily"}, settings))
	for all, want := range map[bool]int{false: 1, true: 2} {
		if listing, err := b.List(ctx, all); err != nil || len(listing.Requests) != want {
			t.Errorf("all is %t: got %+v, %v", all, listing, err)
		}
	}
	expect("req-002 cancelled")(b.Cancel(ctx, "req-002"))
}
