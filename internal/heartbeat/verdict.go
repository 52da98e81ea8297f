package heartbeat

import (
	"fmt"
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
	if len(details) > 0 {
		v.problems = append(v.problems, problem{kind, subject, details})
	}
}

// id lets an alert tell a new problem from one that it has reported. It counts the details, so that one more is news.
func (p problem) id(claim string) string {
	return fmt.Sprintf("%s/%s/%s/%d", claim, p.kind, p.subject, len(p.details))
}

// record adds a verdict to the snapshot.
func record(snapshot *health.Snapshot, claim string, v verdict) {
	reasons := v.leftToJobs
	for _, p := range v.problems {
		reasons = append(reasons, p.details...)
		snapshot.ForAlert = append(snapshot.ForAlert, health.Problem{ID: p.id(claim), Reason: inOneLine(p.details), Remedy: v.remedy})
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
