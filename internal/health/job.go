package health

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/secret"
	"keeptime/internal/base/text"
	"keeptime/internal/schedule"
)

// This file is the one definition of a failing job. Alerts, `status` and the heartbeat all go by it.

// Kind is a way in which a job fails.
type Kind string

// The kinds of failure.
const (
	RunFailed Kind = "failed" // its last run went wrong
	SlotsLost Kind = "lost"   // it did not run when it should have
	RunHangs  Kind = "hangs"  // its run keeps later slots from running, or can no longer succeed
)

// Failure is what is wrong with a job. The zero value means that nothing is.
type Failure struct {
	Kind Kind
	// Since is when it began: the start of the run, or the first slot that was lost.
	Since time.Time
	// InARow counts the failed runs and lost slots since the last good run.
	InARow int

	isTooLong bool // a run that hangs is past expect.max_duration
}

// FailureOf returns the failure that no good run has mended.
func FailureOf(job adapters.Job, state adapters.State, now time.Time) Failure {
	last, inARow := state.Last, state.Failures+state.Lost.Count
	switch {
	case isPastMaxDuration(job, last, now):
		return Failure{Kind: RunHangs, Since: last.Started, InARow: inARow, isTooLong: true}
	case hangs(job, state, now):
		return Failure{Kind: RunHangs, Since: last.Started, InARow: inARow}
	case last != nil && last.Outcome.Bad():
		return Failure{Kind: RunFailed, Since: last.Started, InARow: inARow}
	case state.Lost.Count > 0:
		return Failure{Kind: SlotsLost, Since: state.Lost.First, InARow: inARow}
	}
	return Failure{}
}

// isPastMaxDuration reports whether a run is still going when even its last attempt should have ended.
func isPastMaxDuration(job adapters.Job, run *adapters.Run, now time.Time) bool {
	if job.Expect.MaxDuration == 0 || run == nil || run.Outcome != adapters.Running || run.Started.IsZero() || run.WaitsForLock != "" {
		return false
	}
	job.Unlimited, job.Timeout, job.KillAfter = false, job.Expect.MaxDuration, 0
	return now.Sub(run.Started) > job.LongestRun()
}

// slotsToHang is how many of its own slots a run has to overlap to count as hung. A declared limit says that a long
// run is expected, and ends it. Nothing ends a run with no limit, so that is reported at once.
func slotsToHang(job adapters.Job) int {
	if job.Unlimited {
		return 1
	}
	return 3
}

// hangs counts the slots from the schedule, because not every host records those that it skips. If a recent good run
// also overran a slot, this one counts as hung only after twice that run's time.
func hangs(job adapters.Job, state adapters.State, now time.Time) bool {
	last := state.Last
	if last == nil || last.Outcome != adapters.Running || last.Started.IsZero() {
		return false
	}
	if len(job.After) > 0 { // it has no slots, but holds up its next run once that is due
		return !state.Due.IsZero() && now.Sub(last.Started) >= max(time.Hour, 2*state.LongestSuccess)
	}
	slots, err := schedule.Parse(job.Cron, job.Zone)
	if err != nil {
		return false
	}
	slots = slots.Delayed(job.Offset)
	// A short run can meet a slot if it began just before it, by hand or through jitter. So it must also have lasted
	// for nearly the gap between two slots, or nearly an hour if that is less.
	next := slots.Next(last.Started)
	gap := next.Sub(cmp.Or(slots.Latest(next.Add(-time.Hour), last.Started), next.Add(-time.Hour)))
	overruns := func(took time.Duration) bool {
		return took >= gap*9/10 && slots.Count(last.Started, last.Started.Add(took), slotsToHang(job)) == slotsToHang(job)
	}
	age := now.Sub(last.Started)
	return overruns(age) && (!overruns(state.LongestSuccess) || age >= 2*state.LongestSuccess)
}

// restBetweenRounds divides a schedule into rounds: runs of slots that follow each other sooner than this.
const restBetweenRounds = 3 * time.Hour

