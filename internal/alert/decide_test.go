package alert

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/delivery"
	"keeptime/internal/health"
)

var nine = time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)

func TestDecide(t *testing.T) {
	here := delivery.Digest(adapters.Delivery{})
	toldFailing := told{Failing: true, At: nine, Sent: nine, Destination: here, Problems: []string{"failed"}}
	toldWell := told{At: nine, Sent: nine, Good: nine, Problems: []string{"failed"}}
	flappingUp, flappingDown, acked := toldFailing, toldFailing, toldFailing
	flappingUp.Flapping, flappingUp.Good = true, nine
	flappingDown.Flapping, flappingDown.Open = true, openFailure{Since: nine, Summary: "failed"}
	slowlyFlapping := flappingUp
	slowlyFlapping.LongestLull = time.Hour
	acked.Ack = &ack{Run: nine}
	ackedTillNine := toldFailing
	ackedTillNine.Ack = &ack{Run: nine, Until: nine}
	inARow := func(n int) func(*facts) { return func(f *facts) { f.failure.InARow = n } }
	running := func(f *facts) { f.state.Last.Outcome = adapters.Running }
	muted := func(f *facts) { f.mute.Until = f.now.Add(time.Second) }
	const hour, day = time.Hour, 24 * time.Hour
	for name, c := range map[string]struct {
		before  told
		failure health.Kind // "" for a good run
		started time.Duration
		change  func(*facts)
		want    kind
	}{
		"all is well":               {want: none},
		"a first failure":           {failure: health.RunFailed, want: failing},
		"below alert_after":         {failure: health.RunFailed, change: func(f *facts) { f.job.AlertAfter = 2 }, want: none},
		"at alert_after":            {failure: health.RunFailed, change: func(f *facts) { f.job.AlertAfter = 1 }, want: failing},
		"a hang, whatever that is":  {failure: health.RunHangs, change: func(f *facts) { f.job.AlertAfter = 2 }, want: failing},
		"older than the recovery":   {before: told{At: nine}, failure: health.RunFailed, started: -hour, want: none},
		"a recovery far ahead":      {before: told{At: nine.AddDate(1, 0, 0)}, failure: health.RunFailed, want: failing},
		"left to other alerts":      {failure: health.RunFailed, change: func(f *facts) { f.problems = nil }, want: none},
		"again that day":            {before: toldFailing, failure: health.RunFailed, started: day - time.Minute, want: none},
		"a day later, by mail":      {before: toldFailing, failure: health.RunFailed, started: day, want: stillFailing},
		"left to the digest":        {before: toldFailing, failure: health.RunFailed, started: day, change: func(f *facts) { f.hasChannel = true }, want: none},
		"a quick relapse":           {before: toldWell, failure: health.RunFailed, started: 3 * hour, want: flapping},
		"a late relapse":            {before: toldWell, failure: health.RunFailed, started: 3*hour + time.Minute, want: failing},
		"a relapse of another kind": {before: toldWell, failure: health.SlotsLost, started: hour, want: failing},
		"flapping, down again":      {before: flappingUp, failure: health.RunFailed, started: hour, want: none},
		"flapping, and now hung":    {before: flappingUp, failure: health.RunHangs, started: hour, want: failing},
		"flapping, up again":        {before: flappingDown, started: 5 * hour, want: none},
		"nearly settled":            {before: flappingUp, started: hour - time.Minute, want: none},
		"settled":                   {before: flappingUp, started: hour, want: settled},
		"only a usual lull":         {before: slowlyFlapping, started: 2 * hour, want: none},
		"three lulls":               {before: slowlyFlapping, started: 3 * hour, want: settled},
		"stuck":                     {before: flappingDown, failure: health.RunFailed, started: hour, change: inARow(3), want: failing},
		"stuck for too few runs":    {before: flappingDown, failure: health.RunFailed, started: hour, change: inARow(2), want: none},
		"stuck too briefly":         {before: flappingDown, failure: health.RunFailed, started: hour / 2, change: inARow(6), want: none},
		"muted":                     {failure: health.RunFailed, change: muted, want: none},
		"a recovery while muted":    {before: toldFailing, started: hour, change: muted, want: none},
		"after a mute":              {failure: health.RunFailed, change: func(f *facts) { f.mute.Until = f.now }, want: failing},
		"acknowledged":              {before: acked, failure: health.RunHangs, want: none},
		"acknowledged until now":    {before: ackedTillNine, failure: health.RunHangs, change: running, want: failing},
		"a slot lost after that":    {before: acked, failure: health.RunFailed, change: func(f *facts) { f.state.Lost.Count = 1 }, want: failing},
		"the run after that":        {before: acked, failure: health.RunFailed, started: hour, want: failing},
		"no run for days":           {before: toldFailing, failure: health.RunFailed, change: func(f *facts) { f.now = nine.Add(3 * day) }, want: none},
		"disabled for a day": {
			before: toldFailing, failure: health.RunFailed, want: stillFailing,
			change: func(f *facts) { f.now, f.state.AutoDisabled, f.job.AlertAfter = nine.Add(day), true, 20 },
		},
		"older than the good run": {
			before: told{Failing: true, Flapping: true, At: nine, Good: nine.Add(hour), Problems: []string{"failed"}}, failure: health.RunHangs, want: none,
			change: func(f *facts) { f.now = nine.Add(hour) },
		},
		"outlasts a mute, by mail": {
			before: flappingDown, failure: health.RunFailed, started: hour, want: failing,
			change: func(f *facts) { f.mute.Until = f.now },
		},
		"another kind":        {before: toldFailing, failure: health.SlotsLost, started: hour, want: failing},
		"another destination": {before: toldFailing, failure: health.RunFailed, change: func(f *facts) { f.to = []adapters.Delivery{{Channel: "new"}} }, want: failing},
		"a good run":          {before: toldFailing, started: hour, want: recovered},
		"an older good run":   {before: toldFailing, started: -hour, want: none},
		"only running again":  {before: toldFailing, started: hour, change: func(f *facts) { f.state.Last.Outcome = adapters.Running }, want: none},
	} {
		started := nine.Add(c.started)
		f := facts{
			state: adapters.State{Last: &adapters.Run{Started: started, Outcome: adapters.OK}}, now: nine.Add(c.started.Abs()),
			failure: health.Failure{Kind: c.failure, Since: started, InARow: 1}, problems: []health.Problem{{ID: string(c.failure)}},
		}
		if c.change != nil {
			c.change(&f)
		}
		got := decide(c.before, f)
		if got.kind != c.want {
			t.Errorf("%s: got kind %d, want %d", name, got.kind, c.want)
		}
		if got.kind != none && decide(got.told, f).kind != none {
			t.Errorf("%s: it is told twice", name)
		}
	}
}

