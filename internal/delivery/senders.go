package delivery

import (
	"context"

	"keeptime/adapters"
	"keeptime/internal/delivery/sender"
)

// Senders are the ways in which a workspace can reach people.
type Senders struct {
	Channels sender.Channels
	// Host is the workspace's scheduler if that can send, or else nil. It serves every channel that is not among the
	// Channels, and never stands in for one of those that is broken.
	Host adapters.Gateway
}

func (q Queue) senders() Senders {
	if q.Senders == nil {
		return Senders{Channels: sender.Recorded(q.Dir)}
	}
	return q.Senders()
}

// recipient is an open way to one chat, room or mailbox. Most destinations have just one.
type recipient interface {
	// Send returns nil only if the other side has accepted the part.
	Send(ctx context.Context, to adapters.Delivery, part sender.Part) error
	// Cut returns as much of a message as one Send takes, and the rest.
	Cut(message string) (part, rest string)
	// ID tells it from the destination's other recipients.
	ID() string
}

// hostRecipient leaves it to the host to split a long message.
type hostRecipient struct{ host adapters.Sender }

func (h hostRecipient) Send(ctx context.Context, to adapters.Delivery, part sender.Part) error {
	return h.host.Send(ctx, to, part.Text)
}

func (hostRecipient) Cut(message string) (part, rest string) { return message, "" }

func (hostRecipient) ID() string { return "" }

func (s Senders) goesThroughHost(channel string) bool {
	return s.Host != nil && !s.Channels.Has(channel)
}

func (s Senders) open(ctx context.Context, name string) (recipients []recipient, err error) {
	if s.goesThroughHost(name) {
		return []recipient{hostRecipient{s.Host}}, nil
	}
	channel, err := s.Channels.Open(name)
	if err != nil {
		return nil, err
	}
	all, err := channel.Recipients(ctx)
	for _, one := range all {
		recipients = append(recipients, one)
	}
	return recipients, err
}

// Send implements adapters.Sender. It sends the message at once, and does not keep it.
func (s Senders) Send(ctx context.Context, to adapters.Delivery, message string) error {
	if s.goesThroughHost(to.Channel) {
		return s.Host.Send(ctx, to, message)
	}
	return s.Channels.Send(ctx, to, message)
}
