// Package send delivers the output of crontab jobs: by Telegram, a webhook or a command, through an outbox that
// keeps a message until its sender accepts it.
package sender

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/child"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/base/web"
	"keeptime/internal/workspace"
)

// sender delivers on one channel.
type Sender interface {
	// Split cuts a message into the parts that send takes.
	Split(message string) []string
	Send(ctx context.Context, to adapters.Delivery, part string) error
}

// Open fails if the channel lacks what it needs to send.
func Open(config *workspace.Config, to adapters.Delivery) (Sender, error) {
	channel, declared := config.Channels[to.Channel]
	if !declared {
		return nil, Undeclared(to.Channel)
	}
	var s Sender
	var err error
	switch channel.Type {
	case workspace.Telegram:
		bot := telegram{root: cmp.Or(channel.APIRoot, "https://api.telegram.org")}
		bot.token, err = safefile.ReadSecret(channel.TokenFile)
		s = bot
	case workspace.Webhook:
		hook := webhook{url: channel.URL}
		if hook.url == "" {
			hook.url, err = safefile.ReadSecret(channel.URLFile)
		}
		s = hook
	default:
		s = command{argv: channel.Command, config: config}
		if program := channel.Command[0]; !child.Exists(program, string(config.Dir), config.SearchPath()) {
			err = fmt.Errorf("%s: %w", program, exec.ErrNotFound)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("channel %s: %w", to.Channel, err)
	}
	return s, nil
}

// Undeclared is the error for a channel that has no sender.
func Undeclared(channel string) error {
	return fmt.Errorf("crontab needs a sender for the channel %q; declare one under `channels:` in keeptime.yaml", channel)
}

// Check says what a channel lacks, without sending anything.
func Check(config *workspace.Config, to adapters.Delivery) error {
	_, err := Open(config, to)
	return err
}

// Now sends a message at once, and does not keep it.
func Now(ctx context.Context, config *workspace.Config, to adapters.Delivery, message string) error {
	s, err := Open(config, to)
	if err != nil {
		return err
	}
	for _, part := range s.Split(message) {
		if err := s.Send(ctx, to, part); err != nil {
			return Describe(err, to)
		}
	}
	return nil
}

// Describe hides the destination, which senders repeat in their complaints.
func Describe(err error, to adapters.Delivery) error {
	return fmt.Errorf("channel %s: %s", to.Channel, text.Hide(text.OneLine(err.Error()), to.To))
}

// TooSoon is a refusal that says when to try again.
type TooSoon struct{ Wait time.Duration }

func (e TooSoon) Error() string { return "rate-limited for " + text.Duration(e.Wait) }

// Refused is a sender's no to this one message, which says nothing of the next.
type Refused struct{ error }

func failure(reply web.Reply, message string) error {
	if reply.Code/100 == 4 {
		return Refused{errors.New(message)}
	}
	return errors.New(message)
}

type whole struct{}

func (whole) Split(message string) []string { return []string{message} }

type webhook struct {
	whole
	url string
}

func (w webhook) Send(ctx context.Context, to adapters.Delivery, part string) error {
	reply, err := web.PostJSON(ctx, w.url, nil, struct {
		Text    string `json:"text"`
		To      string `json:"to,omitempty"`
		Account string `json:"account,omitempty"`
	}{part, to.To, to.Account})
	switch {
	case err != nil:
		return err
	case reply.RetryAfter > 0:
		return TooSoon{reply.RetryAfter}
	case !reply.OK():
		return failure(reply, "the webhook answered "+reply.Status)
	}
	return nil
}

type command struct {
	whole
	argv   []string
	config *workspace.Config
}

func (c command) Send(ctx context.Context, to adapters.Delivery, part string) error {
	path := strings.Join(append(c.config.SearchPath(), os.Getenv("PATH")), string(filepath.ListSeparator))
	result, err := child.Run(ctx, child.Command{
		Argv: c.argv, Dir: string(c.config.Dir), Stdin: strings.NewReader(part + "\n"),
		Env: append(os.Environ(), "PATH="+path, "KEEPTIME_TO="+to.To, "KEEPTIME_ACCOUNT="+to.Account),
	})
	if result.ExitCode > 0 {
		return Refused{result.Explain(err)}
	} else if err != nil {
		return result.Explain(err)
	}
	return nil
}
