package obligation

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/schedule"
)

// Draft is an obligation in the terms of the flags of `add`, which a sentence also comes down to.
type Draft struct {
	PR, Repo, Until, When                            string
	Jira, Status                                     string
	GH, JQL, Predicate, After                        string
	Name, Message, Action, Skill, Gate, CreatedBy    string
	Args                                             []string
	Cooldown, MaxFires, Expires, ExpiresIf, DedupKey string
	ExpiresAfterFires                                string
}

// prState is something that a pull request can be.
type prState struct{ name, field, is, isNot, reached, awaited string }

var prStates = []prState{
	{"reviewed", "reviewDecision", "reviewDecision == 'APPROVED' OR reviewDecision == 'CHANGES_REQUESTED'",
		"reviewDecision == 'REVIEW_REQUIRED' OR reviewDecision is null", "has been reviewed.", "still waiting for review. Nudge reviewer?"},
	{"approved", "reviewDecision", "reviewDecision == 'APPROVED'", "reviewDecision != 'APPROVED'", "has been approved.", "is still not approved."},
	{"merged", "state", "state == 'MERGED'", "state == 'OPEN'", "has been merged.", "is still not merged."},
	{"closed", "state", "state == 'CLOSED' OR state == 'MERGED'", "state == 'OPEN'", "has been closed.", "is still open."},
	{"checks-failing", "statusCheckRollup", failingChecks, "NOT " + failingChecks, "has failing checks.", "has no failing checks."},
}

const failingChecks = "statusCheckRollup.conclusion in ('FAILURE', 'ERROR', 'TIMED_OUT', 'STARTUP_FAILURE')"

func findPRState(name string) (prState, error) {
	var names []string
	for _, state := range prStates {
		names = append(names, state.name)
	}
	name, err := text.Choose(slug(name), names...)
	if err != nil {
		return prState{}, err
	}
	return prStates[slices.Index(names, name)], nil
}

// pullRequest reads 482, #482, owner/name#482 or a URL.
func pullRequest(s string) (number, repo string) {
	if match := regexp.MustCompile(`^(?:([\w.-]+/[\w.-]+)#|#?)(\d+)$`).FindStringSubmatch(s); match != nil {
		return match[2], match[1]
	}
	if match := regexp.MustCompile(`^https?://\S+/pull/(\d+)(?:[/?#].*)?$`).FindStringSubmatch(s); match != nil {
		return match[1], gh.RepoOf(s)
	}
	return "", ""
}

// jiraKey reads PROJ-1234 or its URL.
func jiraKey(s string) string {
	if match := regexp.MustCompile(`^(?:https?://\S+/browse/)?([A-Za-z][A-Za-z0-9_]+-\d+)$`).FindStringSubmatch(s); match != nil {
		return strings.ToUpper(match[1])
	}
	return ""
}

func jqlText(s string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(s) + "'"
}

// expand turns --pr and --jira into the queries they stand for.
func (d *Draft) expand() error {
	switch {
	case d.PR != "" && d.GH != "", d.Jira != "" && d.JQL != "":
		return errors.New("give --pr or --gh, and --jira or --jql, not both")
	case d.PR == "" && d.Until+d.When != "", d.Until != "" && d.When != "":
		return errors.New("--pr goes with one of --until and --when")
	case (d.Jira == "") != (d.Status == ""):
		return errors.New("--jira and --status go together")
	case d.Predicate != "" && d.PR+d.GH != "" && d.Jira+d.JQL != "":
		return errors.New("--predicate cannot serve two queries; give a compound entry on stdin")
	case d.Predicate != "" && d.PR+d.GH+d.Jira+d.JQL == "":
		return errors.New("--predicate needs a query")
	}
	if d.Jira != "" {
		key, status := jiraKey(d.Jira), strings.TrimSpace(d.Status)
		if key == "" {
			return fmt.Errorf("--jira: %q is not a key, such as PROJ-1234", d.Jira)
		}
		d.JQL = fmt.Sprintf("key = %s AND status = %s", key, jqlText(status))
		d.Name, d.Message = cmp.Or(d.Name, slug("watch "+key+" "+status)), cmp.Or(d.Message, key+" has been moved to "+status+"!")
	}
	if d.PR == "" {
		return nil
	}
	number, repo := pullRequest(d.PR)
	if number == "" {
		return fmt.Errorf("--pr: %q is neither a number nor a pull request's URL", d.PR)
	}
	state, err := findPRState(cmp.Or(d.When, d.Until, "reviewed"))
	if err != nil {
		return fmt.Errorf("--until or --when: %w", err)
	}
	name, holds, news := "watch-pr-"+number+"-"+state.name, state.is, state.reached
	if d.When == "" {
		name, holds, news = "check-pr-"+number+"-"+strings.Replace(state.name, "reviewed", "review", 1), state.isNot, state.awaited
	}
	d.GH, d.Repo, d.Predicate = "gh pr view "+number+" --json "+state.field, cmp.Or(d.Repo, repo), cmp.Or(d.Predicate, holds)
	d.Name, d.Message = cmp.Or(d.Name, name), cmp.Or(d.Message, "PR #"+number+" "+news)
	return nil
}

