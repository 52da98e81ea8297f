package pulse

import (
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/pulse/shared"
)

const (
	// longestWait is the age past which a question gets no reply and no draft, and a draft is forgotten.
	longestWait = 30 * text.Day
	// keyPrefix is how much of a key a person has to type.
	keyPrefix = 8
)

// Draft is text that the owner has been shown, and that leaves only if they approve it. It is an answer from projects
// that are not shared, or a question to all teammates about a new project.
type Draft struct {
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

func (d Draft) isTeamQuestion() bool { return d.From == "" }

// Code is what `approve --accept` takes. Its first half finds the request, and its second half changes with the words
// and the files behind them.
func (d Draft) Code() string { return d.key[:keyPrefix] + keyOf(d.Text, d.Digest)[:8] }

func (p *Pulse) draftFile(key string) jsonFile[Draft] {
	return fileAt[Draft](p, p.local("drafts", key+".json"))
}

func (p *Pulse) isExpired(d Draft) bool { return p.now().Sub(d.Made) > longestWait }

// drafts returns the stored drafts, oldest first. In place of one that cannot be read, `approve` shows a new one.
func (p *Pulse) drafts() (drafts []Draft) {
	entries, _ := listFolder(p.local("drafts"))
	for _, entry := range entries {
		key, isJSON := strings.CutSuffix(entry.Name(), ".json")
		if d, err := p.draftFile(key).Load(); isJSON && err == nil && len(key) == keyLength {
			d.key = key
			drafts = append(drafts, d)
		}
	}
	slices.SortStableFunc(drafts, func(a, b Draft) int { return a.Made.Compare(b.Made) })
	return drafts
}

// draftAnswer returns an answer from the projects that a request is about, apart from those that have answered it. Its
// Text is "" if there are none.
func (s *session) draftAnswer(request Message, answered []string) Draft {
	if slices.Equal(answered, []string{request.ProjectID}) {
		return Draft{}
	}
	if s.draftFinder == nil {
		var texts []shared.Text
		for _, pr := range s.projects.All() {
			if s.whyLeftOut(pr) == "" {
				texts = append(texts, s.projects.Text(pr))
			}
		}
		s.draftFinder = new(shared.NewFinder(texts))
	}
	about, _ := s.draftFinder.Find(request.ProjectID, request.Task)
	about = slices.DeleteFunc(about, func(found shared.Found) bool { return slices.Contains(answered, found.Slug) })
	answer := shared.Compose(about, func(found shared.Found) []shared.Line { return found.Pick(len(about)) })
	if answer.Status != shared.Answered {
		return Draft{}
	}
	d := Draft{
		ID: request.RequestID, From: request.From, Question: text.Shorten(request.Task, longestQuestion), Text: answer.Result,
		Made: s.now().UTC(), key: request.key(), sources: answer.Sources,
	}
	var texts []shared.Text
	for _, found := range about {
		d.Slugs, texts = append(d.Slugs, found.Slug), append(texts, found.Text)
	}
	d.Digest = shared.Digest(texts...)
	return d
}

// unreadableProjects warns of the files that a draft could not take into account.
func (s *session) unreadableProjects() (warnings []string) {
	if s.draftFinder == nil {
		return nil
	}
	for _, pr := range s.projects.All() {
		if pr.Err != nil {
			warnings = append(warnings, "⚠ A project cannot be read, so no question finds it: "+safeError(pr.Err))
		}
	}
	return warnings
}
