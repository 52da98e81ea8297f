package sender

import (
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/text"
)

// chatSpelling matches the ways in which OpenClaw lets one write a Telegram chat, with or without a topic.
var chatSpelling = text.Pattern(`^(?:(?:telegram|tg):)*(?:group:)?(-?\d+|@\w+)(?::(?:topic:)?(\d+))?$`)

const topicMark = ":topic:"

// Canonical gives a destination one spelling, so that two can be compared. A Telegram channel may have any name, so
// every address that looks like a Telegram chat is taken for one, and becomes CHAT or CHAT:topic:N.
func Canonical(to adapters.Delivery) adapters.Delivery {
	to.To = strings.TrimPrefix(strings.TrimSpace(to.To), to.Channel+":")
	match := chatSpelling().FindStringSubmatch(strings.ToLower(to.To))
	if match == nil {
		return to
	}
	to.To = match[1]
	// Topic 1 is the group itself: Telegram refuses it as a thread.
	if topic := strings.TrimLeft(match[2], "0"); topic != "" && topic != "1" {
		to.To += topicMark + topic
	}
	return to
}
