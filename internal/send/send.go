// Package send delivers the output of crontab jobs: by Telegram, a webhook or a command, through an outbox that
// keeps a message until its sender accepts it.
package send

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
	"keeptime/internal/child"
	"keeptime/internal/safefile"
	"keeptime/internal/text"
	"keeptime/internal/web"
	"keeptime/internal/workspace"
)

// sender delivers on one channel.
type sender interface {
	// split cuts a message into the parts that send takes.
	split(message string) []string
	send(ctx context.Context, to adapters.Delivery, part string) error
}

// open fails if the channel lacks what it needs to send.
func open(config *workspace.Config, to adapters.Delivery) (sender, error) {
	channel, declared := config.Channels[to.Channel]
	if !declared {
		return nil, Undeclared(to.Channel)
	}
	var s sender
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
	_, err := open(config, to)
	return err
}

// Now sends a message at once, and does not keep it.
func Now(ctx context.Context, config *workspace.Config, to adapters.Delivery, message string) error {
	s, err := open(config, to)
	if err != nil {
		return err
	}
	for _, part := range s.split(message) {
		if err := s.send(ctx, to, part); err != nil {
			return describe(err, to)
		}
	}
	return nil
}

// describe hides the destination, which senders repeat in their complaints.
func describe(err error, to adapters.Delivery) error {
	return fmt.Errorf("channel %s: %s", to.Channel, text.Hide(text.OneLine(err.Error()), to.To))
}

// tooSoon is a refusal that says when to try again.
type tooSoon struct{ wait time.Duration }

func (e tooSoon) Error() string { return "rate-limited for " + text.Duration(e.wait) }

// refused is a sender's no to this one message, which says nothing of the next.
type refused struct{ error }

func failure(reply web.Reply, message string) error {
	if reply.Code/100 == 4 {
		return refused{errors.New(message)}
	}
	return errors.New(message)
}

type whole struct{}

func (whole) split(message string) []string { return []string{message} }

type webhook struct {
	whole
	url string
}

func (w webhook) send(ctx context.Context, to adapters.Delivery, part string) error {
	reply, err := web.PostJSON(ctx, w.url, nil, struct {
		Text    string `json:"text"`
		To      string `json:"to,omitempty"`
		Account string `json:"account,omitempty"`
	}{part, to.To, to.Account})
	switch {
	case err != nil:
		return err
	case reply.RetryAfter > 0:
		return tooSoon{reply.RetryAfter}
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

func (c command) send(ctx context.Context, to adapters.Delivery, part string) error {
	path := strings.Join(append(c.config.SearchPath(), os.Getenv("PATH")), string(filepath.ListSeparator))
	result, err := child.Run(ctx, child.Command{
		Argv: c.argv, Dir: string(c.config.Dir), Stdin: strings.NewReader(part + "\n"),
		Env: append(os.Environ(), "PATH="+path, "KEEPTIME_TO="+to.To, "KEEPTIME_ACCOUNT="+to.Account),
	})
	if result.ExitCode > 0 {
		return refused{result.Explain(err)}
	} else if err != nil {
		return result.Explain(err)
	}
	return nil
}
