package condition

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"keeptime/internal/english"
	"keeptime/internal/english/sentence"
	"keeptime/internal/language"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/obligation/jira"
	"keeptime/internal/obligation/predicate"
)

// A condition with `changes` holds when something differs from its baseline, which is what the owner was last told of.
// The baseline is kept in the entry, so that one write moves it and counts the fire.

// ComesTrue is the change of a predicate from false to true.
const ComesTrue sentence.State = "comes-true"

// The fields that changes are found in.
var (
	issueChangeFields = []string{"state", "title", "url", "body", "comments", "assignees", "labels", "updatedAt"}
	pullChangeFields  = []string{"reviews", "reviewDecision", "statusCheckRollup", "isDraft", "headRefOid"}
	jiraChangeFields  = []string{"comment", "assignee", "labels", "updated"}
)

// Baseline holds a short text for each aspect of a target. Before the first check it has only the aspect "since".
type Baseline map[string]string

// ParseBaseline reads what String writes.
func ParseBaseline(s string) (Baseline, error) {
	values, err := url.ParseQuery(s)
	b := Baseline{}
	for aspect := range values {
		b[aspect] = values.Get(aspect)
	}
	return b, err
}

func (b Baseline) String() string {
	values := url.Values{}
	for aspect, value := range b {
		values.Set(aspect, value)
	}
	return strings.ReplaceAll(values.Encode(), "%3A", ":")
}

// StartedAt notes when a new condition began to look for changes.
func (c Condition) StartedAt(now time.Time) Condition {
	return c.Map(func(c *Condition) {
		if c.Changes.IsChange() && len(c.Baseline) == 0 {
			c.Baseline = Baseline{"since": now.UTC().Format(time.RFC3339)}
		}
	})
}

// Change is one aspect of a target, with its present value.
type Change struct {
	Aspect, Value string
	Words         language.Text // what to say if the value is new; the zero value if that is no news
}

func change(aspect, value, english, russian string, args ...any) Change {
	return Change{aspect, value, language.NewPhrase(english, russian).With(args...)}
}

// NewsID tells apart the notices of different changes. After a crash, a change that was already queued gets the same
// id, and so is not told twice. One that has come since gets another, and so is not lost.
func (seen Observation) NewsID() (id string) {
	for _, news := range seen.News {
		id += "/" + fingerprint(news.Aspect+news.Value)
	}
	for _, part := range seen.Parts {
		id += part.NewsID()
	}
	return id
}

func fingerprint(s string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(s)))[:8] }

var sayIssueClosed = language.NewPhrase("the issue is closed", "задача закрыта")

// findChanges makes the observation of a query hold only if it has news, for a condition that looks for changes.
func (c Condition) findChanges(seen Observation) Observation {
	switch row := seen.row(); {
	case c.Changes == ComesTrue:
		seen.Baseline = Baseline{"holds": strconv.FormatBool(seen.Holds)}
		seen.Holds = seen.Holds && c.Baseline["holds"] != "true"
		if seen.Holds {
			seen.News = []Change{change("holds", "true", "has changed", "изменился")}
		}
	case c.Changes != "" && row != nil:
		closed := !isOpen(row) || c.Kind == Jira && jira.IsDone(row)
		seen.Baseline, seen.News = c.Baseline.compare(row, c.Changes, closed)
		seen.Holds = len(seen.News) > 0
		seen.matches = []predicate.Row{row}
		if c.Changes == sentence.Reopened && row.Text("state") != "MERGED" {
			seen.Ended = language.Text{}
		} else if closed && !seen.HasEnded() {
			seen.Ended = sayIssueClosed.With()
		}
	}
	return seen
}

