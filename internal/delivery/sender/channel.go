package sender

import (
	"context"
	"fmt"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/secret"
	"keeptime/internal/base/text"
)

// Channel is one channel, ready to send.
type Channel struct {
	sender sender
	format format
}

// Cut returns as much of the message as one Send takes, and the rest.
func (c Channel) Cut(message string) (part, rest string) { return c.format.cut(message) }

// Send returns nil only if the other side has accepted the part.
func (c Channel) Send(ctx context.Context, to adapters.Delivery, part string) error {
	if strings.TrimSpace(part) == "" { // chat services refuse a message of white space alone
		return nil
	}
	if err := c.sender.send(ctx, to, c.format.render(part)); err != nil {
		return sendError{to, err}
	}
	return nil
}

// sendError names the channel, and hides the destination, which servers repeat in their complaints.
type sendError struct {
	to    adapters.Delivery
	cause error
}

func (e sendError) Error() string {
	cause := text.OneLine(e.cause.Error())
	if len(e.to.To) > 3 { // a shorter one is no secret, and would match an exit code
		cause = secret.List{e.to.To}.Hide(cause)
	}
	return fmt.Sprintf("channel %s: %s", e.to.Channel, cause)
}

func (e sendError) Unwrap() error { return e.cause }
