package sentence

import (
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/schedule/spoken"
)

// A reminder can only repeat its text, so it is no answer to "tell me what is left in the sprint". This file reads such
// a question. Only one about the sprint's tickets can be answered.

var (
	// answerRequests ask for the answer to a question after them. "Remind me" asks for its words.
	answerRequests = []string{
		"tell me", "tell us", "let me know", "let us know", "lmk", "show me", "show us", "send me", "give me", "message me", "text me", "dm me",
		"ping me", "notify me", "alert me", "warn me", "inform me", "update me", "want to know", "need to know", "like to know",
	}
	// ticketQuestions may ask for tickets without naming them: "what is left".
	ticketQuestions = []string{"what", "what's", "whats", "which", "how many"}
	otherQuestions  = []string{
		"whether", "how", "how's", "who", "who's", "whose", "where", "where's", "why", "the status", "the number of", "the weather", "the price",
	}
)

// question has the words from the question word on, and the times that came before it.
type question struct {
	parser
	wantsAnswer bool // it follows one of answerRequests
	afterText   bool // other words came before the request
}

// findQuestion finds a question where the text of a reminder would start, or after a request for an answer.
func (p *parser) findQuestion() (question, bool) {
	whole := *p
	r := reminder{parser: &whole, used: make([]bool, len(p.words))}
	r.readOpening()
	q := question{parser: whole.part(r.first, len(p.words))}
	for i := range p.words {
		end := i + spoken.Starts(p.words[i:], answerRequests...)
		inText := r.connector == "to" && i >= r.first || r.connector == "that" // "remind me to ask Bob to tell me what…"
		isReminder := spoken.Starts(p.words[end:], "a", "an") > 0              // "give me a reminder"
		if end > i && !inText && !isReminder && !p.isQuoted(i) {
			q = question{parser: whole.part(max(end, r.first), len(p.words)), wantsAnswer: true, afterText: i > r.first+1}
			break
		}
	}
	for q.takeCadence() || q.takeTime() || q.take("about", "on", "please") != "" {
		continue
	}
	return q, q.lengthOf(slices.Concat(ticketQuestions, otherQuestions)...) > 0
}

// parse reads the question as a watch on the sprint, or refuses it.
func (q question) parse() (Request, error) {
	refusal := fmt.Errorf(`%q asks for an answer, and a reminder only repeats its text; say it like "remind me at 9 to check …", `+
		`"tell me at 9 if #482 is not merged" or "on weekdays at 9 tell me what is left in my sprint"`, strings.Join(q.typed, " "))
	q.tickets = q.take(ticketQuestions...) != ""
	if q.afterText || !q.tickets && q.take("whether") == "" || !slices.Equal(q.targets(), []Target{{Kind: Sprint}}) {
		return Request{}, refusal
	}
	q.said = q.words
	request, err := q.readSprint()
	if err != nil || request.After.IsZero() && request.Repeat.IsZero() && request.Cadence == 0 {
		return Request{}, refusal
	}
	request.Once = request.Repeat.IsZero() && request.Cadence == 0
	return request, nil
}

// readSprint reads the rest as a condition. "Left" is a filler in "left in review", and a state in "left in the sprint".
func (q question) readSprint() (Request, error) {
	for i := range q.words {
		n := spoken.Starts(q.words[i:], "left to do", "left", "remains")
		if n == 0 {
			continue
		}
		open := q.parser
		open.words = slices.Concat(q.words[:i], []string{"remaining"}, q.words[i+n:])
		open.typed = slices.Concat(q.typed[:i], []string{"remaining"}, q.typed[i+n:])
		if request, err := open.readCondition("if", Targets{}, ""); err == nil {
			return request, nil
		}
	}
	return q.readCondition("if", Targets{}, "")
}
