package health

import (
	"testing"
	"time"

	"keeptime/adapters"
)

func TestUnusualDuration(t *testing.T) {
	const s, m = time.Second, time.Minute
	now := time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)
	usual := []time.Duration{19 * m, 20 * m, 21 * m}
	for name, c := range map[string]struct {
		outcome adapters.Outcome
		took    time.Duration
		earlier []time.Duration
		want    bool
	}{
		"far too short":     {adapters.OK, 2 * s, usual, true},
		"far too long":      {adapters.OK, 180 * m, usual, true},
		"somewhat long":     {adapters.OK, 60 * m, usual, false},
		"somewhat short":    {adapters.OK, 6 * m, usual, false},
		"short once more":   {adapters.OK, 2 * s, append([]time.Duration{2 * s}, usual...), true},
		"a failure":         {adapters.Failed, 2 * s, usual, false},
		"just started":      {adapters.Running, 2 * s, usual, false},
		"still going":       {adapters.Running, 180 * m, usual, true},
		"too few to tell":   {adapters.OK, 2 * s, usual[:2], false},
		"always uneven":     {adapters.OK, 2 * s, append([]time.Duration{s, 3 * s}, usual...), false},
		"too quick to tell": {adapters.OK, s / 2, []time.Duration{0, 0, 0}, false},
	} {
		runs := []adapters.Run{{Outcome: adapters.Skipped}, {Outcome: c.outcome, Started: now.Add(-c.took), DurationMS: c.took.Milliseconds()}}
		for _, took := range c.earlier {
			runs = append(runs, adapters.Run{Outcome: adapters.OK, DurationMS: took.Milliseconds()})
		}
		if got := UnusualDuration(runs, now); (got != nil) != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestARunIsTimedToItsEndAndComparedWithGoodRunsOnly(t *testing.T) {
	now := time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)
	good, failed := adapters.Run{Outcome: adapters.OK, Started: now.AddDate(0, 0, -1), DurationMS: 60_000}, adapters.Run{Outcome: adapters.Failed}
	for name, c := range map[string]struct {
		runs []adapters.Run
		want bool
	}{
		"a usual run of yesterday": {[]adapters.Run{good, good, good, good}, false},
		"after quick failures":     {[]adapters.Run{good, failed, failed, failed}, false},
		"going since yesterday":    {[]adapters.Run{{Outcome: adapters.Running, Started: good.Started}, good, good, good}, true},
	} {
		if got := UnusualDuration(c.runs, now); (got != nil) != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
