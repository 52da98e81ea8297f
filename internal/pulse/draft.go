package pulse

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/pulse/shared"
)

// longestWait is the age past which a question gets no reply and no draft, and a draft is forgotten.
const longestWait = 30 * text.Day

// draft is text that the owner has been shown, and that leaves only if they approve it: an answer from projects that
// are not shared, or a question to all teammates about a new project.
type draft struct {
	ID       string    `json:"id"`                    // as `approve` takes it
	From     string    `json:"from_handle,omitempty"` // who asked, for an answer
	Question string    `json:"question,omitempty"`
	Slugs    []string  `json:"projects"`
	Text     string    `json:"text"`
	Digest   string    `json:"digest"` // of the files that it was made from
	Made     time.Time `json:"made"`

	key     string
	sources []string
}

func (d draft) isQuestion() bool { return d.From == "" }

// code names these words for this request, from files as they are now. It starts as the key does.
func (d draft) code() string { return d.key[:keyPrefix] + keyOf(d.Text, d.Digest)[:8] }

// keyPrefix is how much of a key tells a request from the others.
const keyPrefix = 8

func (p *Pulse) draftFile(key string) safefile.Store[draft] {
	return safefile.Store[draft]{Path: p.local("drafts", key+".json")}
}

func (p *Pulse) dropDraft(key string) error {
	if err := os.Remove(p.draftFile(key).Path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// drafts returns those that wait, oldest first. For one that cannot be read, `approve` shows a new one.
func (p *Pulse) drafts() (waiting, expired []draft) {
	entries, _ := listFolder(p.local("drafts"))
	for _, entry := range entries {
		key, isDraft := strings.CutSuffix(entry.Name(), ".json")
		d, err := p.draftFile(key).Load()
		if d.key = key; !isDraft || err != nil || filepath.Ext(key) != "" || len(key) < keyPrefix {
			continue
		}
		if p.now().Sub(d.Made) > longestWait {
			expired = append(expired, d)
		} else {
			waiting = append(waiting, d)
		}
	}
	slices.SortStableFunc(waiting, func(a, b draft) int { return a.Made.Compare(b.Made) })
	return waiting, expired
}

// drafter finds questions in the project files, for the owner's eyes alone.
type drafter struct {
	*sharing
	finder *shared.Finder // nil until it is needed, because it reads every file
}

// draftFor returns an answer from the projects that a request is about, apart from those that have answered it. Its
// Text is "" if there are none.
func (d *drafter) draftFor(request message, answered []string) draft {
	if len(answered) == 1 && answered[0] == request.ProjectID {
		return draft{}
	}
	if d.finder == nil {
		var texts []shared.Text
		for _, pr := range d.projects.All() {
			if d.whyLeftOut(pr) == "" {
				texts = append(texts, d.projects.Text(pr))
			}
		}
		d.finder = new(shared.NewFinder(texts))
	}
	about, _ := d.finder.Find(request.ProjectID, request.Task)
	about = slices.DeleteFunc(about, func(found shared.Found) bool { return slices.Contains(answered, found.Slug) })
	answer := shared.Compose(about, func(found shared.Found) []shared.Line { return found.Pick(len(about)) })
	if answer.Status != shared.Answered {
		return draft{}
	}
	made := draft{
		ID: request.RequestID, From: request.From, Question: text.Shorten(request.Task, longestQuestion), Text: answer.Result,
		Made: d.now().UTC(), key: request.key(), sources: answer.Sources,
	}
	var texts []shared.Text
	for _, found := range about {
		made.Slugs, texts = append(made.Slugs, found.Slug), append(texts, found.Text)
	}
	made.Digest = shared.Digest(texts...)
	return made
}

// unreadable warns of the project files that the drafter wanted and could not read.
func (d *drafter) unreadable() (warnings []string) {
	if d == nil || d.finder == nil {
		return nil
	}
	for _, pr := range d.projects.All() {
		if pr.Err != nil {
			warnings = append(warnings, "⚠ A project cannot be read, so no question finds it: "+safeLine(pr.Err.Error(), 300))
		}
	}
	return warnings
}
