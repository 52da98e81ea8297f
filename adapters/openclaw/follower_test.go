package openclaw

import (
	"context"
	"slices"
	"testing"
	"time"

	"keeptime/adapters"
)

// recorded is the history that exec has kept, of one run.
type recorded struct {
	adapters.Executor
	run adapters.Run
}

func (r recorded) Runs(context.Context, adapters.Installed, adapters.Want) (adapters.State, []adapters.Run, error) {
	return adapters.State{Last: &r.run}, []adapters.Run{r.run}, nil
}

func TestAWakeUpIsARunOnlyIfItFailed(t *testing.T) {
	at := func(second int64, outcome adapters.Outcome) adapters.Run {
		return adapters.Run{Started: time.Unix(second, 0), DurationMS: 5000, Outcome: outcome}
	}
	h := New(Options{Exec: recorded{run: at(101, adapters.Failed)}})
	entry := at(100, adapters.Failed)
	entry.DeliveryError = "no route"
	for _, c := range []struct {
		last adapters.Run
		want []adapters.Run
	}{
		{entry, []adapters.Run{entry}},
		{at(400, adapters.OK), []adapters.Run{entry}},
		{at(400, adapters.Running), []adapters.Run{entry}},
		{at(400, adapters.NotStarted), []adapters.Run{at(400, adapters.NotStarted), entry}},
	} {
		state, runs, err := h.withoutWakeUps(t.Context(), adapters.Installed{}, adapters.Want{Runs: 9}, adapters.State{Last: &c.last}, []adapters.Run{c.last, entry})
		if err != nil || !slices.Equal(runs, c.want) || *state.Last != c.want[0] {
			t.Errorf("after %+v: %+v, %+v, %v", c.last, state.Last, runs, err)
		}
	}
}
