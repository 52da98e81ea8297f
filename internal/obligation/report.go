package obligation

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/delivery"
	"keeptime/internal/language"
	"keeptime/internal/obligation/store"
)

// Report is what a check did.
type Report struct {
	Checked  int     `json:"checked"`
	Fired    int     `json:"fired"`
	Failed   int     `json:"failed"`
	Archived int     `json:"archived"`
	Events   []Event `json:"events"`

	Warnings []string `json:"-"`
	Lost     bool     `json:"-"` // a store has lost its obligations
	Inactive string   `json:"-"` // the one obligation that was to be checked, if it has ended

	forOwner []delivery.Warning // the Warnings, each with what it is about
}

// Outcome is the kind of an event. It is one of these, or the status that an obligation was closed with.
type Outcome string

// The outcomes.
const (
	Fired            Outcome = "fired"
	Failed           Outcome = "failed"
	Interrupted      Outcome = "interrupted"
	AwaitingApproval Outcome = "awaiting-approval"
	Declined         Outcome = "declined"
	Withdrawn        Outcome = "withdrawn"
)

// Event is something that happened to an obligation.
type Event struct {
	ID      string  `json:"id"`
	Name    string  `json:"name"`
	Project string  `json:"project,omitempty"`
	Outcome Outcome `json:"outcome"`
	Message string  `json:"message"`
}

func (e Event) String() string { return text.Inert(fmt.Sprintf("[%s] %s", e.ID, e.Message)) }

func (r *Report) add(other Report) {
	r.Checked += other.Checked
	r.Fired += other.Fired
	r.Failed += other.Failed
	r.Archived += other.Archived
	r.Events = append(r.Events, other.Events...)
	r.Warnings = append(r.Warnings, other.Warnings...)
	r.forOwner = append(r.forOwner, other.forOwner...)
}

func (r *Report) warn(about, warning string) {
	warning = text.Inert(text.OneLine(warning))
	r.Warnings, r.forOwner = append(r.Warnings, warning), append(r.forOwner, delivery.Warning{About: about, Text: warning})
}

// CannotEvaluate reports an obligation that cannot be read, or whose query has failed.
func (r *Report) CannotEvaluate(o *store.Obligation, err error, l language.Language) {
	r.Failed++
	r.warn("cannot evaluate "+o.Label(), l.Say(sayCannotEvaluate, o.Label(), strings.Join(errs.Messages(err), "; ")))
}

func (d *decision) cannotRun(o *store.Obligation, reason string) {
	d.Failed++
	d.warn(fmt.Sprint(NoticePrefix(d.file, o), "cannot run ", o.Notes.WarnedAt.Unix()), d.language.Say(sayCannotRun, o.Name, reason))
}

// record adds an event to the report.
func (d *decision) record(o *store.Obligation, outcome Outcome, message string) {
	d.Events = append(d.Events, Event{o.ID, o.Name, d.file.Project, outcome, message})
}

// tell records an event, and also tells the owner.
func (d *decision) tell(o *store.Obligation, outcome Outcome, message string) {
	d.record(o, outcome, message)
	d.notices = append(d.notices, d.notice(o))
}

// notice makes a notice of the event that was recorded last.
func (d *decision) notice(o *store.Obligation) delivery.Notice {
	e := d.Events[len(d.Events)-1]
	return delivery.Notice{ID: d.noticeID(o, fmt.Sprintf("%s%d", e.Outcome, o.FiredCount)), Text: e.String()}
}

// noticeID identifies a notice, so that it is queued only once. It includes the file's modification time: after a
// crash the file is unchanged, so the same fire gets the same id.
func (d *decision) noticeID(o *store.Obligation, what string) string {
	if d.modified == 0 {
		if info, err := os.Stat(d.file.Path); err == nil {
			d.modified = info.ModTime().UnixNano()
		}
	}
	return fmt.Sprintf("%s%s/%x", NoticePrefix(d.file, o), what, d.modified)
}

// NoticePrefix starts the key of every queued message about an obligation.
func NoticePrefix(f *store.File, o *store.Obligation) string {
	return cmp.Or(f.Project, f.Path) + "/" + o.ID + "/"
}

// NoticeAbout reads NoticePrefix back from a key. Both are "" unless the notice is about one obligation of a project.
func NoticeAbout(key string) (project, id string) {
	parts := strings.Split(key, "/")
	if len(parts) < 4 || !filepath.IsLocal(parts[0]) {
		return "", ""
	}
	return parts[0], parts[1]
}
