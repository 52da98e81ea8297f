package obligation

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/obligation/sentence"
	"keeptime/internal/schedule"
)

// draft is a new obligation before its defaults are filled in. A sentence or a handoff makes one, and flags change it.
type draft struct {
	// A pull request and a ticket are short ways to write a query; see expandShorthands.
	pr             sentence.PullRequest
	prState        sentence.PRState
	untilState     bool // fire while the pull request is not in prState, instead of when it is
	ticket, status string

	ghQuery, jql, predicate, repo string
	after                         time.Time

	name, message, createdBy, dedupKey string

	cooldown  time.Duration // 0 is the default
	maxFires  int           // 0 is the default, and unlimited is no limit
	expires   time.Time
	expiresIf string // a predicate

	repeat        schedule.Repeat
	neverExpires  bool
	onceByDefault bool // maxFires is 1 only because nothing said to repeat
}

const unlimited = -1

// prQuery says how to ask GitHub about one state of a pull request, and what to tell the owner.
type prQuery struct {
	field            string // for gh's --json
	is, isNot        string // predicates
	reached, awaited string // messages
}

const failingChecks = "statusCheckRollup.conclusion in ('FAILURE', 'ERROR', 'TIMED_OUT', 'STARTUP_FAILURE')"

var prQueries = map[sentence.PRState]prQuery{
	sentence.Reviewed: {"reviewDecision", "reviewDecision == 'APPROVED' OR reviewDecision == 'CHANGES_REQUESTED'",
		"reviewDecision == 'REVIEW_REQUIRED' OR reviewDecision is null", "has been reviewed.", "still waiting for review. Nudge reviewer?"},
	sentence.Approved:      {"reviewDecision", "reviewDecision == 'APPROVED'", "reviewDecision != 'APPROVED'", "has been approved.", "is still not approved."},
	sentence.Merged:        {"state", "state == 'MERGED'", "state == 'OPEN'", "has been merged.", "is still not merged."},
	sentence.Closed:        {"state", "state == 'CLOSED' OR state == 'MERGED'", "state == 'OPEN'", "has been closed.", "is still open."},
	sentence.ChecksFailing: {"statusCheckRollup", failingChecks, "NOT " + failingChecks, "has failing checks.", "has no failing checks."},
}

// expandShorthands turns a pull request and a ticket into queries, with a name and a message if there are none.
func (d *draft) expandShorthands() {
	if d.ticket != "" {
		status := strings.TrimSpace(d.status)
		d.jql = fmt.Sprintf("key = %s AND status = %s", d.ticket, jqlText(status))
		d.name = cmp.Or(d.name, slug("watch "+d.ticket+" "+status))
		d.message = cmp.Or(d.message, d.ticket+" has been moved to "+status+"!")
	}
	if d.pr.Number == "" {
		return
	}
	query := prQueries[d.prState]
	d.ghQuery = "gh pr view " + d.pr.Number + " --json " + query.field
	d.repo = cmp.Or(d.repo, d.pr.Repo)
	if d.untilState {
		d.predicate = cmp.Or(d.predicate, query.isNot)
		d.name = cmp.Or(d.name, "check-pr-"+d.pr.Number+"-"+strings.Replace(string(d.prState), "reviewed", "review", 1))
		d.message = cmp.Or(d.message, "PR #"+d.pr.Number+" "+query.awaited)
	} else {
		d.predicate = cmp.Or(d.predicate, query.is)
		d.name = cmp.Or(d.name, "watch-pr-"+d.pr.Number+"-"+string(d.prState))
		d.message = cmp.Or(d.message, "PR #"+d.pr.Number+" "+query.reached)
	}
}

// jqlText quotes a text for JQL.
func jqlText(s string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(s) + "'"
}

// draftOfHandoff is the watch that goes with a handed-off task: it tells of a review or a merge on the task's branch.
func draftOfHandoff(taskKey, repo string, now time.Time) (draft, error) {
	if !regexp.MustCompile(`^\w[\w./+@-]*$`).MatchString(taskKey) {
		return draft{}, fmt.Errorf("%q is not a task key; it names a branch, such as PROJ-1234 or feature/login", taskKey)
	}
	return draft{
		name:      "handoff-watch-" + taskKey,
		createdBy: "handoff",
		repo:      repo,
		expires:   schedule.Add(now, 14*text.Day),
		dedupKey:  "handoff-" + taskKey,
		ghQuery:   "gh pr list --head " + taskKey + " --json reviewDecision,state",
		predicate: `state == "MERGED" OR reviewDecision == "APPROVED" OR reviewDecision == "CHANGES_REQUESTED"`,
		message:   "Open handoff for " + taskKey + " — external motion detected. Resume the session?",
	}, nil
}
