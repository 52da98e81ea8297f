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

// recall puts back the notices that a killed run had printed, since its output went nowhere.
func recall(ctx context.Context, job adapters.Job, started time.Time) error {
	if !delivers(job) {
		return nil
	}
	return delivery.Recall(ctx, workspace.Dir(job.Workspace), job.Key, started)
}