// compare returns the baseline for a row, and each change from b. At the first check, only the times of comments and
// updates can tell what has happened since the watch was added.
func (b Baseline) compare(row predicate.Row, kind sentence.State, closed bool) (next Baseline, news []Change) {
	next = Baseline{}
	for _, now := range aspects(row, kind, closed) {
		next[now.Aspect] = now.Value
		if before, known := b[now.Aspect]; known && before != now.Value && !now.Words.IsZero() {
			news = append(news, now)
		}
	}
	since := timeOf(b["since"])
	if kind == sentence.Commented || kind == sentence.Changed {
		count, newest, author := comments(row)
		next["comments"], next["commented"] = strconv.Itoa(count), stamp(newest)
		before, err := strconv.Atoi(b["comments"])
		if err == nil && (count > before || newest.After(timeOf(b["commented"]))) || !since.IsZero() && newest.After(since) {
			news = append(news, newComment(next["comments"]+next["commented"], author))
		}
	}
	if kind != sentence.Changed {
		return next, news
	}
	updated := timeOf(cmp.Or(row.Text("updatedAt"), row.Text("updated")))
	next["updated"] = stamp(updated)
	switch before := cmp.Or(timeOf(b["updated"]), since); {
	case len(news) > 0 || before.IsZero() || !updated.After(before):
		return next, news
	case closed:
		return next, []Change{statusOf(row)}
	}
	return next, []Change{change("updated", "", "has been updated", "обновлён")}
}

func newComment(value, author string) Change {
	if author == "" {
		return change("comments", value, "has a new comment", "получил новый комментарий")
	}
	return change("comments", value, "has a new comment by %s", "получил новый комментарий от %s", author)
}

// aspects returns what a kind of change looks at, apart from comments.
func aspects(row predicate.Row, kind sentence.State, closed bool) []Change {
	commit := change("commit", fingerprint(row.Text("headRefOid")), "has new commits", "получил новые коммиты")
	switch kind {
	case sentence.StatusChanged:
		return []Change{statusOf(row)}
	case sentence.Reassigned:
		return []Change{assigneeOf(row)}
	case sentence.Pushed:
		return []Change{commit}
	case sentence.Reopened:
		if closed {
			return []Change{{Aspect: "closed", Value: "true"}}
		}
		return []Change{change("closed", "false", "has been reopened", "открыт заново")}
	case sentence.Changed:
		return []Change{
			statusOf(row), assigneeOf(row), commit, checksOf(row), reviewOf(row), draftOf(row),
			change("labels", fingerprint(row.Text("labels")), "has different labels", "сменил метки"),
			change("text", fingerprint(row.Text("title")+row.Text("summary")+row.Text("body")), "has been edited", "отредактирован"),
		}
	}
	return nil
}

func statusOf(row predicate.Row) Change {
	state := strings.ToLower(row.Text("state"))
	if russian, onGitHub := map[string]string{"open": "открыт", "closed": "закрыт", "merged": "влит"}[state]; onGitHub {
		return change("status", state, "is now "+state, russian)
	}
	status := cmp.Or(state, row.Text("status"))
	return change("status", status, "is now %s", "теперь в статусе %s", status)
}

func assigneeOf(row predicate.Row) Change {
	people := cmp.Or(row.Text("assignees"), row.Text("assignee"))
	if people == "" {
		return change("assignee", fingerprint(people), "is now assigned to nobody", "остался без исполнителя")
	}
	return change("assignee", fingerprint(people), "is now assigned to %s", "теперь назначен на %s", people)
}

// checksOf sums up the checks. Their starting to run is no news.
func checksOf(row predicate.Row) Change {
	are := func(source string) bool {
		p, err := predicate.Parse(source)
		return err == nil && holdsFor(p, row)
	}
	switch {
	case are(gh.ChecksFailing):
		return change("checks", string(sentence.ChecksFailing), "has failing checks", "не проходит проверки")
	case are(gh.ChecksPassing):
		return change("checks", string(sentence.ChecksPassing), "has passed its checks", "прошёл проверки")
	}
	return Change{Aspect: "checks"}
}

func reviewOf(row predicate.Row) Change {
	decision := row.Text("reviewDecision")
	switch decision {
	case "APPROVED":
		return change("review", decision, "has been approved", "одобрен")
	case "CHANGES_REQUESTED":
		return change("review", decision, "has changes requested", "получил запрос изменений")
	}
	return change("review", decision, "is waiting for review", "ждёт ревью")
}

func draftOf(row predicate.Row) Change {
	if row.Text("isDraft") == "true" {
		return change("draft", "true", "is a draft again", "снова черновик")
	}
	return change("draft", row.Text("isDraft"), "is ready for review", "готов к ревью")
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

func stamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.RFC3339)
}
