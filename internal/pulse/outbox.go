package pulse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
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
// request's, and a response that has been ingested leaves done/KEY too; that is how a second copy of either is known.

const (
	held   = ".held"
	staged = ".staged"
	// longestQuestion is how many characters of a question are kept with its reply, and shown to the owner.
	longestQuestion = 2000
)

// reply is a message that waits in the outbox: a response, or a request of pulse.broadcast_new.
type reply struct {
	To          string `json:"to"`
	DisplayName string `json:"display_name,omitempty"`
	Project     string `json:"project,omitempty"`  // the project that its facts came from
	Question    string `json:"question,omitempty"` // the one that it answers
	Broadcast   bool   `json:"broadcast,omitempty"`
	// ByOwner is true of words that the owner wrote or approved. Any other reply is only good in the poll that made it.
	ByOwner  bool   `json:"by_owner,omitempty"`
	FileName string `json:"file_name"`
	Content  string `json:"content"`
}

func (p *Pulse) outbox(key, stage string) safefile.Store[reply] {
	return safefile.Store[reply]{Path: p.private("outbox", key+stage)}
}

// compose is the one place that writes a response.
func (p *Pulse) compose(request message, response shared.Response) (reply, error) {
	m := message{Answer: response.Answer()}
	m.Request = shared.Request{Type: typeResponse, RequestID: request.RequestID, ProjectID: request.ProjectID, From: p.handle, CreatedAt: p.now().Format(time.RFC3339)}
	content, err := m.encode()
	return reply{
		To: request.From, DisplayName: request.displayName, Project: strings.Join(response.Slugs, ", "),
		Question: text.Shorten(request.Task, longestQuestion), FileName: m.fileName(p.now()), Content: string(content),
	}, err
}

// send delivers every reply whose teammate can be reached. It returns the keys of those that went, and warns of each
// teammate whose replies stay.
func (p *poll) send(ctx context.Context) (sent map[string]bool, err error) {
	entries, err := listFolder(p.private("outbox"))
	sent = map[string]bool{}
	for _, entry := range entries {
		stage := filepath.Ext(entry.Name())
		key := strings.TrimSuffix(entry.Name(), stage)
		if stage != held && stage != staged {
			continue
		}
		r, loadErr := p.outbox(key, stage).Load()
		switch found := p.team.sender(r.To, r.DisplayName); {
		case loadErr != nil:
			err = errors.Join(err, loadErr)
		case len(found) != 1:
			p.warnOnce(whyStranded(r, len(found)))
		case p.DryRun:
		default:
			send := p.deliver
			if !p.written[key] {
				send = func(key, stage string, r reply, inbox string) error { return p.sendWaiting(ctx, key, stage, r, inbox) }
			}
			if sendErr := send(key, stage, r, found[0].Inbox); sendErr != nil {
				p.warnOnce(fmt.Sprintf("⚠ Cannot reply to %s — %s. The reply is kept.", safeLine(r.To, 40), safeLine(sendErr.Error(), 300)))
			} else {
				sent[key] = true
			}
		}
	}
	return sent, err
}

// sendWaiting delivers what an earlier run left in the outbox. Unless the words are the owner's, the question is
// answered anew, from what is shared now.
func (p *poll) sendWaiting(ctx context.Context, key, stage string, r reply, inbox string) error {
	waited, err := parseMessage(r.FileName, []byte(r.Content))
	if err != nil {
		return err
	}
	o := outcome{kind: heldReplySent, message: waited, project: r.Project, reply: waited.Answer}
	o.message.From, o.message.displayName, o.message.Task = r.To, r.DisplayName, cmp.Or(waited.Task, r.Question)
	switch {
	case stage == staged || r.ByOwner:
	case waited.Status == shared.Answered && len(waited.Sources) == 0 && p.Settings.Answers != AnswerCommand: // from no project, so the owner's
	case r.Broadcast: // from before approvals
		p.warnOnce(fmt.Sprintf("⚠ A question about %s was not sent to %s, since you have not approved it; `pulse-poll ask` sends one.", safeLine(r.Project, 100), safeLine(r.To, 40)))
		return os.Remove(p.outbox(key, held).Path)
	default:
		o.message.Type, o.message.Answer = typeRequest, shared.Answer{}
		response, err := p.respond(ctx, o.message)
		if err == nil {
			r, err = p.compose(o.message, response)
		}
		if err == nil {
			err = p.outbox(key, held).Save(r)
		}
		if err != nil {
			return err
		}
		o.project, o.reply = r.Project, response.Answer()
		if waited.Result != o.reply.Result && o.reply.Status != shared.Answered {
			o.withheld = waited.Result
		}
	}
	if err := p.deliver(key, stage, r, inbox); err != nil || r.Broadcast {
		return err
	}
	if err := p.tell(ctx, key, o); err != nil {
		p.warnOnce("⚠ " + safeLine(err.Error(), 300))
	}
	return nil
}

// deliver takes a reply through its remaining stages, as described at the top of this file.
func (p *Pulse) deliver(key, stage string, r reply, inbox string) error {
	hidden := filepath.Join(inbox, ".keeptime-"+p.handle+"-"+key+".tmp")
	if stage == held {
		if err := os.Remove(hidden); err != nil && !errors.Is(err, os.ErrNotExist) { // ours, from a run that died here
			return err
		}
		if err := safefile.CreateShared(hidden, []byte(r.Content)); err != nil {
			return err
		}
		if err := safefile.Move(p.outbox(key, held).Path, p.outbox(key, staged).Path); err != nil {
			return err
		}
	}
	if r.Broadcast && safefile.Exists(filepath.Join(inbox, r.FileName)) { // another of our machines has sent it
		if err := os.Remove(hidden); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	if safefile.Exists(hidden) {
		if err := underFreeName(inbox, r.FileName, func(path string) error { return safefile.Move(hidden, path) }); err != nil {
			return err
		}
	}
	if !r.Broadcast {
		if err := keepCopy(p.completed(), r.FileName, []byte(r.Content)); err != nil {
			return err
		}
	}
	return moveInto(p.private("done"), key, p.outbox(key, staged).Path)
}
