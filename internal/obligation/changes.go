package obligation

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"keeptime/internal/base/yamlfile"
	"keeptime/internal/english"
	"keeptime/internal/english/sentence"
	"keeptime/internal/obligation/predicate"
)

// A condition with `changes` holds when something differs from its baseline, which is what the owner was last told of.
// The baseline is kept in the entry, so that one write moves it and counts the fire.

// comesTrue is the change of a predicate from false to true.
const comesTrue sentence.State = "comes-true"

// The fields that changes are found in.
var (
	issueChangeFields = []string{"state", "title", "url", "body", "comments", "assignees", "labels", "updatedAt"}
	pullChangeFields  = []string{"reviews", "reviewDecision", "statusCheckRollup", "isDraft", "headRefOid"}
	jiraChangeFields  = []string{"comment", "assignee", "labels", "updated"}
)

// baseline holds a short text for each aspect of a target. Before the first check it has only the aspect "since".
type baseline map[string]string

func firstBaseline(now time.Time) baseline { return baseline{"since": now.UTC().Format(time.RFC3339)} }

func parseBaseline(s string) (baseline, error) {
	values, err := url.ParseQuery(s)
	b := baseline{}
	for aspect := range values {
		b[aspect] = values.Get(aspect)
	}
	return b, err
}

func (b baseline) String() string {
	values := url.Values{}
	for aspect, value := range b {
		values.Set(aspect, value)
	}
	return strings.ReplaceAll(values.Encode(), "%3A", ":")
}

// aspect is one thing about a target that can change.
type aspect struct {
	name, value string
	words       string // what to say if it has changed
}

func fingerprint(s string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(s)))[:8] }

// aspects returns what a kind of change looks at, apart from comments.
func aspects(row predicate.Row, kind sentence.State) []aspect {
	status := cmp.Or(strings.ToLower(row.Text("state")), row.Text("status"))
	state := aspect{"status", status, "is now " + status}
	people := cmp.Or(row.Text("assignees"), row.Text("assignee"))
	assignee := aspect{"assignee", fingerprint(people), "is now assigned to " + cmp.Or(people, "nobody")}
	commit := aspect{"commit", fingerprint(row.Text("headRefOid")), "has new commits"}
	switch kind {
	case sentence.StatusChanged:
		return []aspect{state}
	case sentence.Reassigned:
		return []aspect{assignee}
	case sentence.Pushed:
		return []aspect{commit}
	case sentence.Changed:
		review := cmp.Or(map[string]string{"APPROVED": "has been approved", "CHANGES_REQUESTED": "has changes requested"}[row.Text("reviewDecision")], "is waiting for review")
		draft := "is ready for review"
		if row.Text("isDraft") == "true" {
			draft = "is a draft again"
		}
		checks := checksAspect(row)
		return []aspect{
			state, assignee, commit, checks,
			{"review", row.Text("reviewDecision"), review},
			{"draft", row.Text("isDraft"), draft},
			{"labels", fingerprint(row.Text("labels")), "has different labels"},
			{"text", fingerprint(row.Text("title") + row.Text("summary") + row.Text("body")), "has been edited"},
		}
	}
	return nil
}

// checksAspect sums up the checks. Their starting to run is no news.
func checksAspect(row predicate.Row) aspect {
	for _, state := range []sentence.State{sentence.ChecksFailing, sentence.ChecksPassing} {
		p, err := predicate.Parse(gitHubStates[state].is)
		if err == nil && match(p, predicate.Result{Rows: []predicate.Row{row}, Count: 1}).holds {
			return aspect{"checks", string(state), gitHubStates[state].reached}
		}
	}
	return aspect{name: "checks"}
}

