package delivery

import (
	"fmt"
	"slices"

	"keeptime/internal/delivery/sender"
)

const (
	// largestBatch bounds the bytes of several messages that go out as one.
	largestBatch = 32 << 10
	// Alerts that wait together go out as one message. Up to this many are given in full, and more as a list.
	mostFullAlerts = 4
	// A job's later alerts wait behind one that was refused, so that "recovered" does not come before "failed". After
	// this many refusals it may never be accepted, and they go ahead.
	refusalsBeforeOvertaking = 3
)

// batcher decides what each Send to one recipient carries.
type batcher struct {
	recipient recipient
	pending   []Message
	limit     int  // in characters; set once the destination has refused something longer
	singly    bool // set once the destination has refused a batch
	alerts    int  // how many were waiting at the start
}

// inSendingOrder is the order of arrival, except that the notices that a job took along follow its own output.
func inSendingOrder(messages []Message) []Message {
	lastOutput := map[string]int{}
	for _, m := range messages {
		if m.Kind == KindOutput {
			lastOutput[m.Job] = m.ID
		}
	}
	place := func(m Message) int {
		if m.Kind == KindNotice && lastOutput[m.Job] > m.ID {
			return 2*lastOutput[m.Job] + 1 // between that output and the next message
		}
		return 2 * m.ID
	}
	slices.SortStableFunc(messages, func(a, b Message) int { return place(a) - place(b) })
	return messages
}

func newBatcher(to recipient, messages []Message) batcher {
	b := batcher{recipient: to, pending: inSendingOrder(messages)}
	for _, m := range messages {
		if m.Kind == KindAlert {
			b.alerts++
		}
	}
	return b
}

// next returns the text to send, and how many messages it covers. One message may be covered only in part.
func (b *batcher) next() (count int, part string) {
	part, whole := b.fit(b.pending[0].Unsent())
	joined := b.among(b.pending[0])
	for count = 1; (whole || b.isListed(b.pending[0])) && !b.singly && count < len(b.pending); count++ {
		separator := b.separator(b.pending[count-1], b.pending[count])
		joined += separator + b.among(b.pending[count])
		message := joined
		if b.isListed(b.pending[0]) {
			message = fmt.Sprintf("%d alerts:\n%s", count+1, joined)
		}
		if _, fits := b.fit(message); separator == "" || len(message) > largestBatch || !fits {
			break
		}
		part = message
	}
	return count, part
}

func (b *batcher) isListed(m Message) bool { return m.Kind == KindAlert && b.alerts > mostFullAlerts }

// among is the text of a message that goes out together with others.
func (b *batcher) among(m Message) string {
	if b.isListed(m) && m.Brief != "" {
		return m.Brief
	}
	return m.Unsent()
}

// fit returns as much of the text as can be sent at once, and whether that is all of it.
func (b *batcher) fit(text string) (part string, whole bool) {
	part, _ = sender.Cut(text, b.limit)
	part, _ = b.recipient.Cut(part)
	return part, len(part) == len(text)
}

// separator is what stands between two messages that go out as one, or "" if they go out apart.
func (b *batcher) separator(first, second Message) string {
	switch {
	case first.Kind == KindOutput && second.Kind == KindNotice && first.Job == second.Job, b.isListed(first) && b.isListed(second):
		return "\n"
	case first.Kind == KindNotice && second.Kind == KindNotice,
		first.Kind == KindAlert && second.Kind == KindAlert:
		return "\n\n"
	}
	return ""
}

// skipRefused passes over the first message. While the destination is not known to be up, the message that has been
// refused least often comes next, so that a few bad ones cannot hide all the others.
func (b *batcher) skipRefused(isUp bool) {
	refused := b.pending[0]
	b.pending, b.limit = b.pending[1:], 0
	if refused.Kind == KindAlert && refused.Refusals < refusalsBeforeOvertaking {
		b.pending = slices.DeleteFunc(b.pending, func(m Message) bool { return m.Kind == KindAlert && m.Job == refused.Job })
	}
	if isUp || len(b.pending) == 0 {
		return
	}
	best := slices.MinFunc(b.pending, func(a, b Message) int { return a.Refusals - b.Refusals })
	b.pending = slices.Insert(slices.DeleteFunc(b.pending, func(m Message) bool { return m.entry == best.entry }), 0, best)
}
