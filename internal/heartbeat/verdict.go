package heartbeat

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/health"
)

// kind is a way in which a claim fails.
type kind string

const (
	invalid     kind = "invalid"
	unreadable  kind = "unreadable"
	missing     kind = "missing"
	differs     kind = "differs"
	blocked     kind = "blocked"
	failing     kind = "failing"
	undelivered kind = "undelivered"
	warned      kind = "warned"
)

// problem is one thing that is wrong. Its kind and subject identify it from one heartbeat to the next, whatever its
// details say.
type problem struct {
	kind    kind
	subject string // a job's name or a field, or ""
	details []string
	jobs    []string // the keys of those that it concerns, if they are several
}

// verdict is the result of judging one claim, which holds unless there are problems.
type verdict struct {
	holds    string // what is true then
	remedy   string
	problems []problem
	// leftToJobs are further problems, which the alert of the job concerned reports, or is told not to report.
	leftToJobs []string
}

// add records a problem, unless there are no details.
func (v *verdict) add(kind kind, subject string, details ...string) {
	v.addProblem(problem{kind: kind, subject: subject, details: details})
}

// addOfJob is add for a problem that someone may have asked not to hear of.
func (v *verdict) addOfJob(kind kind, job job, details []string) {
	if job.isSilenced {
		v.leftToJobs = append(v.leftToJobs, details...)
	} else {
		v.add(kind, job.name, details...)
	}
}

func (v *verdict) addProblem(p problem) {
	if len(p.details) > 0 {
		v.problems = append(v.problems, p)
	}
}

// forAlert lets an alert tell what is new from what it has reported. Its parts are the jobs, and the numbers of any
// further details, so that another job or one more detail is news.
func (p problem) forAlert(claim, remedy string) health.Problem {
	parts := slices.Clone(p.jobs)
	for n := 2; n <= len(p.details); n++ {
		parts = append(parts, strconv.Itoa(n))
	}
	return health.Problem{ID: fmt.Sprintf("%s/%s/%s", claim, p.kind, p.subject), Parts: parts, Reason: inOneLine(p.details), Remedy: remedy}
}

// record adds a verdict to the snapshot.
func record(snapshot *health.Snapshot, claim string, v verdict) {
	reasons := v.leftToJobs
	for _, p := range v.problems {
		reasons = append(reasons, p.details...)
		snapshot.ForAlert = append(snapshot.ForAlert, p.forAlert(claim, v.remedy))
	}
	if len(reasons) == 0 {
		snapshot.Add(health.Check{Name: claim, Status: health.OK, Reason: v.holds})
	} else {
		snapshot.Add(health.Check{Name: claim, Status: health.Degraded, Reason: inOneLine(reasons), Remedy: v.remedy})
	}
}

func inOneLine(reasons []string) string {
	return text.Shorten(text.OneLine(strings.Join(reasons, "; ")), 1000)
}

// judge makes the snapshot of the facts.
func judge(f facts, now time.Time) *health.Snapshot {
	snapshot := &health.Snapshot{Version: safefile.Version, CheckedAt: now.UTC().Truncate(time.Second), Overall: health.OK}
	for _, claim := range claims {
		if v := claim.judge(f); v != nil {
			record(snapshot, claim.name, *v)
		}
	}
	return snapshot
}
