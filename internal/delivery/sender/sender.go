// Package sender hands messages to the channels that keeptime.yaml declares. Each type of channel has one file here.
package sender

import (
	"context"

	"keeptime/adapters"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/config"
	"keeptime/internal/workspace"
)

// types are all the types of channel, each with a function that returns an empty sender.
var types = map[string]func() sender{
	"command":  func() sender { return new(command) },
	"shoutrrr": func() sender { return new(shoutrrr) },
	"telegram": func() sender { return new(telegram) },
	"webhook":  func() sender { return new(webhook) },
}

// sender is a struct of one channel's settings. Its exported fields are stored in installed.json.
type sender interface {
	// read fills in the settings from keeptime.yaml, and returns the keys that it knows.
	read(dir workspace.Dir, m yamlfile.Mapping) (keys []string)
	// prepare reads the secrets, and says what else the sender lacks. It sends nothing.
	prepare(cfg *config.Config) error
	// format says how long a text may be, and how to escape it. It is called after prepare.
	format() format
	// send returns nil only if the other side has accepted the part, whose text is already cut and escaped.
	send(ctx context.Context, to adapters.Delivery, part Part) error
}

// urlSender is a sender whose address is given as `url`, or in the file that `url_file` names.
type urlSender interface{ readURL() (string, error) }

// recipientSender is a sender whose messages have to say, with `to`, whom they are for.
type recipientSender interface{ needsRecipient() }

// listSender is a sender whose own address says whom its messages are for. Its send gets one of them as `to`.
type listSender interface {
	recipients(ctx context.Context) ([]string, error)
}
