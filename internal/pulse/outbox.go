package pulse

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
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
)

// reply is a message that waits in the outbox: a response, or a request of pulse.broadcast_new.
type reply struct {
	To          string `json:"to"`
	DisplayName string `json:"display_name,omitempty"`
	Project     string `json:"project,omitempty"`  // the project that its facts came from
	Question    string `json:"question,omitempty"` // the one that it answers
	Broadcast   bool   `json:"broadcast,omitempty"`
	FileName    string `json:"file_name"`
	Content     string `json:"content"`
}

func (p *Pulse) outbox(key, stage string) safefile.Store[reply] {
	return safefile.Store[reply]{Path: p.private("outbox", key+stage)}
}

func (p *Pulse) compose(request message, a answer) (reply, error) {
	response := message{Type: typeResponse, RequestID: request.RequestID, ProjectID: request.ProjectID, From: p.handle, CreatedAt: p.now().Format(time.RFC3339), answer: a}
	content, err := response.encode()
	return reply{To: request.From, DisplayName: request.displayName, Question: text.Shorten(request.Task, 2000), FileName: response.fileName(p.now()), Content: string(content)}, err
}

// send delivers every reply whose teammate can be reached. It returns those that went, by key, and warns of
// each teammate whose replies stay.
func (p *poll) send() (sent map[string]reply, err error) {
	entries, err := listFolder(p.private("outbox"))
	sent = map[string]reply{}
	for _, entry := range entries {
		stage := filepath.Ext(entry.Name())
		key := strings.TrimSuffix(entry.Name(), stage)
		if stage != held && stage != staged {
			continue
		}
		r, loadErr := p.outbox(key, stage).Load()
		warning := ""
		switch found := p.team.sender(r.To, r.DisplayName); {
		case loadErr != nil:
			err = errors.Join(err, loadErr)
		case len(found) != 1:
			warning = whyStranded(r, len(found))
		case stage == held && !p.hasSeen(key) && p.projects.anyPrivate(r.Project):
			warning = fmt.Sprintf("⚠ A reply to %s stays held: %s is no longer shared.", safeLine(r.To, 40), safeLine(r.Project, 100))
		case !p.DryRun:
			if sendErr := p.recheckAndDeliver(key, stage, r, found[0].Inbox); sendErr != nil {
				warning = fmt.Sprintf("⚠ Cannot reply to %s — %s. The reply is kept.", safeLine(r.To, 40), safeLine(sendErr.Error(), 300))
			} else {
				sent[key] = r
			}
		}
		if warning != "" {
			p.warnOnce(warning)
		}
	}
	return sent, err
}

// recheckAndDeliver delivers a reply. One that has waited is first checked against today's markers.
func (p *poll) recheckAndDeliver(key, stage string, r reply, inbox string) (err error) {
	if stage == held && !p.hasSeen(key) {
		r, err = p.withoutMarked(key, r)
	}
	if err != nil {
		return err
	}
	return p.deliver(key, stage, r, inbox)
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
	return moveInto(p.private("done"), key, p.outbox(key, staged).Path)
}