func TestOnlyANewProblemIsNamed(t *testing.T) {
	f := facts{state: ranAt(0, adapters.Degraded), failure: health.Failure{Kind: health.RunFailed, Since: nine}, now: nine, problems: []health.Problem{{ID: "old"}, {ID: "new"}}}
	got := decide(told{Failing: true, At: nine, Problems: []string{"gone", "old"}}, f)
	if !reflect.DeepEqual(got.problems, f.problems[1:]) || !slices.Equal(got.told.Problems, []string{"gone", "old", "new"}) {
		t.Errorf("got %+v", got)
	}
}

func TestAProblemThatHasGoneIsNewsAgainAfterADay(t *testing.T) {
	for goneAt, want := range map[time.Duration]kind{23: none, 24: failing} {
		factsAt := func(hour time.Duration, problems ...health.Problem) facts {
			now := nine.Add(hour * time.Hour)
			return facts{state: ranAt(hour, adapters.Degraded), failure: health.Failure{Kind: health.RunFailed, Since: now}, now: now, problems: problems, hasChannel: true}
		}
		stays, returns := health.Problem{ID: "stays"}, health.Problem{ID: "returns"}
		before := decide(told{}, factsAt(0, stays, returns)).told
		before = decide(before, factsAt(goneAt, stays)).told
		if got := decide(before, factsAt(25, stays, returns)); got.kind != want {
			t.Errorf("gone after %d hours: got %+v", goneAt, got)
		}
	}
}

func TestALullIsTheTimeFromAGoodRunToTheNextFailure(t *testing.T) {
	later := nine.Add(2 * time.Hour)
	f := facts{state: ranAt(2, adapters.Failed), failure: health.Failure{Kind: health.RunFailed, Since: later}, now: later, problems: []health.Problem{{ID: "failed"}}}
	for name, c := range map[string]struct {
		good time.Time
		want time.Duration
	}{
		"a longer one":  {nine, 2 * time.Hour},
		"a shorter one": {later.Add(-time.Minute), time.Hour},
		"no good run":   {time.Time{}, time.Hour},
	} {
		before := told{Failing: true, Flapping: true, At: nine, Good: c.good, LongestLull: time.Hour}
		if got := decide(before, f).told.LongestLull; got != c.want {
			t.Errorf("%s: the longest is %s", name, got)
		}
	}
}

func TestTheEndOfAHungRunIsTold(t *testing.T) {
	factsOf := func(outcome adapters.Outcome, failure health.Kind, after time.Duration) facts {
		return facts{
			state: adapters.State{Last: &adapters.Run{Started: nine, Outcome: outcome}}, now: nine.Add(after),
			failure: health.Failure{Kind: failure, Since: nine}, problems: []health.Problem{{ID: string(failure)}},
		}
	}
	hung := decide(told{}, factsOf(adapters.Running, health.RunHangs, time.Hour)).told
	if got := decide(hung, factsOf(adapters.OK, "", 2*time.Hour)); got.kind != recovered {
		t.Errorf("after a success: %+v", got)
	}
	if got := decide(hung, factsOf(adapters.Failed, health.RunFailed, 2*time.Hour)); got.kind != failing || got.told.Open.Summary == hung.Open.Summary {
		t.Errorf("after a failure: %+v", got)
	}
}
