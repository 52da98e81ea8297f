package openclaw

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"keeptime/internal/base/text"
)

const messageLimit = 600

// chatNumber matches the id of a chat, or a phone number.
var chatNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[-+]?\d{5,}`) })

// secrets are what the gateway quotes in its messages and Keeptime must not repeat.
type secrets []string

func (h *Host) secrets(destinations ...string) secrets {
	all := secrets{h.token}
	for _, to := range destinations {
		if to == "" {
			continue
		}
		// The gateway also quotes a destination such as telegram:12345:topic:7 in parts.
		_, unprefixed, _ := strings.Cut(to, ":")
		all = append(append(all, to, unprefixed), chatNumber().FindAllString(to, -1)...)
	}
	slices.SortFunc(all, func(a, b string) int { return len(b) - len(a) })
	return all
}

func (s secrets) hide(message string) string { return text.Hide(message, s...) }

// line makes one of the gateway's messages fit to print.
func (s secrets) line(message string) string {
	return text.Shorten(text.OneLine(s.hide(message)), messageLimit)
}

// deliveryLine also hides a destination that the job had at the time, and has no more.
func (s secrets) deliveryLine(message string) string {
	message, _, _ = strings.Cut(message, " Input was: ")
	return s.line(chatNumber().ReplaceAllLiteralString(s.hide(message), text.Hidden))
}

func (s secrets) hideIn(err error) error { return &redactedError{s.line(err.Error()), err} }

type redactedError struct {
	message string
	cause   error
}

func (e *redactedError) Error() string { return e.message }

func (e *redactedError) Unwrap() error { return e.cause }
