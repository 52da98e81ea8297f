package obligation

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/english/sentence"
	"keeptime/internal/language"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/obligation/jira"
	"keeptime/internal/obligation/predicate"
)

// The placeholders of a message that are not fields.
const (
	aboutPlaceholder   = "{about}"   // the title, the repository and the link
	foundPlaceholder   = "{found}"   // what each part that holds says
	changesPlaceholder = "{changes}" // what has changed
)

// observeQuery evaluates a condition that has one query.
func (o *observer) observeQuery(ctx context.Context, c condition) observation {
	var seen observation
	if c.kind == ghQuery {
		seen = o.observeNumbered(ctx, c)
	} else {
		seen = o.observeJira(ctx, c)
	}
	if seen.err != nil {
		return seen
	}
	var row predicate.Row
	if len(seen.results) > 0 && len(seen.results[0].Rows) > 0 {
		row = seen.results[0].Rows[0]
	}
	if len(seen.rows) > 0 && seen.rows[0] != nil {
		row = seen.rows[0]
	}
	seen.about = o.about(row, c)
	switch {
	case c.changes == comesTrue:
		seen.baseline = baseline{"holds": strconv.FormatBool(seen.holds)}
		seen.holds = seen.holds && c.baseline["holds"] != "true"
		if seen.holds {
			seen.news = []string{"has changed"}
		}
	case c.changes != "" && row != nil:
		closed := row.Text("state") == "CLOSED" || row.Text("state") == "MERGED" || c.kind == jqlQuery && jira.IsDone(row)
		seen.baseline, seen.news = c.baseline.compare(row, c.changes, closed)
		seen.holds = len(seen.news) > 0
		seen.rows = []predicate.Row{row}
		if closed {
			seen.ended = cmp.Or(seen.ended, "the issue is closed")
		}
		if c.changes == sentence.Reopened && row.Text("state") != "MERGED" {
			seen.ended = ""
		}
	}
	return seen
}

// observeNumbered asks GitHub. It fills in who "@me" is, and adds the fields in which changes are found.
func (o *observer) observeNumbered(ctx context.Context, c condition) observation {
	if c.predicate.Mentions(sentence.Me) {
		user := gh.Query{"api", "user"}
		if parts := strings.Split(c.checkout.Repo, "/"); len(parts) == 3 {
			user = append(user, "--hostname", parts[0])
		}
		me, err := o.ask(ctx, fmt.Sprintf("gh %q", user), func() (predicate.Result, error) { return user.Run(ctx, c.checkout, o.env) })
		if err != nil || len(me.Rows) != 1 {
			return observation{err: fmt.Errorf("cannot tell who %s is: %w", sentence.Me, cmp.Or(err, errMissing))}
		}
		c.predicate, err = predicate.Parse(strings.ReplaceAll(c.predicate.Source, "'"+sentence.Me+"'", quoted(me.Rows[0].Text("login"))))
		if err != nil {
			return observation{err: err}
		}
	}
	if !c.changes.IsChange() {
		return o.observeGitHub(ctx, c)
	}
	addFields := func(fields []string) {
		for _, field := range fields {
			c.command, _ = c.command.WithField(field)
		}
	}
	addFields(issueChangeFields)
	if c.command[0] == "issue" {
		seen := o.observeGitHub(ctx, c)
		if seen.err != nil || len(seen.rows) == 0 || !strings.HasSuffix(strings.TrimRight(seen.rows[0].Text("url"), "0123456789"), "/pull/") {
			return seen
		}
		// The number is that of a pull request, which has more that can change.
		c.command = slices.Concat([]string{"pr"}, c.command[1:])
	}
	if c.command[0] == "pr" {
		addFields(pullChangeFields)
	}
	return o.observeGitHub(ctx, c)
}