func given(key, value string) yamlfile.Field {
	if value == "" {
		return yamlfile.Key(key, nil)
	}
	return yamlfile.Key(key, yamlfile.String(value))
}

// entry writes the draft as an entry, to be read and judged like any other.
func (d Draft) entry(now time.Time) (yamlfile.Node, error) {
	if err := d.expand(); err != nil {
		return nil, err
	}
	for flag, value := range map[string]*string{"--after": &d.After, "--expires": &d.Expires} {
		if *value != "" {
			at, err := schedule.ParseWhen(*value, now)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", flag, err)
			}
			*value = stamp(at)
		}
	}
	condition, conditionErr := d.condition()
	expiry, expiryErr := d.expiry()
	if err := errors.Join(conditionErr, expiryErr); err != nil {
		return nil, err
	}
	if d.Skill != "" {
		d.Action, d.Gate = cmp.Or(d.Action, string(invokeSkill)), cmp.Or(d.Gate, string(gateApprove))
	}
	maxFires := given("max_fires", d.MaxFires)
	if slices.Contains([]string{"null", "none", "unlimited"}, strings.ToLower(d.MaxFires)) {
		maxFires.Value = yamlfile.Optional("")
	}
	return yamlfile.Object(
		given("name", d.Name), given("created_by", d.CreatedBy), yamlfile.Key("condition", condition),
		yamlfile.Key("action", action{actionType(d.Action), d.Message, d.Skill, d.Args}.node()),
		given("gate", d.Gate), yamlfile.Key("expiry", expiry), given("cooldown", d.Cooldown), maxFires, given("dedup_key", d.DedupKey),
	), nil
}

func (d Draft) condition() (yamlfile.Node, error) {
	github := []yamlfile.Field{given("type", string(ghQuery)), given("query", d.GH), given("predicate", d.Predicate)}
	jira := []yamlfile.Field{given("type", string(jqlQuery)), given("query", d.JQL), given("predicate", d.Predicate)}
	fields := []yamlfile.Field{given("type", string(onTime))}
	switch {
	case d.GH != "" && d.JQL != "":
		fields = []yamlfile.Field{given("type", string(compound)), yamlfile.Key("conditions", yamlfile.Items(yamlfile.Object(github...), yamlfile.Object(jira[:2]...)))}
	case d.GH != "":
		fields = github
	case d.JQL != "":
		fields = jira
	case d.After == "":
		return nil, errors.New("there is nothing to watch; give a sentence, an entry on stdin, or one of --pr, --jira, --gh, --jql and --after")
	}
	return yamlfile.Object(append(fields, given("after", d.After), given("repo", d.Repo))...), nil
}

func (d Draft) expiry() (node yamlfile.Node, err error) {
	for kind, value := range map[expiryType]string{byDate: d.Expires, byCondition: d.ExpiresIf, byCount: d.ExpiresAfterFires} {
		if value != "" && node != nil {
			return nil, errors.New("give only one of --expires, --expires-if and --expires-after-fires")
		} else if value != "" {
			node = yamlfile.Object(given("type", string(kind)), given("value", value))
		}
	}
	return node, nil
}

// Handoff is the watch that pairs with a handed-off task: it tells of any motion on the task's branch.
func Handoff(taskKey, repo string) (Draft, error) {
	if !regexp.MustCompile(`^\w[\w./+@-]*$`).MatchString(taskKey) {
		return Draft{}, fmt.Errorf("%q is not a task key; it names a branch, such as PROJ-1234 or feature/login", taskKey)
	}
	return Draft{
		Name: "handoff-watch-" + taskKey, CreatedBy: "handoff", Repo: repo, Expires: "+14d", DedupKey: "handoff-" + taskKey,
		GH:        "gh pr list --head " + taskKey + " --json reviewDecision,state",
		Predicate: `state == "MERGED" OR reviewDecision == "APPROVED" OR reviewDecision == "CHANGES_REQUESTED"`,
		Message:   "Open handoff for " + taskKey + " — external motion detected. Resume the session?",
	}, nil
}
