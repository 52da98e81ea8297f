package openclaw

import (
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/text"
)

const messageLimit = 600

// chatNumber matches the id of a chat, or a phone number.
var chatNumber = text.Pattern(`[-+]?\d{5,}`)

// secrets are strings to remove from the gateway's messages before they are shown: the token and destinations.
type secrets []string

func (h *Host) secrets(destinations ...string) secrets {
	all := secrets{h.token}
	for _, to := range destinations {
		if to == "" {
			continue
		}
		// The gateway also quotes a destination such as telegram:12345:topic:7 in parts.
		all = append(all, to)
		// In 12345:7, what follows the colon is only a topic, and hiding it would hide every 7.
		if prefix, unprefixed, _ := strings.Cut(to, ":"); !chatNumber().MatchString(prefix) {
			all = append(all, unprefixed)
		}
		all = append(all, chatNumber().FindAllString(to, -1)...)
	}
	// Longest first, so that a secret is hidden whole before any part of it is.
	slices.SortFunc(all, func(a, b string) int { return len(b) - len(a) })
	return all
}

// secretsOf returns the token, and all that is private in the jobs.
func (h *Host) secretsOf(jobs ...adapters.Job) secrets {
	var whole secrets
	var destinations []string
	for _, job := range jobs {
		n := job.Native
		whole = append(whole, job.PingURL, n.Webhook, n.SessionKey)
		destinations = append(destinations, job.Delivery.To, job.Alert.To, n.FailureAlert.To)
	}
	return append(whole, h.secrets(destinations...)...)
}

func (s secrets) hide(message string) string { return text.Hide(message, s...) }

// line returns a message from the gateway as one short line without secrets.
func (s secrets) line(message string) string {
	return text.Shorten(text.OneLine(s.hide(message)), messageLimit)
}

// deliveryLine is line for a delivery error. It hides every chat number, because the job may have had another
// destination when it ran.
func (s secrets) deliveryLine(message string) string {
	message, _, _ = strings.Cut(message, " Input was: ")
	return s.line(chatNumber().ReplaceAllLiteralString(s.hide(message), text.Hidden))
}

// hideIn wraps an error so that its message shows no secrets.
func (s secrets) hideIn(err error) error { return &redactedError{s.line(err.Error()), err} }

type redactedError struct {
	message string
	cause   error
}

func (e *redactedError) Error() string { return e.message }

func (e *redactedError) Unwrap() error { return e.cause }
