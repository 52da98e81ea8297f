package remind

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"keeptime/internal/cli"
	"keeptime/internal/owner"
)

// Reply is the owner's answer to a request. All of it may be left out.
type Reply struct {
	Text string
	Relay
}

// Answer closes a request, and keeps the answer with it. Doing the same again is no error. The question about the
// rhythm stays open, because only a change of the profile settles it.
func (b Backlog) Answer(ctx context.Context, id string, reply Reply, settings Settings) (cli.Result, error) {
	answer, ref := strings.TrimSpace(reply.Text), strings.TrimSpace(reply.Ref)
	if err := settings.checkSender(reply.Relay, "answers a request"); err != nil {
		return cli.Result{}, fmt.Errorf("nothing was changed: %w", err)
	}
	if len(answer+ref) > owner.LongestRequest {
		return cli.Result{}, fmt.Errorf("an answer has at most %d bytes of text", owner.LongestRequest)
	}
	var unsettled string
	result, err := b.change(ctx, id, string(owner.Answered), owner.Answered, func(r *owner.Request) error {
		if r.Topic == owner.TopicRhythm && r.Status == owner.Open {
			unsettled = r.ID
			r.Answer, r.AnswerRef = cmp.Or(answer, r.Answer), cmp.Or(ref, r.AnswerRef)
			return nil
		}
		if r.Status == owner.Open {
			r.Close(owner.Answered, b.Now)
		}
		if answer != "" && r.Answer != "" && answer != r.Answer {
			return errors.New(r.ID + " already has another answer; see `remind list --all`")
		}
		if r.Answer == "" {
			r.Answer = answer
		}
		if r.AnswerRef == "" {
			r.AnswerRef = ref
		}
		return nil
	})
	if err == nil && unsettled != "" {
		result.Summary = fmt.Sprintf("%s stays open until the owner's answer is acted on: %s. Beside --from, give --reply-to %[1]s.", unsettled, wayOn)
	}
	return result, err
}
