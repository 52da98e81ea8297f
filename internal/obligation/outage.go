package obligation

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/delivery"
	"keeptime/internal/english/sentence"
	"keeptime/internal/language"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/obligation/jira"
	"keeptime/internal/obligation/store"
)

// A scheduled check tells the owner once that a watch cannot be checked, and once that it can again. The error itself
// is for `show`, and for a check by hand.

// cause is a kind of failure, with words for it that suit a phone. The zero value means that the watch works again.
type cause struct {
	name  string
	words language.Text
}

var causes = []struct {
	name  string
	err   error
	words language.Phrase
}{
	{"gh-missing", gh.ErrNotInstalled, say("the gh program was not found", "не найдена программа gh")},
	{"gh-signed-out", gh.ErrSignedOut, say(
		"GitHub needs you to sign in again, with `gh auth login --insecure-storage`", "нужно заново войти в GitHub командой `gh auth login --insecure-storage`")},
	{"gh-not-found", gh.ErrNotFound, say("GitHub has no such thing, or your account cannot see it", "в GitHub этого нет, либо у вас нет доступа")},
	{"gh-rate-limit", gh.ErrRateLimit, say("GitHub's limit on requests is used up for now", "лимит запросов к GitHub пока исчерпан")},
	{"gh-unreachable", gh.ErrUnreachable, say("GitHub is not answering", "GitHub не отвечает")},
	{"gh-failed", gh.ErrFailed, say("gh reports an error, which `obligations-check show` gives in full", "gh сообщает об ошибке, её покажет `obligations-check show`")},
	{"jira-not-set-up", jira.ErrNotSetUp, say("Jira is not set up in keeptime.yaml", "Jira не настроена в keeptime.yaml")},
	{"jira-token", jira.ErrTokenRejected, say("Jira does not accept your token, which may have expired", "Jira не принимает токен, возможно, он истёк")},
	{"jira-unreachable", jira.ErrUnreachable, say("Jira is not answering", "Jira не отвечает")},
	{"jira-command", jira.ErrCommand, say("the command that asks Jira has failed", "команда для запроса к Jira завершилась с ошибкой")},
}

// causeOf sorts a failure by its kind. An error of no known kind is one of Keeptime's own sentences, and is quoted.
func causeOf(err error) cause {
	for _, known := range causes {
		if errors.Is(err, known.err) {
			return cause{known.name, known.words.With()}
		}
	}
	return cause{"other", language.Verbatim(strings.TrimRight(text.Shorten(text.OneLine(errs.Messages(err)[0]), 140), "."))}
}

// outage is a watch whose cause of failure differs from what the owner was last told.
type outage struct {
	watch *store.Obligation
	cause cause
}

// cannotCheck reports a query that failed.
func (d *decision) cannotCheck(o *store.Obligation, err error) {
	if !d.Announcer.Active {
		d.CannotEvaluate(o, err, d.language)
		return
	}
	d.Failed++
	d.record(o, Failed, strings.Join(errs.Messages(err), "; "))
	if c := causeOf(err); c.name != o.Notes.Outage.Cause {
		d.noteOutage(o, c)
	}
}

func (d *decision) noteOutage(o *store.Obligation, c cause) {
	o.Notes.Outage = store.Outage{Cause: c.name, Told: o.Notes.Outage.Told + 1}
	d.outages = append(d.outages, outage{o, c})
}

// outageNotices gives one notice for all the watches that fail for the same reason, and one for those that work again.
func (d *decision) outageNotices() (notices []delivery.Notice) {
	var firsts []outage
	names := map[string][]string{} // by reason
	for _, out := range d.outages {
		reason := out.cause.words.In(d.language)
		if names[reason] == nil {
			firsts = append(firsts, out)
		}
		for _, name := range subjects(out.watch) {
			if !slices.Contains(names[reason], name) {
				names[reason] = append(names[reason], name)
			}
		}
	}
	for _, first := range firsts {
		what := listSome(d.language, names[first.cause.words.In(d.language)])
		said := sayCannotCheck.With(what, first.cause.words)
		if first.cause.name == "" {
			said = sayCanCheckAgain.With(what)
		}
		notices = append(notices, delivery.Notice{ID: d.noticeID(first.watch, fmt.Sprint("outage", first.watch.Notes.Outage.Told)), Text: said.In(d.language)})
	}
	return notices
}

// subjects are what a watch is about, as a notice names them: its targets, or else its name.
func subjects(o *store.Obligation) (names []string) {
	for _, c := range o.Condition.Flatten() {
		target, known := c.Target()
		switch {
		case c.Predicate == nil:
		case !known:
			return []string{"“" + o.Label() + "”"}
		case target.Kind == sentence.Issue: // which may be a pull request
			names = append(names, "#"+target.ID)
		default:
			names = append(names, target.String())
		}
	}
	return names
}

// listSome joins up to three names, and counts the rest.
func listSome(l language.Language, names []string) string {
	if len(names) > 3 {
		names = []string{names[0], names[1], l.Say(sayMore, len(names)-2)}
	}
	if last := len(names) - 1; last > 0 {
		return l.And(strings.Join(names[:last], ", "), names[last])
	}
	return names[0]
}
