package remind

import (
	"cmp"
	"slices"
	"strings"

	"keeptime/internal/config"
	"keeptime/internal/owner"
)

// The recommended answer.
const (
	recommendedTime    = "09:00"
	recommendedChannel = "telegram"
	recommendedQuiet   = "22:00-09:00"
)

func (s Setup) recommendedZone() string {
	if s.Config.Zone != nil {
		return s.Config.Zone.String()
	}
	return cmp.Or(config.LocalZone(), "UTC")
}

// Recommended fills in the recommended answer wherever the owner has given none.
func (s Setup) Recommended(a Answers) Answers {
	if a.Cron == "" && a.Cadence == "" && len(a.On) == 0 {
		a.Cadence = string(owner.Daily)
	}
	if a.Cron == "" && len(a.At) == 0 {
		a.At = []string{recommendedTime}
	}
	a.Zone = cmp.Or(a.Zone, s.recommendedZone())
	a.Channel = cmp.Or(a.Channel, s.alertChannel(), recommendedChannel)
	a.Quiet = cmp.Or(a.Quiet, recommendedQuiet)
	a.Language = cmp.Or(a.Language, "en")
	a.defaultTo = s.ownerChatOn(a.Channel)
	return a
}

// alertChannel is the channel of an owner who has turned alerts on, or "".
func (s Setup) alertChannel() string {
	if !owner.AlertsOn(s.Config.Dir) {
		return ""
	}
	return s.knownRoute().Channel
}

// ownerChatOn returns the id of the chat that the owner is writing from, or else of their only chat on a channel.
func (s Setup) ownerChatOn(channel string) string {
	prefix := strings.ToLower(strings.TrimSpace(channel)) + ":"
	if id, ok := strings.CutPrefix(normalizeChat(s.Relay.From), prefix); ok {
		return id
	}
	chats := slices.DeleteFunc(slices.Clone(s.Settings.OwnerChats), func(chat string) bool { return !strings.HasPrefix(chat, prefix) })
	if len(chats) != 1 {
		return ""
	}
	return strings.TrimPrefix(chats[0], prefix)
}
