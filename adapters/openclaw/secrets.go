package openclaw

import (
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/secret"
	"keeptime/internal/base/text"
)

// chatNumber matches the id of a chat, or a phone number.
var chatNumber = text.Pattern(`[-+]?\d{5,}`)

// secrets lists what to hide in the gateway's messages: the token, and these destinations.
func (h *Host) secrets(destinations ...string) secret.List {
	all := secret.List{h.options.Token, h.options.LocalToken}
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
	return all
}

// secretsOf returns the token, and all that is private in the jobs.
func (h *Host) secretsOf(jobs ...adapters.Job) secret.List {
	var whole secret.List
	var destinations []string
	for _, job := range jobs {
		n := job.Native
		whole = append(whole, job.PingURL, n.Webhook, n.SessionKey)
		destinations = append(destinations, job.Delivery.To, job.Alert.To, n.FailureAlert.To)
		for _, other := range job.AlertOthers {
			destinations = append(destinations, other.To)
		}
	}
	return append(whole, h.secrets(destinations...)...)
}

// deliveryLine returns a delivery error as one line. It hides every chat number, because the job may have had another
// destination when it ran.
func deliveryLine(message string, private secret.List) string {
	message, _, _ = strings.Cut(message, " Input was: ")
	return slices.Concat(private, chatNumber().FindAllString(message, -1)).Line(message)
}
