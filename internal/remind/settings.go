package remind

import (
	"strings"

	"keeptime/internal/config"
)

// Settings are those under `owner:` in keeptime.yaml.
type Settings struct {
	// OwnerChats are the chats, as CHANNEL:ID, from which the owner may change the rhythm.
	OwnerChats []string
}

// ReadSettings reads `owner:`.
func ReadSettings(file *config.File) Settings {
	var s Settings
	for _, item := range file.Section("owner").Mapping("channels").Get("channels").List() {
		chat := normalizeChat(item.Text())
		if chat == "" {
			item.Failf(`must be CHANNEL:ID, such as "telegram:12345"`)
		}
		s.OwnerChats = append(s.OwnerChats, chat)
	}
	return s
}

// normalizeChat gives CHANNEL:ID one spelling. It returns "" for anything else.
func normalizeChat(chat string) string {
	channel, id, _ := strings.Cut(chat, ":")
	channel, id = strings.TrimSpace(channel), strings.TrimSpace(id)
	if channel == "" || id == "" {
		return ""
	}
	return strings.ToLower(channel) + ":" + id
}
