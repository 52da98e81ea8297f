package obligation

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/delivery"
	"keeptime/internal/language"
)

// noticeID identifies a message, so that it is queued only once. It includes the file's modification time: after a
// crash the file is unchanged, so the same fire gets the same id.
func (l *ledger) noticeID(o *obligation, what string) string {
	if l.written == 0 {
		if info, err := os.Stat(l.Path); err == nil {
			l.written = info.ModTime().UnixNano()
		}
	}
	return fmt.Sprintf("%s/%x", l.noticePrefix(o, what), l.written)
}

func (l *ledger) noticePrefix(o *obligation, what string) string {
	return fmt.Sprintf("%s/%s/%s", cmp.Or(l.Project, l.Path), o.id, what)
}

// event is something that happened to an obligation.
type event struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Project string `json:"project,omitempty"`
	Outcome string `json:"outcome"`
	Message string `json:"message"`
}

// question asks the person at the terminal to approve an action.
type question struct{ id, text string }

// report is what a command did, and what it has left to do.
type report struct {
	Checked  int     `json:"checked"`
	Fired    int     `json:"fired"`
	Failed   int     `json:"failed"`
	Archived int     `json:"archived"`
	Events   []event `json:"events"`

	lost     bool // a store has lost its obligations
	warnings []string
	notices  []delivery.Notice
	outages  map[string]outageNotice // by their reason
	toRun    []string                // ids whose skills are due
	toAsk    []question
}

func (r *report) add(other report) {
	r.Checked += other.Checked
	r.Fired += other.Fired
	r.Failed += other.Failed
	r.Archived += other.Archived
	r.lost = r.lost || other.lost
	r.Events = append(r.Events, other.Events...)
	r.warnings = append(r.warnings, other.warnings...)
}

func (r *report) record(l *ledger, o *obligation, outcome, message string) {
	r.Events = append(r.Events, event{o.id, o.name, l.Project, outcome, message})
}

func (e event) String() string { return text.Inert(fmt.Sprintf("[%s] %s", e.ID, e.Message)) }

// tell records an event, and also makes it a message to the owner.
func (r *report) tell(l *ledger, o *obligation, outcome, message string) {
	r.record(l, o, outcome, message)
	r.notices = append(r.notices, delivery.Notice{ID: l.noticeID(o, fmt.Sprint(outcome, o.firedCount)), Text: r.Events[len(r.Events)-1].String()})
}

func (r *report) warn(format string, args ...any) {
	r.warnings = append(r.warnings, text.Inert(text.OneLine(fmt.Sprintf(format, args...))))
}

// warnIn is for a warning that a scheduled check passes on to the owner.
func (r *report) warnIn(l language.Language, p language.Phrase, args ...any) {
	r.warn("%s", l.Say(p, args...))
}

func (r *report) cannotEvaluate(o *obligation, err error) {
	r.Failed++
	r.warnIn(o.language, sayCannotEvaluate, o.label(), strings.Join(errs.Messages(err), "; "))
}

func (r *report) cannotRun(o *obligation, reason string) {
	r.Failed++
	r.warnIn(o.language, sayCannotRun, o.name, reason)
}

func (r *report) result(dryRun bool, err error) cli.Result {
	result := cli.Result{Warnings: r.warnings, BareWarnings: true, Warned: r.Failed > 0}
	for _, e := range r.Events {
		result.Details = append(result.Details, e.String())
	}
	counts := []string{fmt.Sprint(r.Fired, " fired")}
	if r.Failed > 0 {
		counts = append(counts, fmt.Sprint(r.Failed, " failed"))
	}
	if r.Archived > 0 {
		counts = append(counts, fmt.Sprint(r.Archived, " archived"))
	}
	switch {
	case r.Checked+r.Archived > 0:
		result.Summary = fmt.Sprintf("Checked %s: %s.", text.Count(r.Checked, "obligation"), strings.Join(counts, ", "))
	case r.lost:
		result.Summary = someLost
	case err == nil:
		result.Summary = noneActive
	}
	r.Events = cli.List(r.Events)
	if dryRun {
		result.Summary += " Nothing was written or run."
	}
	result.Data = r
	return result
}
