// Package sender hands messages to the channels that keeptime.yaml declares. Each type of channel has one file here.
package sender

import (
	"context"
	"errors"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/base/web"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/workspace"
)

// types are all the types of channel, each with a function that returns an empty sender.
var types = map[string]func() sender{
	"command":  func() sender { return new(command) },
	"telegram": func() sender { return new(telegram) },
	"webhook":  func() sender { return new(webhook) },
}

// sender is a struct of one channel's settings. Its exported fields are stored in installed.json.
type sender interface {
	// read fills in the settings from keeptime.yaml, and returns the keys that it knows.
	read(dir workspace.Dir, m yamlfile.Mapping) (keys []string)
	// prepare reads the secrets, and says what else the sender lacks. It sends nothing.
	prepare(config *workspace.Config) error
	// maxLength is the longest text that send takes, in UTF-16 units, or 0 for any length.
	maxLength() int
	// send returns nil only if the other side has accepted the text.
	send(ctx context.Context, to adapters.Delivery, text string) error
}

// RateLimitError is a refusal that says when to try again.
type RateLimitError struct{ Wait time.Duration }

func (e RateLimitError) Error() string { return "rate-limited for " + text.Duration(e.Wait) }

// RefusedError means that the other side turned down this one message. It may still take the next.
type RefusedError struct {
	error
	// MaybeTooLong is true if a shorter message might be accepted.
	MaybeTooLong bool
}

// httpFailure takes a 4xx answer for a refusal of the message, and any other for a failure of the channel.
func httpFailure(reply web.Reply, message string) error {
	if reply.Code/100 == 4 {
		return RefusedError{errors.New(message), true}
	}
	return errors.New(message)
}
