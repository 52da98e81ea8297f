package sentence

import (
	"slices"
	"strings"
	"time"

	"keeptime/internal/schedule/spoken"
)

// openers address the program, and add no meaning.
var openers = []string{"please", "can you", "could you", "remind me", "nudge me", "tell me", "notify me", "ping me", "alert me", "warn me", "let me know"}

// parser takes words off the front of a sentence, and notes what they said. A method named take… reports whether it
// took any. To look ahead, copy the parser.
type parser struct {
	typed []string // the words that are left, as typed
	words []string // the same in lower case, without punctuation at the end
	now   time.Time

	watchParts

	when     spoken.Parts
	deadline bool // the time came after "by"
}

func (p *parser) parse() (Request, error) {
	if question, found := p.findQuestion(); found {
		request, err := question.parse()
		if err == nil || question.wantsAnswer {
			return request, err
		}
	}
	whole := *p
	for p.take(openers...) != "" {
		continue
	}
	if p.isWatch() {
		return p.parseWatch()
	}
	return whole.parseReminder()
}

// skip drops n words, and returns them as typed.
func (p *parser) skip(n int) string {
	taken := strings.Join(p.typed[:n], " ")
	p.typed = p.typed[n:]
	p.words = p.words[n:]
	return strings.TrimRight(taken, ".,!?;:")
}

// take consumes the first of the phrases that comes next, and returns it.
func (p *parser) take(phrases ...string) string {
	for _, phrase := range phrases {
		if words := strings.Fields(strings.ToLower(phrase)); len(p.words) >= len(words) && slices.Equal(p.words[:len(words)], words) {
			p.skip(len(words))
			return phrase
		}
	}
	return ""
}
