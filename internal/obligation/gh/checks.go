package gh

import (
	"slices"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/obligation/predicate"
)

// Every check counts, even if another has its name: a workflow that runs on both `push` and `pull_request` gives two
// checks of one name, and either can fail. But GitHub also lists a failed attempt beside its re-run. Only such an
// attempt is left out, and it is known by being in the same workflow run, whose number is in the check's link.

// Predicates on a pull request's checks.
const (
	ChecksFailing  = "statusCheckRollup.conclusion in (" + failedConclusions + ")"
	ChecksFinished = "statusCheckRollup.conclusion not in (" + openConclusions + ")"
	ChecksPassing  = "statusCheckRollup.conclusion not in (" + failedConclusions + ", 'CANCELLED', 'ACTION_REQUIRED', 'STALE', " + openConclusions + ")"

	failedConclusions = "'FAILURE', 'ERROR', 'TIMED_OUT', 'STARTUP_FAILURE'"
	// A check that is still running has no conclusion, and neither has a pull request with no checks.
	openConclusions = "'', 'PENDING', 'EXPECTED'"
)

var workflowRun = text.Pattern(`/actions/runs/([0-9]+)`)

// correctChecks leaves out the attempts that have been replaced, and gives the others the same fields.
func correctChecks(pull predicate.Row) {
	if _, isList := pull["statusCheckRollup"].([]any); !isList {
		return
	}
	all := predicate.FromJSON(pull["statusCheckRollup"]).Rows
	attempts := map[checkID][]predicate.Row{}
	for _, check := range all {
		if id := identify(check); id != (checkID{}) {
			attempts[id] = append(attempts[id], check)
		}
	}
	current := []any{}
	for _, check := range all {
		if !slices.ContainsFunc(attempts[identify(check)], func(other predicate.Row) bool { return follows(other, check) }) {
			alignCheck(check)
			current = append(current, map[string]any(check))
		}
	}
	pull["statusCheckRollup"] = current
}

// checkID is what the attempts at one check have in common: a job of one workflow run, or the context of a commit status.
type checkID struct{ run, job, context string }

// identify returns the zero value for a check whose other attempts cannot be recognised.
func identify(check predicate.Row) checkID {
	if run := workflowRun().FindStringSubmatch(check.Text("detailsUrl")); run != nil {
		return checkID{run: run[1], job: check.Text("name")}
	}
	return checkID{context: check.Text("context")}
}

// follows reports whether a check began after another was over. Two jobs of one name that ran side by side both count.
func follows(check, old predicate.Row) bool {
	ended, _ := time.Parse(time.RFC3339, old.Text("completedAt"))
	return isOver(old) && startOf(check).After(startOf(old)) && !startOf(check).Before(ended)
}

// isOver is also true of a commit status, which has no field "status".
func isOver(check predicate.Row) bool {
	return check.Text("status") == "" || check.Text("status") == "COMPLETED"
}

// notYet is later than the start of any run.
var notYet = time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC)

// startOf orders the attempts at a check. One that still waits for its turn has no time, and is the newest.
func startOf(check predicate.Row) time.Time {
	for _, field := range []string{"startedAt", "createdAt"} {
		if at, err := time.Parse(time.RFC3339, check.Text(field)); err == nil && !at.IsZero() {
			return at
		}
	}
	if !isOver(check) {
		return notYet
	}
	return time.Time{}
}

// alignCheck gives a check both a conclusion and a state: a check run has only the first, a commit status the second.
func alignCheck(check predicate.Row) {
	if check["conclusion"] == nil {
		check["conclusion"] = check["state"]
	} else if check["state"] == nil {
		check["state"] = check["conclusion"]
	}
}
