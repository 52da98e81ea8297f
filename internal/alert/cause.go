package alert

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/health"
	"keeptime/internal/workspace"
)

// cause is one thing that is wrong with a job. It is news once, even while the job is known to be failing for another.
type cause struct {
	id string
	// Problem is set for what a heartbeat has found.
	health.Problem
}

var number = text.Pattern(`\d+`)

// causesOf returns the kind of a job's failure, or each problem of a degraded heartbeat. A heartbeat whose problems are
// all left to the alerts of other jobs has none.
func causesOf(job adapters.Job, state adapters.State, failure health.Failure) []cause {
	if failure.Kind != health.RunFailed || state.Last.Outcome != adapters.Degraded {
		return []cause{{id: string(failure.Kind)}}
	}
	var causes []cause
	for _, problem := range heartbeatProblems(job, *state.Last) {
		causes = append(causes, cause{problemID(problem.Reason), problem})
	}
	return causes
}

// problemID is the same for a problem at every heartbeat. It ignores digits, because times and counts change while the
// problem stays. Digits in the first word do count, because that is often a job's name, such as backup2.
func problemID(reason string) string {
	name, rest, _ := strings.Cut(reason, " ")
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(name+number().ReplaceAllString(rest, ""))))
}

// heartbeatProblems takes them from the snapshot of the run or, if that could not be saved, from its line.
func heartbeatProblems(job adapters.Job, run adapters.Run) []health.Problem {
	snapshot, err := health.Load(workspace.Dir(job.Workspace))
	if err != nil || snapshot == nil || snapshot.Overall == health.OK || snapshot.CheckedAt.Before(run.Started.Truncate(time.Second)) {
		return []health.Problem{{Reason: run.Error, Remedy: "see `heartbeat`"}}
	}
	return snapshot.ForAlert
}

// newAmong returns the causes that no alert has named since the job began to fail, or since its last daily alert.
func (t told) newAmong(causes []cause) []cause {
	if len(t.causes) == 0 { // there was no room to note them
		return nil
	}
	return slices.DeleteFunc(slices.Clone(causes), func(c cause) bool { return slices.Contains(t.causes, c.id) })
}

func idsOf(causes []cause) (ids []string) {
	for _, c := range causes {
		ids = append(ids, c.id)
	}
	return ids
}
