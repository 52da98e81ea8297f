package sender

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/secret"
	"keeptime/internal/base/text"
)

// Channel is one channel, ready to send. It serves one goroutine.
type Channel struct {
	name   string
	sender sender
	format format
}

// Recipient is one chat, room or mailbox of a channel. Each accepts a message, or fails, apart from the others.
type Recipient struct {
	channel Channel
	address string // "" unless the channel's own address lists its recipients
	label   string // such as "recipient 2 of 3: "; "" for the only one
}

// Recipients returns at least one, and none twice.
func (c Channel) Recipients(ctx context.Context) ([]Recipient, error) {
	var addresses []string
	if lister, ok := c.sender.(listSender); ok {
		var err error
		if addresses, err = lister.recipients(ctx); err != nil {
			return nil, sendError{adapters.Delivery{Channel: c.name}, aboutDestination(err)}
		}
	}
	if len(addresses) == 0 {
		addresses = []string{""}
	}
	var recipients []Recipient
	for i, address := range addresses {
		r := Recipient{channel: c, address: address}
		if len(addresses) > 1 {
			r.label = fmt.Sprintf("recipient %d of %d: ", i+1, len(addresses))
		}
		if slices.Index(addresses, address) == i {
			recipients = append(recipients, r)
		}
	}
	return recipients, nil
}

// ID tells the recipient from the channel's others, without showing who it is.
func (r Recipient) ID() string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(r.address))) }

// Cut returns as much of the message as one Send takes, and the rest.
func (r Recipient) Cut(message string) (part, rest string) { return r.channel.format.cut(message) }

// Part is what one Send carries.
type Part struct {
	Text string
	// ID is the same each time that this very part is tried, and differs for any other, even one with the same text. By
	// it Matrix and mail programs drop a copy that was sent again because the answer to the first was lost.
	ID string
}

// Send returns nil only if the other side has accepted the part.
func (r Recipient) Send(ctx context.Context, to adapters.Delivery, part Part) error {
	if strings.TrimSpace(part.Text) == "" { // chat services refuse a message of white space alone
		return nil
	}
	if _, lists := r.channel.sender.(listSender); lists {
		to.To = r.address
	}
	part = Part{Text: r.channel.format.render(part.Text), ID: part.ID + r.ID()}
	if err := r.channel.sender.send(ctx, to, part); err != nil {
		return sendError{to, fmt.Errorf("%s%w", r.label, err)}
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
