package delivery

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// A runner gets its notices out in one of three ways, depending on what started it.
//
//   - `reconcile tick` sends from the queue itself. The runner only addresses the notices, and prints none.
//   - A full scheduler delivers what the runner prints. The notices stay in the queue, marked as printed, until the
//     host's record of the run says that they arrived. See RecordOutcome.
//   - A person or a script reads the output. Printing is then the delivery, unless the workspace is on a full scheduler.

// envDeliver holds, as JSON, the destination of a job that tick runs and that delivers.
const envDeliver = "KEEPTIME_DELIVER"

// TickEnv is the variable by which tick tells a job where its messages go.
func TickEnv(to adapters.Delivery) string {
	if to == (adapters.Delivery{}) {
		return envDeliver + "="
	}
	encoded, _ := json.Marshal(to) // strings and a bool always encode
	return envDeliver + "=" + string(encoded)
}

// tickDestination is the zero value unless tick started this process, for a job that delivers.
func tickDestination() (to adapters.Delivery) {
	_ = json.Unmarshal([]byte(os.Getenv(envDeliver)), &to)
	return to
}

// Reaches reports whether what this process publishes will arrive by the route. It will not if the profile has
// changed and the job has not been applied since.
func Reaches(route state.Route) bool {
	installed := os.Getenv(workspace.EnvRoute)
	return installed == "" || installed == route.Fingerprint()
}

// StderrMayReachOwner reports whether a runner has to keep its errors off stderr. OpenClaw sends that on as a message,
// at any hour, if it has started a job that delivers. Everywhere else, stderr is where a failed run's cause is looked for.
func StderrMayReachOwner() bool {
	job := os.Getenv(workspace.EnvJob)
	isKept := job != "" && os.Getenv(workspace.EnvStderrKept) == job
	return !isKept && os.Getenv(workspace.EnvAlertsOwner) == "" && os.Getenv(workspace.EnvRoute) != "none"
}

// Publication is what a runner should print.
type Publication struct {
	Text    string // "" if there is nothing to print
	Notices int    // how many go out with it
	// Printed, if not nil, has to be called once the Text has been printed.
	Printed func() error
}

// Intro returns the text that goes before a number of notices, which may be 0.
type Intro func(notices int) string

// Peek returns what Publish would give a person, and changes nothing.
func (c Queue) Peek(intro Intro) (Publication, error) {
	waiting, err := Waiting(c.Dir)
	batch := c.firstBatch(waiting)
	return Publication{Text: text.Inert(compose(intro, batch)), Notices: len(batch)}, err
}

// Publish gets the waiting notices on their way, after an introduction. The caller has made sure that the owner may
// be sent messages now. Beside an error, the publication is still to be printed.
func (c Queue) Publish(ctx context.Context, intro Intro) (Publication, error) {
	recheckErr := c.recheckNudges(ctx, func(Message) bool { return true })
	publication, err := c.publish(ctx, intro)
	return publication, errors.Join(err, recheckErr)
}

func (c Queue) publish(ctx context.Context, intro Intro) (Publication, error) {
	job := os.Getenv(workspace.EnvJob)
	if to := tickDestination(); to != (adapters.Delivery{}) {
		return c.publishToTick(ctx, intro, job, to)
	}
	if job == "" && len(state.LastApply(c.Dir).Places) == 0 {
		return c.publishToReader(ctx, intro)
	}
	host, delivers := c.senders().Host.(adapters.Gateway)
	switch {
	case !delivers:
		return c.publishToReader(ctx, intro)
	case job == "": // the host has not started this run, and will not deliver it
		return c.Peek(intro)
	}
	return c.publishToHost(ctx, intro, job, host)
}

func (c Queue) publishToTick(ctx context.Context, intro Intro, job string, to adapters.Delivery) (Publication, error) {
	waiting, err := c.load(ctx)
	// Notices that are already addressed need no change, unless they are to follow an introduction.
	introduces := intro(1) != ""
	toOwner := c.loadOwner().isOwner(to)
	count := 0
	for _, m := range waiting {
		if m.Kind != KindNotice || c.holdsBack(m) || m.isAddressed() && !introduces {
			continue
		}
		taken := m.Job == job && m.Delivery == to && m.Printed.IsZero()
		if !taken && toOwner && m.isForOwner() {
			var updateErr error
			taken, updateErr = update(ctx, m, func(m *Message) bool {
				m.Job, m.Delivery, m.Printed = job, to, time.Time{}
				return true
			})
			err = cmp.Or(err, updateErr)
		}
		if taken {
			count++
		}
	}
	return Publication{Text: text.Inert(intro(count)), Notices: count}, err
}

func (c Queue) publishToHost(ctx context.Context, intro Intro, job string, host adapters.Gateway) (Publication, error) {
	waiting, err := c.load(ctx)
	printed := time.Now() // the real time, to be compared with the host's
	var batch []Message
	for _, m := range c.firstBatch(slices.DeleteFunc(waiting, Message.isAddressed)) { // Flush sends the addressed ones
		taken, updateErr := update(ctx, m, func(m *Message) bool {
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
		_, keepErr := c.keep(ctx, 0, Message{Kind: KindOutput, Job: job, Text: own, Queued: c.now(), Printed: printed})
		err = cmp.Or(err, keepErr)
	}
	return Publication{Text: host.Literal(text.Inert(compose(intro, batch))), Notices: len(batch)}, err
}

func (c Queue) publishToReader(ctx context.Context, intro Intro) (Publication, error) {
	if idle, err := c.Peek(intro); idle.Notices == 0 {
		return idle, err
	}
	// The lock lasts until the notices have been printed, so that two runners do not both print them.
	unlock, err := safefile.Lock(ctx, c.Dir.State("hand-over.lock"), 5*time.Second)
	if err != nil {
		if errors.Is(err, safefile.ErrLocked) {
			err = nil
		}
		return Publication{Text: text.Inert(intro(0))}, err
	}
	waiting, err := c.load(ctx)
	batch := c.firstBatch(waiting)
	return Publication{Text: text.Inert(compose(intro, batch)), Notices: len(batch), Printed: func() error {
		defer unlock()
		var problems []error
		for _, m := range batch {
			problems = append(problems, finish(ctx, m, c.now()))
		}
		c.main().prune(c.now())
		return errors.Join(problems...)
	}}, err
}

// firstBatch returns as many of the owner's notices as fit one message, oldest first. It leaves out those that a host
// has been given.
func (c Queue) firstBatch(waiting []Message) (batch []Message) {
	size := 0
	for _, m := range waiting {
		if m.Kind != KindNotice || !m.isForOwner() || !m.Printed.IsZero() || c.holdsBack(m) {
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

func compose(intro Intro, batch []Message) string {
	texts := make([]string, len(batch))
	for i, m := range batch {
		texts[i] = m.Unsent()
	}
	return strings.Trim(intro(len(batch))+"\n"+strings.Join(texts, "\n\n"), "\n")
}

// RecordOutcome acts on a host's word about a message that was printed for it. One that arrived leaves the queue. Any other
// is addressed, so that the next Flush sends it again.
func (q Queue) RecordOutcome(ctx context.Context, m Message, arrived bool, to adapters.Delivery) error {
	if arrived {
		defer folderOf(m).prune(q.now())
		return finish(ctx, m, q.now())
	}
	_, err := update(ctx, m, func(current *Message) bool {
		unchanged := current.Printed.Equal(m.Printed)
		current.Printed, current.Delivery = time.Time{}, to
		return unchanged
	})
	return err
}