// MissMatters reports whether it is a failure to miss the slots after one time and up to another. A job that is due
// often makes up for a slot with its next one, as after a laptop has slept, unless it has missed a whole round.
func MissMatters(slots schedule.Schedule, after, until time.Time) bool {
	const seldom, mostInARound = 8, 2 * 24 * 60 // slots
	slot := slots.Next(after)
	if slots.Count(slot.Add(-text.Day/2), slot.Add(text.Day/2), seldom+1) <= seldom {
		return true
	}
	began := slots.Latest(slot.Add(-restBetweenRounds), slot.Add(-time.Second)).IsZero()
	for i := 0; i < mostInARound && !slot.After(until); i++ {
		next := slots.Next(slot)
		rests := next.IsZero() || next.Sub(slot) >= restBetweenRounds
		if began && rests || next.IsZero() {
			return began
		}
		slot, began = next, began || rests
	}
	return false
}

// Describe completes a sentence that starts with the job's name. It gives times in the zone.
func (f Failure) Describe(job adapters.Job, state adapters.State, zone *time.Location) string {
	since := schedule.Show(f.Since, zone) + " " + zone.String()
	switch {
	case f.isTooLong:
		return fmt.Sprintf("has been running since %s, and `expect.max_duration` is %s; `reconcile stop %s` ends it",
			since, text.Duration(job.Expect.MaxDuration), job.Name())
	case f.Kind == RunHangs && state.Last.WaitsForLock != "":
		return fmt.Sprintf("has been waiting for the lock %s since %s, which another job holds", state.Last.WaitsForLock, since)
	case f.Kind == RunHangs && len(job.After) > 0:
		return fmt.Sprintf("has been running since %s, and its next run is due; `reconcile stop %s` ends it", since, job.Name())
	case f.Kind == RunHangs && job.Unlimited:
		return fmt.Sprintf("has been running since %s, and was still running at its next slot; stop it, or give it a `timeout`", since)
	case f.Kind == RunHangs:
		return fmt.Sprintf("has been running since %s, and has blocked %d or more of its slots; stop it, or give it a shorter `timeout`", since, slotsToHang(job))
	case f.Kind == SlotsLost:
		return fmt.Sprintf("missed %s from %s on, while the machine or its scheduler was off; `reconcile run %s` runs it now, and `catch_up` says how late it may start by itself",
			text.Count(state.Lost.Count, "slot"), since, job.Name())
	}
	return DescribeRun(job, *state.Last)
}

// DescribeRun completes a sentence that starts with the job's name. Of a command that failed without a word, it shows
// the command, and how to accept its exit code.
func DescribeRun(job adapters.Job, run adapters.Run) string {
	if run.ErrorFrom != adapters.FromSilence || len(job.Command) == 0 {
		return run.String()
	}
	words := job.Command
	if len(words) == 3 && words[1] == "-c" { // a line for a shell
		words = words[2:]
	}
	command := text.Shorten(text.OneLine(secret.HideLikely(strings.Join(words, " "))), 200)
	run.Error = "`" + command + "` printed nothing; "
	if run.ExitCode == 127 {
		run.Error += "that code usually means that a program was not found"
	} else {
		codes := schedule.List(slices.Sorted(slices.Values(append([]int{run.ExitCode}, job.OKExit...))))
		run.Error += "if that code is normal for it, give the job `ok_exit: [" + codes + "]`"
	}
	return run.String()
}

// LastLine returns the last line of some output, in the form in which a run's Error quotes it.
func LastLine(output string) string {
	const longest = 300 // characters
	output = strings.TrimSpace(text.Printable(output))
	return text.Shorten(text.OneLine(output[strings.LastIndexByte(output, '\n')+1:]), longest)
}

// DegradedWord starts the heartbeat's line when it has found a problem.
const DegradedWord = "HEARTBEAT_DEGRADED"

// WithVerdict returns a run of the heartbeat as degraded if its line says so, and any other run as it is. The exit code
// cannot carry this: it is 0, so that a host which disables failing jobs never disables the one that watches them.
func WithVerdict(run adapters.Run, output string) adapters.Run {
	line, _, _ := strings.Cut(strings.TrimSpace(output), "\n")
	if problems, found := strings.CutPrefix(line, DegradedWord+" "); found && run.Outcome == adapters.OK {
		run.Outcome, run.Error = adapters.Degraded, text.Shorten(problems, 1000)
	}
	return run
}
