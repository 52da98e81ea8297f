package pulse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/pulse/shared"
)

// A reply goes out exactly once, wherever a run dies, because each step is one rename:
//
//	outbox/KEY.held      it is written, and waits for its teammate
//	outbox/KEY.staged    it lies in their inbox under a name that nobody reads or syncs
//	done/KEY             it has been given its real name there
//
// A staged reply whose hidden file is gone has been delivered, even if the teammate has since moved it. KEY is the
// request's, so each of the three files also marks the request as handled.

type stage string

const (
	held   stage = ".held"
	staged stage = ".staged"
)

// longestQuestion is how many characters of a question are kept with its reply, and shown to the owner.
const longestQuestion = 2000

// outgoing is a reply in the outbox.
type outgoing struct {
	To          string `json:"to"`
	DisplayName string `json:"display_name,omitempty"`
	Project     string `json:"project,omitempty"`  // the projects that its facts came from
	Question    string `json:"question,omitempty"` // the one that it answers
	// ByOwner is true of words that the owner wrote or approved. Any other reply is made anew if it has to wait.
	ByOwner  bool   `json:"by_owner,omitempty"`
	FileName string `json:"file_name"`
	Content  string `json:"content"`
}

func (p *Pulse) outbox(key string, at stage) jsonFile[outgoing] {
	return fileAt[outgoing](p, p.private("outbox", key+string(at)))
}

func (p *Pulse) outboxKeys(at stage) (keys []string, err error) {
	entries, err := listFolder(p.private("outbox"))
	for _, entry := range entries {
		if key, found := strings.CutSuffix(entry.Name(), string(at)); found {
			keys = append(keys, key)
		}
	}
	return keys, err
}

// readOutgoing returns a stored reply, and the message in it.
func readOutgoing(file jsonFile[outgoing]) (outgoing, Message, error) {
	out, err := file.Load()
	if err != nil {
		return out, Message{}, err
	}
	m, err := parseMessage(file.path, []byte(out.Content))
	return out, m, err
}

// hold puts a reply into the outbox. It is the only place that writes an answer, and takes nothing but a
// shared.Response.
func (p *Pulse) hold(key string, request Message, response shared.Response, byOwner bool) (outgoing, error) {
	m := p.newMessage(typeResponse, request.RequestID, request.ProjectID)
	m.Answer = response.Answer()
	content, err := m.encode()
	if err != nil {
		return outgoing{}, err
	}
	out := outgoing{
		To: request.From, DisplayName: request.displayName, Project: strings.Join(response.Slugs, ", "), ByOwner: byOwner,
		Question: text.Shorten(request.Task, longestQuestion), FileName: m.fileName(p.now()), Content: string(content),
	}
	return out, p.outbox(key, held).Save(out)
}

func (p *Pulse) newMessage(kind, id, slug string) Message {
	return Message{Request: shared.Request{Type: kind, RequestID: id, ProjectID: slug, From: p.handle, CreatedAt: p.now().Format(time.RFC3339)}}
}

// reply tells the owner of a reply, holds it, files the request, and sends the reply if the teammate can be reached.
func (x *exchange) reply(ctx context.Context, request Message, response shared.Response, draft Draft, byOwner bool) error {
	key := request.key()
	if byOwner {
		key = request.ownersKey()
	}
	e := x.eventFor(Answered, request)
	e.Project, e.Reply, e.Draft = cmp.Or(strings.Join(response.Slugs, ", "), request.ProjectID), response.Answer(), draft
	inbox := x.inboxOf(request)
	if inbox == "" {
		e.Kind = ReplyHeld
	}
	if err := x.tell(ctx, key, e); err != nil {
		return err
	}
	out, err := x.hold(key, request, response, byOwner)
	if err != nil {
		return err
	}
	if inbox != "" && !x.send(key, held, out, inbox) {
		e.Kind = ReplyHeld
	}
	x.Events = append(x.Events, e)
	x.Processed++
	return x.file(request)
}

// inboxOf returns the inbox of a request's sender. Unless exactly one teammate fits, it warns and returns "".
func (x *exchange) inboxOf(request Message) string {
	found := x.Team.sender(request.From, request.displayName)
	if len(found) != 1 {
		x.warn(whyUnreachable(request, len(found)))
		return ""
	}
	return found[0].Inbox
}

// sendWaiting sends what earlier runs left in the outbox.
func (x *exchange) sendWaiting(ctx context.Context) error {
	var failures []error
	for _, at := range []stage{staged, held} {
		keys, err := x.outboxKeys(at)
		failures = append(failures, err)
		for _, key := range keys {
			failures = append(failures, x.sendLate(ctx, key, at))
		}
	}
	return errors.Join(failures...)
}

// sendLate sends one reply that has waited. Unless the words are the owner's, the question is answered anew, from what
// is shared now.
func (x *exchange) sendLate(ctx context.Context, key string, at stage) error {
	out, waited, err := readOutgoing(x.outbox(key, at))
	if err != nil {
		return err
	}
	request := Message{Request: waited.Request, displayName: out.DisplayName}
	request.Type, request.From, request.Task = typeRequest, out.To, out.Question
	inbox := x.inboxOf(request)
	if inbox == "" || x.DryRun {
		return nil
	}
	e := x.eventFor(HeldReplySent, request)
	e.Reply = waited.Answer
	if at == held && !out.ByOwner {
		response, err := x.respond(ctx, request)
		if err != nil {
			x.warnReplyIsKept(out, err)
			return nil
		}
		if out, err = x.hold(key, request, response, false); err != nil {
			return err
		}
		e.Reply = response.Answer()
		if waited.Status == shared.Answered && e.Reply.Status != shared.Answered {
			e.Withheld = waited.Result
		}
	}
	if !x.send(key, at, out, inbox) {
		return nil
	}
	return x.announce(ctx, key, e)
}

// send reports whether a reply has gone out. If it has not, it stays in the outbox, with a warning.
func (x *exchange) send(key string, at stage, out outgoing, inbox string) bool {
	err := x.deliver(key, at, out, inbox)
	if err != nil {
		x.warnReplyIsKept(out, err)
	}
	return err == nil
}

func (x *exchange) warnReplyIsKept(out outgoing, why error) {
	x.warn(fmt.Sprintf("⚠ Cannot reply to %s — %s. The reply is kept.", safeLine(out.To, 40), safeError(why)))
}

// deliver takes a reply through its remaining stages, as described at the top of this file.
func (p *Pulse) deliver(key string, at stage, out outgoing, inbox string) error {
	if p.DryRun {
		return nil
	}
	hidden := filepath.Join(inbox, ".keeptime-"+p.handle+"-"+key+".tmp")
	if at == held {
		if err := safefile.RemoveOptional(hidden); err != nil { // it is ours, from a run that died here
			return err
		}
		if err := safefile.CreateShared(hidden, []byte(out.Content)); err != nil {
			return err
		}
		if err := safefile.Move(p.outbox(key, held).path, p.outbox(key, staged).path); err != nil {
			return err
		}
	}
	if safefile.Exists(hidden) {
		if err := underFreeName(inbox, out.FileName, func(path string) error { return safefile.Move(hidden, path) }); err != nil {
			return err
		}
	}
	if err := keepCopy(p.completed(), out.FileName, []byte(out.Content)); err != nil {
		return err
	}
	return moveInto(p.private("done"), key, p.outbox(key, staged).path)
}
