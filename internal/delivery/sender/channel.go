package sender

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf16"

	"keeptime/adapters"
	"keeptime/internal/base/text"
)

// Channel is one channel, ready to send.
type Channel struct{ sender sender }

// Cut returns as much of the message as one Send takes, and the rest.
func (c Channel) Cut(message string) (part, rest string) { return Cut(message, c.sender.maxLength()) }

// Send returns nil only if the other side has accepted the part.
func (c Channel) Send(ctx context.Context, to adapters.Delivery, part string) error {
	if strings.TrimSpace(part) == "" { // chat services refuse a message of white space alone
		return nil
	}
	if err := c.sender.send(ctx, to, part); err != nil {
		return sendError{to, err}
	}
	return nil
}

// Canonical gives a destination one spelling, so that two can be compared.
func Canonical(to adapters.Delivery) adapters.Delivery {
	to.To = strings.TrimPrefix(to.To, to.Channel+":")
	return to
}

// Cut splits a message after at most limit UTF-16 units. It cuts after a line, if that wastes less than half a part.
func Cut(message string, limit int) (part, rest string) {
	units := 0
	for end, r := range message {
		units += utf16.RuneLen(r)
		if limit == 0 || units <= limit {
			continue
		}
		if line := strings.LastIndexByte(message[:end], '\n'); line > end/2 {
			end = line + 1
		}
		return message[:end], message[end:]
	}
	return message, ""
}

// sendError names the channel, and hides the destination, which servers repeat in their complaints.
type sendError struct {
	to    adapters.Delivery
	cause error
}

func (e sendError) Error() string {
	return fmt.Sprintf("channel %s: %s", e.to.Channel, text.Hide(text.OneLine(e.cause.Error()), e.to.To))
}

func (e sendError) Unwrap() error { return e.cause }
