package delivery

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/state"
)

// Publication is what a runner should print.
type Publication struct {
	Text    string // "" if there is nothing to print
	Notices int    // how many go out with it
	// Printed, if not nil, has to be called once the Text has been printed.
	Printed func() error
}

// Intro returns the text that goes before a number of notices, which may be 0.
type Intro func(notices int) string

// Peek returns what Publish would give a person outside the quiet window, and changes nothing.
func (q Queue) Peek(intro Intro) (Publication, error) {
	waiting, err := Waiting(q.Dir)
	return compose(intro, firstBatch(waiting)), err
}

// Publish gets the waiting notices on their way, after an introduction. In the quiet window, it takes only those that
// are on time. Beside an error, the publication is still to be printed. The way depends on what started the runner:
//
//   - `reconcile tick` sends from the queue itself. The runner only addresses the notices, and prints none.
//   - A full scheduler delivers what the runner prints. The notices stay in the queue, marked as printed, until the
//     host's record of the run says that they arrived. See RecordOutcome.
//   - A person or a script reads the output. Printing is then the delivery, unless the workspace is on a full scheduler.
func (q Queue) Publish(ctx context.Context, intro Intro) (Publication, error) {
	owner, l := q.loadOwner(), currentLaunch()
	waiting, problems := q.load(ctx)
	notices, recheckErr := q.recheckNudges(ctx, owner, slices.DeleteFunc(waiting, func(m Message) bool {
		return m.Kind != KindNotice || owner.isQuiet(q.now()) && !IsOnTime(m.Due, q.now())
	}))

	var out Publication
	var err error
	if l.deliverTo != (adapters.Delivery{}) {
		out, err = q.publishToTick(ctx, intro, notices, l, owner.isOwner(l.deliverTo))
	} else if host := q.deliveringHost(l); host == nil {
		out, err = q.publishToReader(ctx, intro, notices)
	} else if l.job != "" {
		out, err = q.publishToHost(ctx, intro, notices, l.job)
		out.Text = host.Literal(out.Text)
	} else { // the host has not started this run, and will not deliver it
		out = compose(intro, firstBatch(notices))
	}
	return out, errors.Join(append(problems, recheckErr, err)...)
}

// deliveringHost returns the workspace's host if it delivers what jobs print, or else nil.
func (q Queue) deliveringHost(l launch) adapters.Gateway {
	if l.job == "" && len(state.LastApply(q.Dir).Places) == 0 { // nothing has been installed
		return nil
	}
	return q.senders().Host
}

// Literal rewrites text that a job is about to print, so that its host delivers it as written.
func (q Queue) Literal(message string) string {
	if host := q.senders().Host; host != nil {
		return host.Literal(message)
	}
	return text.Inert(message)
}

func (q Queue) publishToTick(ctx context.Context, intro Intro, notices []Message, l launch, toOwner bool) (out Publication, err error) {
	introduces := intro(1) != ""
	for _, m := range notices {
		if m.isAddressed() && !introduces { // it is on its way, and has no introduction to follow
			continue
		}
		taken := m.Job == l.job && m.Delivery == l.deliverTo && m.Printed.IsZero()
		if !taken && toOwner && m.isForOwner() {
			var updateErr error
			taken, updateErr = q.update(ctx, m, func(m *Message) bool {
				m.Job, m.Delivery, m.Printed = l.job, l.deliverTo, time.Time{}
				return true
			})
			err = cmp.Or(err, updateErr)
		}
		if taken {
			out.Notices++
		}
	}
	out.Text = text.Inert(intro(out.Notices))
	return out, err
}

func (q Queue) publishToHost(ctx context.Context, intro Intro, notices []Message, job string) (_ Publication, err error) {
	printed := time.Now() // the real time, to be compared with the host's
	var batch []Message
	for _, m := range firstBatch(slices.DeleteFunc(notices, Message.isAddressed)) { // Flush sends the addressed ones
		taken, updateErr := q.update(ctx, m, func(m *Message) bool {
			free := m.Printed.IsZero() && !m.isAddressed()
			m.Job, m.Printed = job, printed
			return free
		})
		err = cmp.Or(err, updateErr)
		if taken {
			batch = append(batch, m)
		}
	}
	if own := intro(len(batch)); own != "" {
		_, keepErr := q.keep(ctx, 0, Message{Kind: KindOutput, Job: job, Text: own, Queued: q.now(), Printed: printed})
		err = cmp.Or(err, keepErr)
	}
	return compose(intro, batch), err
}

func (q Queue) publishToReader(ctx context.Context, intro Intro, notices []Message) (Publication, error) {
	if len(firstBatch(notices)) == 0 {
		return compose(intro, nil), nil
	}
	// The lock lasts until the notices have been printed, so that two runners do not both print them.
	unlock, err := safefile.Lock(ctx, q.Dir.State("hand-over.lock"), 5*time.Second)
	if errors.Is(err, safefile.ErrLocked) {
		return compose(intro, nil), nil
	} else if err != nil {
		return compose(intro, nil), err
	}
	batch := firstBatch(q.reload(notices))
	out := compose(intro, batch)
	out.Printed = func() error {
		defer unlock()
		defer q.prune()
		return q.markDelivered(ctx, batch...)
	}
	return out, nil
}

// firstBatch returns as many of the owner's notices as fit one message, oldest first. It leaves out those that a host
// has been given.
func firstBatch(waiting []Message) (batch []Message) {
	size := 0
	for _, m := range waiting {
		if m.Kind != KindNotice || !m.isForOwner() || !m.Printed.IsZero() {
			continue
		}
		size += len(m.Text)
		if len(batch) > 0 && size > largestBatch {
			break
		}
		batch = append(batch, m)
	}
	return batch
}

func compose(intro Intro, batch []Message) Publication {
	texts := make([]string, len(batch))
	for i, m := range batch {
		texts[i] = m.Unsent()
	}
	return Publication{Text: text.Inert(strings.Trim(intro(len(batch))+"\n"+strings.Join(texts, "\n\n"), "\n")), Notices: len(batch)}
}

// RecordOutcome acts on a host's word about a message that was printed for it. One that arrived leaves the queue. Any
// other is addressed, so that the next Flush sends it again.
func (q Queue) RecordOutcome(ctx context.Context, m Message, arrived bool, to adapters.Delivery) error {
	if arrived {
		defer q.prune()
		return q.markDelivered(ctx, m)
	}
	_, err := q.update(ctx, m, func(current *Message) bool {
		unchanged := current.Printed.Equal(m.Printed)
		current.Printed, current.Delivery = time.Time{}, to
		return unchanged
	})
	return err
}
