package owner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/safefile"
	"keeptime/internal/language"
	"keeptime/internal/workspace"
)

const keptClosedRequests = 200

// Kind is what a request asks for.
type Kind string

// Setup is the kind of the requests that Keeptime makes itself.
const Setup Kind = "setup"

// Kinds are all the kinds.
var Kinds = []Kind{"review", "clarification", Setup, "live-proof", "migration", "source-access"}

// RequestStatus is whether a request still wants an answer.
type RequestStatus string

// The states of a request.
const (
	Open      RequestStatus = "open"
	Answered  RequestStatus = "answered"
	Cancelled RequestStatus = "cancelled"
)

// Topic marks one of Keeptime's own requests, of which at most one each is open.
type Topic string

// The topics.
const (
	TopicRhythm     Topic = "rhythm"
	TopicScheduling Topic = "scheduling"
)

// Request is something that the agent needs from the owner.
type Request struct {
	ID             string        `json:"id"`
	Kind           Kind          `json:"kind"`
	Status         RequestStatus `json:"status"`
	Prompt         string        `json:"prompt"`
	Recommendation string        `json:"recommendation,omitempty"`
	Consequence    string        `json:"consequence,omitempty"`
	Blocks         string        `json:"blocks,omitempty"`
	Topic          Topic         `json:"topic,omitempty"`
	AskedAt        time.Time     `json:"asked_at,omitzero"`
	Due            time.Time     `json:"due,omitzero"`
	DeferredUntil  time.Time     `json:"deferred_until,omitzero"`
	ClosedAt       time.Time     `json:"closed_at,omitzero"`
	Answer         string        `json:"answer,omitempty"`
	AnswerRef      string        `json:"answer_ref,omitempty"` // the reference of the owner's message
	// External marks one that a Source printed. It is never stored here.
	External bool `json:"external,omitempty"`
}

// Close ends a request, unless it has ended.
func (r *Request) Close(status RequestStatus, now time.Time) {
	if r.Status == Open {
		r.Status, r.ClosedAt = status, stamp(now)
	}
}

func stamp(now time.Time) time.Time { return now.UTC().Truncate(time.Second) }

// RequestList holds the open requests, and the latest closed ones.
type RequestList struct {
	Issued   int       `json:"issued"` // so that an id is never used again
	Requests []Request `json:"requests"`
}

// Requests returns the file that holds them.
func Requests(dir workspace.Dir) safefile.Store[RequestList] {
	return safefile.Store[RequestList]{Path: dir.State("requests.json")}
}

// Add opens a request.
func (list *RequestList) Add(r Request, now time.Time) *Request {
	surplus := len(list.Requests) - len(list.Open()) - keptClosedRequests
	list.Requests = slices.DeleteFunc(list.Requests, func(old Request) bool {
		if old.Status != Open {
			surplus--
		}
		return old.Status != Open && surplus >= 0
	})
	list.Issued++
	r.ID, r.Status, r.AskedAt = fmt.Sprintf("req-%03d", list.Issued), Open, stamp(now)
	list.Requests = append(list.Requests, r)
	return &list.Requests[len(list.Requests)-1]
}

func (list *RequestList) find(match func(Request) bool) *Request {
	if i := slices.IndexFunc(list.Requests, match); i >= 0 {
		return &list.Requests[i]
	}
	return nil
}

// Find returns the request with an id, or nil.
func (list *RequestList) Find(id string) *Request {
	return list.find(func(r Request) bool { return strings.EqualFold(r.ID, strings.TrimSpace(id)) })
}

// About returns the open request on a topic, or nil.
func (list *RequestList) About(topic Topic) *Request {
	return list.find(func(r Request) bool { return r.Topic == topic && r.Status == Open })
}

// Open returns the open requests, deferred ones too, together with any external ones. The most urgent comes first:
// blocking, then by due or asked time. One with neither time comes last.
func (list *RequestList) Open(external ...Request) []Request {
	open := slices.DeleteFunc(slices.Concat(list.Requests, external), func(r Request) bool { return r.Status != Open })
	since := func(r Request) time.Time {
		switch {
		case !r.Due.IsZero():
			return r.Due
		case !r.AskedAt.IsZero():
			return r.AskedAt
		}
		return time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	blocking := func(r Request) int { return min(len(r.Blocks), 1) }
	slices.SortStableFunc(open, func(a, b Request) int { return cmp.Or(blocking(b)-blocking(a), since(a).Compare(since(b))) })
	return open
}

// Approval is an action that waits for the owner to approve or decline it.
type Approval struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Action  string `json:"action"`
	Approve string `json:"approve"` // the command that approves it
	Decline string `json:"decline"`
	Code    string `json:"code,omitempty"` // needed to approve an action that has changed since it was first asked about
	// NoticePrefix starts the id of the notice that first asked for it.
	NoticePrefix string `json:"-"`
}

var (
	sayReply   = language.NewPhrase("Reply “approve %[1]s%[2]s” or “decline %[1]s”.", "Ответьте «одобрить %[1]s%[2]s» или «отклонить %[1]s».")
	sayCode    = language.NewPhrase(" code %s", " код %s")
	sayCommand = language.NewPhrase("Answer with `%s` or `%s`.", "Ответьте командой `%s` или `%s`.")
)

// HowToAnswer tells the owner what to reply or, if no agent would hear that, which commands to run.
func (a Approval) HowToAnswer(l language.Language, byReply bool) string {
	switch {
	case !byReply:
		return l.Say(sayCommand, a.Approve, a.Decline)
	case a.Code != "":
		return l.Say(sayReply, a.ID, sayCode.With(a.Code))
	}
	return l.Say(sayReply, a.ID, "")
}