// comments returns how many comments others have written, and the time and author of the newest. A review that is
// made of comments counts as one.
func comments(row predicate.Row) (count int, newest time.Time, author string) {
	inJira, _ := row["comment"].(map[string]any)
	for _, list := range []any{row["comments"], row["reviews"], inJira["comments"]} {
		for _, item := range predicate.FromJSON(list).Rows {
			bareVerdict := item.Text("state") != "" && item.Text("state") != "COMMENTED" && item.Text("body") == ""
			if bareVerdict || item.Text("state") == "PENDING" || item.Text("viewerDidAuthor") == "true" {
				continue
			}
			count++
			if at := timeOf(cmp.Or(item.Text("createdAt"), item.Text("submittedAt"), item.Text("created"))); !at.Before(newest) {
				newest = at
				author = item.Text("author")
			}
		}
	}
	return count, newest, author
}

// timeOf reads a time from GitHub or Jira. It gives the zero time for a missing one.
func timeOf(s string) time.Time {
	at, _ := english.ParseTime(s, time.UTC)
	return at.UTC().Truncate(time.Second)
}

// compare returns the baseline for a row, and words for each change from b. At the first check, only the
// times of comments and updates can tell what has happened since the watch was added.
func (b baseline) compare(row predicate.Row, kind sentence.State, closed bool) (next baseline, news []string) {
	next = baseline{}
	for _, a := range aspects(row, kind) {
		next[a.name] = a.value
		if before, known := b[a.name]; known && before != a.value && a.words != "" {
			news = append(news, a.words)
		}
	}
	since := timeOf(b["since"])
	if kind == sentence.Reopened {
		next["closed"] = strconv.FormatBool(closed)
		if b["closed"] == "true" && !closed {
			news = append(news, "has been reopened")
		}
	}
	if kind == sentence.Commented || kind == sentence.Changed {
		count, newest, author := comments(row)
		next["comments"] = strconv.Itoa(count)
		next["commented"] = stamp(newest)
		before, err := strconv.Atoi(b["comments"])
		if err == nil && (count > before || newest.After(timeOf(b["commented"]))) || !since.IsZero() && newest.After(since) {
			news = append(news, strings.TrimSuffix("has a new comment by "+author, " by "))
		}
	}
	if kind == sentence.Changed {
		updated := timeOf(cmp.Or(row.Text("updatedAt"), row.Text("updated")))
		next["updated"] = stamp(updated)
		if before := cmp.Or(timeOf(b["updated"]), since); len(news) == 0 && !before.IsZero() && updated.After(before) {
			news = append(news, "has been updated")
			if closed {
				news = []string{aspects(row, sentence.StatusChanged)[0].words}
			}
		}
	}
	return next, news
}

// remember writes the baselines that an observation has found into the entry. Until the owner has been told, a part
// that holds keeps its old one, and so goes on holding.
func (o *obligation) remember(seen observation, told bool) {
	var walk func(c condition, seen observation, source func() yamlfile.Mapping)
	walk = func(c condition, seen observation, source func() yamlfile.Mapping) {
		if seen.baseline != nil && (told || len(seen.news) == 0) && !maps.Equal(seen.baseline, c.baseline) {
			source().Set("seen", yamlfile.String(seen.baseline.String()))
		}
		for i, part := range seen.parts {
			walk(c.parts[i], part, func() yamlfile.Mapping { return source().Own("conditions", yamlfile.Items()).List()[i].Mapping() })
		}
	}
	walk(o.condition, seen, func() yamlfile.Mapping { return o.source.Own("condition", yamlfile.Object()).Mapping() })
}

// startBaselines notes when a new condition began to look for changes.
func (c *condition) startBaselines(now time.Time) {
	if c.changes.IsChange() && len(c.baseline) == 0 {
		c.baseline = firstBaseline(now)
	}
	for i := range c.parts {
		c.parts[i].startBaselines(now)
	}
}

var changeKinds = slices.Concat(sentence.Changes, []sentence.State{comesTrue})

// newsID tells apart the notices of different changes. After a crash, a change that was already queued gets the same
// id, and so is not told twice, and one that has come since gets another, and so is not lost.
func (seen observation) newsID() string {
	id := ""
	if len(seen.news) > 0 {
		id = "/" + fingerprint(strings.Join(seen.news, "")+seen.baseline["comments"]+seen.baseline["commented"]+seen.baseline["commit"])
	}
	for _, part := range seen.parts {
		id += part.newsID()
	}
	return id
}
