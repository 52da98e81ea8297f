package obligation

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/delivery"
	"keeptime/internal/language"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/obligation/jira"
)

// A scheduled check tells the owner once that a watch cannot be checked, and once that it can again. The error itself
// is for `show`, and for a check by hand.

// outage is what the owner has last been told about a watch that could not be checked.
type outage struct {
	Cause string `json:"cause,omitempty"` // "" once it works again
	Told  int    `json:"told"`            // counts the notices, so that each has its own id
}

// cause is a kind of failure, with words for it that suit a phone.
type cause struct {
	name  string
	err   error
	words language.Phrase
}

var causes = []cause{
	{"gh-missing", gh.ErrNotInstalled, language.NewPhrase("the gh program was not found", "не найдена программа gh")},
	{"gh-signed-out", gh.ErrSignedOut, language.NewPhrase(
		"GitHub needs you to sign in again, with `gh auth login --insecure-storage`", "нужно заново войти в GitHub командой `gh auth login --insecure-storage`")},
	{"gh-not-found", gh.ErrNotFound, language.NewPhrase("GitHub has no such thing, or your account cannot see it", "в GitHub этого нет, либо у вас нет доступа")},
	{"gh-rate-limit", gh.ErrRateLimit, language.NewPhrase("GitHub's limit on requests is used up for now", "лимит запросов к GitHub пока исчерпан")},
	{"gh-unreachable", gh.ErrUnreachable, language.NewPhrase("GitHub is not answering", "GitHub не отвечает")},
	{"gh-failed", gh.ErrFailed, language.NewPhrase("gh reports an error, which `obligations-check show` gives in full", "gh сообщает об ошибке, её покажет `obligations-check show`")},
	{"jira-not-set-up", jira.ErrNotSetUp, language.NewPhrase("Jira is not set up in keeptime.yaml", "Jira не настроена в keeptime.yaml")},
	{"jira-token", jira.ErrTokenRejected, language.NewPhrase("Jira does not accept your token, which may have expired", "Jira не принимает токен, возможно, он истёк")},
	{"jira-unreachable", jira.ErrUnreachable, language.NewPhrase("Jira is not answering", "Jira не отвечает")},
	{"jira-command", jira.ErrCommand, language.NewPhrase("the command that asks Jira has failed", "команда для запроса к Jira завершилась с ошибкой")},
}

// explain names the kind of a failure, and words it. The errors that are not among the causes are Keeptime's own sentences.
func explain(l language.Language, err error) (name, words string) {
	if i := slices.IndexFunc(causes, func(c cause) bool { return errors.Is(err, c.err) }); i >= 0 {
		return causes[i].name, l.Say(causes[i].words)
	}
	return "other", strings.TrimRight(text.Shorten(text.Steady(text.OneLine(errs.Messages(err)[0])), 140), ".")
}

// cannotCheck reports a query that failed.
func (p *pass) cannotCheck(l *ledger, o *obligation, err error, r *report) {
	if !p.Announcer.Active {
		r.cannotEvaluate(o, err)
		return
	}
	r.Failed++
	r.record(l, o, string(failed), strings.Join(errs.Messages(err), "; "))
	if name, words := explain(l.language, err); name != l.memory.Notes[o.id].Outage.Cause {
		r.tellOutage(l, o, name, words)
	}
}

// noteChecked records that a watch's queries were answered.
func (p *pass) noteChecked(l *ledger, o *obligation, seen observation, r *report) {
	l.note(o.id, func(n *notes) { n.Evaluated = true })
	o.remember(seen, false)
	if p.Announcer.Active && l.memory.Notes[o.id].Outage.Cause != "" && !seen.hasFailure() {
		r.tellOutage(l, o, "", "")
	}
}

// outageNotice is the one notice of a pass about all the watches that fail for one reason, or that work again.
type outageNotice struct {
	place    int // among the report's notices
	subjects []string
}

// tellOutage tells the owner why a watch cannot be checked or, with no cause, that it can again.
func (r *report) tellOutage(l *ledger, o *obligation, cause, reason string) {
	l.note(o.id, func(n *notes) { n.Outage = outage{cause, n.Outage.Told + 1} })
	if r.outages == nil {
		r.outages = map[string]outageNotice{}
	}
	notice, started := r.outages[reason]
	if !started {
		notice.place = len(r.notices)
		r.notices = append(r.notices, delivery.Notice{ID: l.noticeID(o, fmt.Sprint("outage", l.memory.Notes[o.id].Outage.Told))})
	}
	for _, subject := range o.subjects() {
		if !slices.Contains(notice.subjects, subject) {
			notice.subjects = append(notice.subjects, subject)
		}
	}
	r.outages[reason] = notice
	said := l.language.Say(sayCannotCheck, listSome(l.language, notice.subjects), reason)
	if cause == "" {
		said = l.language.Say(sayCanCheckAgain, listSome(l.language, notice.subjects))
	}
	r.notices[notice.place].Text = said
}

// listSome joins up to three names, and counts the rest.
func listSome(l language.Language, names []string) string {
	if len(names) > 3 {
		names = []string{names[0], names[1], l.Say(sayMore, len(names)-2)}
	}
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + l.Say(sayAnd) + names[last]
}
