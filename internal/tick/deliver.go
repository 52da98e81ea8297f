package tick

import (
	"context"
	"fmt"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/child"
	"keeptime/internal/base/text"
	"keeptime/internal/delivery"
	"keeptime/internal/owner"
	"keeptime/internal/workspace"
)

func delivers(job adapters.Job) bool { return job.Delivery != adapters.Delivery{} }

// keep puts a delivering job's stdout into the outbox, whether the job succeeded or not, as OpenClaw would send it.
func keep(ctx context.Context, job adapters.Job, output child.Result, started time.Time) error {
	message := strings.TrimSpace(text.Printable(string(output.Stdout)))
	if !delivers(job) || message == "" || message == delivery.NoReply {
		return nil
	}
	if output.Cut {
		message += "\n(cut at " + text.Size(outputLimit) + ")"
	}
	if err := delivery.Enqueue(ctx, job, message, started); err != nil {
		return fmt.Errorf("%s: cannot keep its message: %w\n%s", job.Key, err, message)
	}
	return nil
}

// flush returns why a message of this job could not be sent. A job that does not deliver never sends anything.
func (t *Ticker) flush(ctx context.Context, job adapters.Job) (failure string, err error) {
	if !delivers(job) {
		return "", nil
	}
	waiting, err := delivery.Flush(ctx, workspace.Dir(job.Workspace), t.Clock.Now)
	return failureOf(job, waiting), err
}

func failureOf(job adapters.Job, waiting []delivery.Message) string {
	for _, message := range waiting {
		if message.Job == job.Key && message.Error != "" {
			return message.Error
		}
	}
	return ""
}

func recall(ctx context.Context, job adapters.Job, started time.Time) error {
	if !delivers(job) {
		return nil
	}
	return delivery.Recall(ctx, workspace.Dir(job.Workspace), job.Key, started)
}

func isReminder(job adapters.Job) bool { return strings.HasSuffix(job.Key, ":"+workspace.ReminderName) }

// wouldBeSilenced keeps a late reminder from spending its slot inside the quiet window, where it says nothing.
func wouldBeSilenced(job adapters.Job, now time.Time) bool {
	return isReminder(job) && owner.IsQuiet(workspace.Dir(job.Workspace), now)
}

// supersede withdraws a reminder that never got out, as a new one is about to say what holds now. The notices
// that it carried wait again.
func supersede(ctx context.Context, job adapters.Job, now time.Time) error {
	if !isReminder(job) || wouldBeSilenced(job, now) {
		return nil
	}
	_, err := delivery.Discard(ctx, workspace.Dir(job.Workspace), func(m delivery.Message) bool { return m.Job == job.Key },
		func(m delivery.Message) error { return recall(ctx, job, m.Queued) })
	return err
}
