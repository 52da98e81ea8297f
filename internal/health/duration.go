package health

import (
	"slices"
	"time"

	"keeptime/adapters"
)

// Unusual is a run that took much more or much less time than the job's good runs before it.
type Unusual struct {
	Took, Usually time.Duration
}

// UnusualDuration judges the newest run, if that is good or still going, by the good ones before it. The runs are newest
// first. It goes by their middle half, so that an odd run or two do not make the next one look ordinary.
func UnusualDuration(runs []adapters.Run, now time.Time) *Unusual {
	const fewestRuns, factor, leastDifference = 3, 4, time.Second
	runs = slices.DeleteFunc(slices.Clone(runs), func(run adapters.Run) bool { return run.Outcome == adapters.Skipped || run.Outcome == adapters.Missed })
	if len(runs) == 0 || runs[0].Outcome.Bad() {
		return nil
	}
	var earlier []time.Duration
	for _, run := range runs[1:] {
		if run.Outcome == adapters.OK {
			earlier = append(earlier, time.Duration(run.DurationMS)*time.Millisecond)
		}
	}
	if len(earlier) < fewestRuns {
		return nil
	}
	slices.Sort(earlier)
	n, took, isOver := len(earlier), time.Duration(runs[0].DurationMS)*time.Millisecond, runs[0].Outcome == adapters.OK
	if !isOver {
		took = now.Sub(runs[0].Started)
	}
	low, median, high := earlier[n/4], earlier[n/2], earlier[n-1-n/4]
	if (took > high*factor || isOver && took < low/factor) && (took-median).Abs() >= leastDifference {
		return &Unusual{took, median}
	}
	return nil
}
