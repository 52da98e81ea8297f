package sentence

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/schedule"
)

func (p *parser) parseReminder() (Request, error) {
	if p.take(watchVerbs...) != "" {
		return Request{}, errors.New("it names no state to look for")
	}
	for p.takeTime() || p.takeCadence() {
		continue
	}
	p.take("to", "about", "that", "of")
	// The text ends where all the rest is a time or a cadence.
	message := p.typed
	for end := range p.words {
		rest := *p
		rest.skip(end)
		for rest.takeTime() || rest.takeCadence() {
			continue
		}
		if len(rest.words) == 0 {
			message = message[:end]
			*p = rest
			break
		}
	}
	for i, word := range message {
		if isTimeLike(strings.ToLower(strings.TrimRight(word, ".,!?;:")), message[i+1:]) {
			return Request{}, fmt.Errorf("%q was not understood as a time", strings.Join(message[i:], " "))
		}
	}
	if len(message) == 0 || p.after.IsZero() && p.cadence == 0 || p.deadline {
		return Request{}, errors.New("it needs something to be reminded of, and when")
	}
	return Request{
		Subject: AboutText, Text: strings.TrimRight(strings.Join(message, " "), ",;:"),
		After: p.after, Cadence: p.cadence, Lifetime: p.lifetime,
	}, nil
}

// isTimeLike finds what is left of a time that was only partly understood.
func isTimeLike(word string, following []string) bool {
	_, notWeekday := schedule.ParseWeekday(word)
	startsNumber := len(following) > 0 && strings.ContainsAny(following[0][:1], "0123456789")
	return notWeekday == nil && len(word) > 5 || word == "at" && startsNumber ||
		slices.Contains([]string{"if", "when", "every", "tomorrow", "today", "tonight", "weekend", "before", "after", "except"}, word) ||
		len(following) == 0 && slices.Contains([]string{"next", "last", "other", "or", "and", "not"}, word)
}
