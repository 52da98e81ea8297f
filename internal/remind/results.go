package remind

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/cli"
	"keeptime/internal/delivery"
	"keeptime/internal/owner"
	"keeptime/internal/schedule"
)

// The functions here take what the methods of Backlog return, and give the command's output.

type requestData struct {
	ID      string        `json:"id"`
	Request owner.Request `json:"request"`
}

// RenderAdded prints the new id alone.
func (b Backlog) RenderAdded(r owner.Request, err error) (cli.Result, error) {
	switch {
	case err != nil:
		return cli.Result{}, err
	case b.DryRun:
		return cli.Result{Summary: "Would add " + r.ID + ".", Data: requestData{r.ID, r}}, nil
	}
	return cli.Result{Text: r.ID, Summary: "Added " + r.ID + ".", Data: requestData{r.ID, r}}, nil
}

// RenderChanged is for Cancel and Defer.
func (b Backlog) RenderChanged(r owner.Request, err error) (cli.Result, error) {
	if err != nil {
		return cli.Result{}, err
	}
	verb, outcome := "is", string(r.Status)
	if b.DryRun {
		verb = "would be"
	}
	if isOpen(r) {
		outcome = "deferred until " + schedule.Show(r.DeferredUntil, b.zone())
	}
	return cli.Result{Summary: fmt.Sprintf("%s %s %s.", r.ID, verb, outcome), Data: requestData{r.ID, r}}, nil
}

// RenderAnswered says what is left to do if the request stays open.
func (b Backlog) RenderAnswered(r owner.Request, err error) (cli.Result, error) {
	result, err := b.RenderChanged(r, err)
	if err == nil && isOpen(r) {
		result.Summary = fmt.Sprintf("%s stays open until the owner's answer is acted on: %s. Beside --from, give --reply-to %[1]s.", r.ID, howToSettle)
	}
	return result, err
}

type unsent struct {
	ID     string    `json:"id"`
	Job    string    `json:"job"`
	Text   string    `json:"text"`
	Queued time.Time `json:"queued"`
	Error  string    `json:"error,omitempty"`
}

type notice struct {
	ID       string    `json:"id"`
	Message  string    `json:"message_id"` // for `remind discard`
	Source   string    `json:"source"`
	Text     string    `json:"text"`
	At       time.Time `json:"at"`
	HandedAt time.Time `json:"handed_at,omitzero"`
	HandedBy string    `json:"handed_by,omitempty"`
}

func noticeOf(m delivery.Message) notice {
	n := notice{ID: m.Key, Message: m.Name(), Source: m.Source, Text: m.Text, At: m.Queued}
	if !m.Delivered.IsZero() {
		n.HandedAt, n.HandedBy = m.Delivered.UTC(), m.Job
	}
	return n
}

type listData struct {
	Requests []owner.Request `json:"requests"`
	Notices  []notice        `json:"notices"`
	Outbox   []unsent        `json:"outbox"`
	Handed   []notice        `json:"handed,omitempty"`
}

// RenderList gives each request and message a heading, and quotes it below that.
func (b Backlog) RenderList(l Listing, err error) (cli.Result, error) {
	var result cli.Result
	data, zone, open := listData{Requests: cli.List(l.Requests), Notices: []notice{}, Outbox: []unsent{}}, b.zone(), 0
	show := func(heading, body string) {
		result.Details = append(result.Details, text.OneLine(heading), text.Inert(text.Prefix("    ", body)))
	}
	for _, r := range l.Requests {
		body := r.Prompt
		if r.Answer != "" {
			body += "\nAnswer: " + r.Answer
		}
		if isOpen(r) {
			open++
		}
		show(b.heading(r, zone), body)
	}
	for _, m := range l.Waiting {
		since := schedule.Show(m.Queued, zone)
		if m.Kind == delivery.KindNotice {
			data.Notices = append(data.Notices, noticeOf(m))
			show(fmt.Sprintf("Notice from %s, waiting since %s (%s): %s", m.Source, since, m.Name(), whyWaiting(m)), m.Unsent())
		} else {
			data.Outbox = append(data.Outbox, unsent{m.Name(), m.Job, m.Unsent(), m.Queued, m.Error})
			show(fmt.Sprintf("%s from %s, unsent since %s: %s", m.Name(), m.Job, since, whyWaiting(m)), m.Unsent())
		}
	}
	for _, m := range l.Sent {
		if m.Kind == delivery.KindNotice {
			data.Handed = append(data.Handed, noticeOf(m))
			show(fmt.Sprintf("Notice from %s, handed over at %s", m.Source, schedule.Show(m.Delivered, zone)), m.Text)
		}
	}
	if err == nil {
		result.Summary = fmt.Sprintf("%s, %s.", text.Count(open, "open request"), text.Count(len(l.Waiting), "waiting notice"))
	}
	result.Data = data
	return result, err
}

func whyWaiting(m delivery.Message) string {
	if !m.Printed.IsZero() {
		return "given to the host to send; `reconcile deliver` finds out whether it arrived"
	}
	return cmp.Or(m.Error, "it goes out with the next run outside the quiet window, once `remind setup` has named a channel that works")
}

func (b Backlog) heading(r owner.Request, zone *time.Location) string {
	parts := []string{fmt.Sprintf("%s (%s) %s", r.ID, r.Kind, r.Status)}
	if r.External {
		parts = append(parts, "from requests.command")
	}
	if !r.AskedAt.IsZero() {
		parts = append(parts, "asked "+schedule.Show(r.AskedAt, zone))
	}
	if !r.Due.IsZero() {
		parts = append(parts, "due "+schedule.Show(r.Due, zone))
	}
	if r.DeferredUntil.After(b.Now) {
		parts = append(parts, "deferred until "+schedule.Show(r.DeferredUntil, zone))
	}
	if r.AnswerRef != "" {
		parts = append(parts, "in message "+r.AnswerRef)
	}
	if r.Blocks != "" {
		parts = append(parts, "blocks "+r.Blocks)
	}
	return strings.Join(parts, ", ")
}