// about names a row's title, repository and link, as far as they are known.
func (o *observer) about(row predicate.Row, c condition) string {
	var parts []string
	if title := cmp.Or(row.Text("title"), row.Text("summary")); title != "" {
		parts = append(parts, "“"+text.Shorten(text.OneLine(title), 200)+"”")
	}
	link := row.Text("url")
	if repo := cmp.Or(gh.RepoOf(link), c.checkout.Repo); c.kind == ghQuery && repo != "" {
		parts = append(parts, o.language.Say(sayInRepo, repo))
	}
	// The address of Atlassian's API gateway has no pages.
	if key := row.Text("key"); c.kind == jqlQuery && key != "" && o.jira.URL != "" && !strings.Contains(o.jira.URL, "/ex/jira/") {
		link = strings.TrimRight(o.jira.URL, "/") + "/browse/" + key
	}
	return strings.TrimSpace(strings.Join(append(parts, text.OneLine(link)), " "))
}

// eitherOf joins the observations of parts of which one has to hold. A part that fails hides no other part's news, and
// is reported at the first check that has none.
func eitherOf(parts []observation) observation {
	seen := observation{parts: parts, neverHolds: true, ended: parts[0].ended}
	for _, part := range parts {
		seen.holds = seen.holds || part.holds && part.err == nil
		seen.neverHolds = seen.neverHolds && part.neverHolds
		seen.err = cmp.Or(seen.err, part.err)
		seen.results = append(seen.results, part.results...)
		if part.holds {
			seen.rows = append(seen.rows, part.rows...)
		}
		if part.ended == "" {
			seen.ended = ""
		}
	}
	if seen.holds {
		seen.err = nil
	}
	return seen
}

// fill replaces the placeholders of a message in one pass, so that what other people wrote is never read as one.
func (seen observation) fill(message string, c condition, l language.Language) string {
	if !c.hasQuery() { // a reminder has nothing to fill in, so its braces are the owner's own
		return message
	}
	count := 0
	if len(seen.results) > 0 {
		count = seen.results[0].Count
	}
	for _, placeholder := range []string{foundPlaceholder, aboutPlaceholder, changesPlaceholder} {
		before, after, has := strings.Cut(message, placeholder)
		if !has {
			continue
		}
		value := seen.about
		switch placeholder {
		case foundPlaceholder:
			value = strings.Join(seen.found(c, l), "\n")
		case changesPlaceholder:
			news, _ := translateStates(l, seen.news, true)
			value = text.OneLine(news)
		}
		return seen.fill(before, c, l) + value + seen.fill(after, c, l)
	}
	if len(seen.results) > 0 && seen.results[0].Cut {
		message = strings.NewReplacer("{count}", "{count}+", "{result_count}", "{result_count}+").Replace(message)
	}
	return predicate.Fill(message, count, seen.rows)
}

// found returns what each part that holds says.
func (seen observation) found(c condition, l language.Language) []string {
	if !seen.holds {
		return nil
	}
	var said []string
	if c.says != "" {
		said = append(said, strings.TrimSpace(seen.fill(strings.ReplaceAll(translateMessage(l, c.says), foundPlaceholder, ""), c, l)))
	}
	for i, part := range seen.parts {
		said = append(said, part.found(c.parts[i], l)...)
	}
	return said
}

// messageFields are the fields of a query's result that a message names.
func messageFields(message string) []string {
	return predicate.Placeholders(strings.NewReplacer(aboutPlaceholder, "", foundPlaceholder, "", changesPlaceholder, "").Replace(message))
}

// preview is a message as the confirmation shows it, with what each part may say.
func (o *obligation) preview() string {
	if !o.condition.hasQuery() {
		return o.action.message
	}
	var said []string
	for _, c := range o.condition.all() {
		if c.says != "" {
			said = append(said, c.says)
		}
	}
	message := strings.ReplaceAll(o.action.message, foundPlaceholder, strings.Join(said, " / "))
	return strings.NewReplacer(" "+aboutPlaceholder, "", changesPlaceholder, "(what has changed)").Replace(message)
}
