package runlog

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
)

const (
	latestRuns = 30
	mostPoints = 60
)

// Summary is a job's log in a few kilobytes, however often the job runs.
type Summary struct {
	// Runs counts the finished runs, of which the first was at Since. Failed counts those that went wrong.
	Runs   int       `json:"runs"`
	Failed int       `json:"failed"`
	Since  time.Time `json:"since,omitzero"`
	Latest []Entry   `json:"latest,omitempty"` // oldest first
	// Durations divide the finished runs into groups of one size, oldest first.
	Durations []Point `json:"durations,omitempty"`
	// Timelines has a Mark for each cell of each Scale, by the scale's name.
	Timelines map[string]string `json:"timelines"`
}

// Point stands for one or more runs in a row.
type Point struct {
	MeanMS    int64 `json:"mean_ms"`
	LongestMS int64 `json:"longest_ms"`
	Failed    int   `json:"failed,omitempty"`
}

// Scale divides the time up to some moment into cells.
type Scale struct {
	Name  string
	Cell  time.Duration
	Cells int
}

// Scales are those of the timelines.
var Scales = [...]Scale{{"24h", 5 * time.Minute, 288}, {"7d", time.Hour, 168}}

// Start is when the first cell begins, if the last one holds now. The cells of all machines have the same edges.
func (s Scale) Start(now time.Time) time.Time {
	return now.Truncate(s.Cell).Add(-time.Duration(s.Cells-1) * s.Cell)
}

// Mark is what happened in one cell of a timeline.
type Mark = byte

// The marks.
const (
	Idle    Mark = '.'
	Ran     Mark = 'o'
	Running Mark = 'r'
	NotRun  Mark = '-' // a slot was skipped or missed
	Failed  Mark = 'x'
)

// MarkOf returns the mark of a run.
func MarkOf(outcome adapters.Outcome) Mark {
	switch {
	case outcome.Bad():
		return Failed
	case outcome == adapters.Running:
		return Running
	case !ran(outcome):
		return NotRun
	}
	return Ran
}

// Summarize sums up entries, which are oldest first.
func Summarize(entries []Entry, now time.Time) Summary {
	s := Summary{Latest: slices.Clone(entries[max(0, len(entries)-latestRuns):]), Timelines: map[string]string{}}
	for _, scale := range Scales {
		s.Timelines[scale.Name] = timeline(entries, scale, now)
	}
	finished := make([]*Entry, 0, len(entries))
	for i, e := range entries {
		if ran(e.Outcome) && e.Outcome != adapters.Running {
			finished = append(finished, &entries[i])
		}
	}
	if len(finished) == 0 {
		return s
	}
	s.Runs, s.Since = len(finished), finished[0].Started
	for group := range slices.Chunk(finished, (len(finished)+mostPoints-1)/mostPoints) {
		var point Point
		var total int64
		for _, e := range group {
			total, point.LongestMS = total+e.DurationMS, max(point.LongestMS, e.DurationMS)
			if e.Outcome.Bad() {
				point.Failed++
			}
		}
		point.MeanMS = total / int64(len(group))
		s.Durations, s.Failed = append(s.Durations, point), s.Failed+point.Failed
	}
	return s
}

// cells returns the first and the last cell that a run touches, of count cells from start. If none, last is below first.
func (e Entry) cells(start time.Time, cell time.Duration, count int, now time.Time) (first, last int) {
	end := e.ended()
	if e.Outcome == adapters.Running {
		end = now
	}
	if end.Before(start) {
		return 0, -1
	}
	first = int(max(0, e.Started.Sub(start)) / cell)
	return first, min(count-1, max(first, int((end.Sub(start)-1)/cell)))
}

func timeline(entries []Entry, scale Scale, now time.Time) string {
	const byWeight = string(Idle) + string(NotRun) + string(Ran) + string(Running) + string(Failed) // a cell shows its weightiest
	marks, start := bytes.Repeat([]byte{Idle}, scale.Cells), scale.Start(now)
	for _, e := range entries {
		first, last := e.cells(start, scale.Cell, scale.Cells, now)
		for i := first; i <= last; i++ {
			if mark := MarkOf(e.Outcome); strings.IndexByte(byWeight, mark) > strings.IndexByte(byWeight, marks[i]) {
				marks[i] = mark
			}
		}
	}
	return string(marks)
}

// Load counts how many jobs ran at once, in each second of the last week.
type Load struct {
	now, start time.Time
	changes    []int32 // the jobs that start in each second, less those that ended in the one before
}

// NewLoad returns a Load with no runs.
func NewLoad(now time.Time) *Load {
	const span = week + text.Day // covers every Scale
	return &Load{now, now.Truncate(time.Second).Add(time.Second - span), make([]int32, span/time.Second+1)}
}

// Add counts the runs of one job. A run counts up to the second in which it ends, so that the steps of a chain do not
// seem to overlap, but at least in the second in which it starts.
func (l *Load) Add(entries []Entry) {
	for _, e := range entries {
		if first, last := e.cells(l.start, time.Second, len(l.changes)-1, l.now); first <= last && ran(e.Outcome) {
			l.changes[first]++
			l.changes[max(last, first+1)]--
		}
	}
}

// Peaks returns the most jobs at once in each cell of each Scale, by the scale's name.
func (l *Load) Peaks() map[string][]int {
	all := map[string][]int{}
	for _, scale := range Scales {
		peaks, skipped, running := make([]int, scale.Cells), int(scale.Start(l.now).Sub(l.start)/time.Second), 0
		for second, change := range l.changes[:len(l.changes)-1] {
			if running += int(change); second >= skipped {
				cell := (second - skipped) / int(scale.Cell/time.Second)
				peaks[cell] = max(peaks[cell], running)
			}
		}
		all[scale.Name] = peaks
	}
	return all
}
