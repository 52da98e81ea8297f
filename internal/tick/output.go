package tick

import (
	"context"
	"errors"
	"fmt"

	"keeptime/adapters"
	"keeptime/internal/alert"
	"keeptime/internal/base/text"
	"keeptime/internal/delivery"
	"keeptime/internal/health"
	"keeptime/internal/owner"
	"keeptime/internal/workspace"
)

func delivers(job adapters.Job) bool { return job.Delivery != adapters.Delivery{} }

// messageFor returns what a run has to say to the job's destination. Output from a run that failed ends with the
// failure, so that it cannot be taken for a whole result.
func messageFor(job adapters.Job, run adapters.Run, stdout string) string {
	message := delivery.FromOutput(stdout)
	if !delivers(job) || message == "" {
		return ""
	}
	if run.Outcome.Bad() {
		if health.Quotes(run, message) {
			run.Error = ""
		}
		message += "\n\n" + text.Inert("✗ "+job.Name()+" "+run.String())
	}
	return message
}

// alertsGoTo reports whether the job's alerts go to the destination with this digest.
func alertsGoTo(job adapters.Job, digest string) bool {
	if digest == "" {
		return false
	}
	route, _ := owner.CurrentRoute(workspace.Dir(job.Workspace)) // the heartbeat reports what cannot be read
	to := alert.Destination(job.Supervision, route != nil)
	if to.Owner && route != nil {
		to = route.Delivery
	}
	return delivery.Digest(to) == digest
}

func (t *Ticker) post(ctx context.Context, job adapters.Job, message string) error {
	if message == "" {
		return nil
	}
	_, err := t.courier(job).Post(ctx, delivery.Message{Kind: delivery.KindOutput, Job: job.Key, Delivery: job.Delivery, Text: message})
	if err != nil {
		return fmt.Errorf("%s: %w", job.Key, err)
	}
	return nil
}

// flush sends what waits in the queue, and returns why a message of this job still does. A destination that has just
// started to fail is an error, so that the host reports it once. A job that neither delivers nor alerts sends nothing.
func (t *Ticker) flush(ctx context.Context, job adapters.Job, byHand bool) (unsent string, err error) {
	if !delivers(job) && job.NoAlert {
		return "", nil
	}
	courier := t.courier(job)
	courier.Impatient = byHand
	flushed, err := courier.Flush(ctx)
	for _, failure := range flushed.NewFailures {
		err = errors.Join(err, fmt.Errorf("a message is kept, and will be tried again: %w", failure))
	}
	return unsentReason(job, flushed.Waiting), err
}

func unsentReason(job adapters.Job, waiting []delivery.Message) string {
	for _, message := range waiting {
		if message.Job == job.Key && message.Error != "" {
			return message.Error
		}
	}
	return ""
}
