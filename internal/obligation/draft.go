package obligation

import (
	"fmt"
	"regexp"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/english/sentence"
	"keeptime/internal/schedule"
)

// draft is a new obligation before its defaults are filled in. A sentence or a handoff makes one, and flags change it.
type draft struct {
	// watch is a short way to write queries, a name and a message. ownText is what the owner asked to be reminded of.
	watch   sentence.Watch
	ownText string

	ghQuery, jql, predicate, repo string
	after                         time.Time

	name, message, createdBy, dedupKey string

	cooldown  time.Duration // 0 is the default
	maxFires  int           // 0 is the default, and unlimited is no limit
	expires   time.Time
	expiresIf string // a predicate

	repeat       schedule.Repeat
	timeOpen     bool               // the words of --every name no time of day
	timeStated   *bool              // as in obligation
	usualTime    schedule.TimeOfDay // for a rule that names no hour and has no start; 0 is the default
	neverExpires bool
}

const unlimited = -1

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
		ghQuery:   "gh pr list --head " + taskKey + " --json reviewDecision,state,title,url",
		predicate: `state == "MERGED" OR reviewDecision == "APPROVED" OR reviewDecision == "CHANGES_REQUESTED"`,
		message:   "Open handoff for " + taskKey + " — external motion detected. Resume the session? " + aboutPlaceholder,
	}, nil
}
