package workspace

import (
	"strings"

	"keeptime/internal/base/yamlfile"
)

// SenderKind is a way to send a message from a crontab job.
type SenderKind string

// The senders.
const (
	Telegram SenderKind = "telegram"
	Webhook  SenderKind = "webhook"
	Command  SenderKind = "command"
)

// Channel is a sender, as declared under `channels:`.
type Channel struct {
	Type      SenderKind `json:"type"`
	TokenFile string     `json:"token_file,omitempty"`
	APIRoot   string     `json:"api_root,omitempty"`
	URL       string     `json:"url,omitempty"`
	URLFile   string     `json:"url_file,omitempty"`
	Command   []string   `json:"command,omitempty"`
}

func (d Dir) channels(v yamlfile.Value) map[string]Channel {
	channels := map[string]Channel{}
	for name, declared := range v.Mapping().All {
		_, err := ParseName(name)
		declared.Check(err)
		channels[strings.ToLower(name)] = d.channel(declared)
	}
	return channels
}

func (d Dir) channel(v yamlfile.Value) Channel {
	kind := yamlfile.Choose(v.Apart().Mapping().Get("type"), "", Telegram, Webhook, Command)
	switch kind {
	case Telegram:
		m := v.Mapping("type", "token_file", "api_root")
		RequireOne(m, "token_file")
		return Channel{Type: kind, TokenFile: d.ReadPath(m.Get("token_file")), APIRoot: ReadURL(m.Get("api_root"), "https", "http")}
	case Webhook:
		m := v.Mapping("type", "url", "url_file")
		RequireOne(m, "url", "url_file")
		return Channel{Type: kind, URL: ReadURL(m.Get("url"), "https", "http"), URLFile: d.ReadPath(m.Get("url_file"))}
	case Command:
		m := v.Mapping("type", "command")
		RequireOne(m, "command")
		return Channel{Type: kind, Command: d.ReadCommand(m.Get("command"))}
	}
	v.Failf("needs a type: telegram, webhook or command")
	return Channel{}
}

// NormalizeChat spells CHANNEL:ID one way. It returns "" for anything else.
func NormalizeChat(chat string) string {
	channel, id, _ := strings.Cut(chat, ":")
	if channel, id = strings.TrimSpace(channel), strings.TrimSpace(id); channel == "" || id == "" {
		return ""
	}
	return strings.ToLower(channel) + ":" + id
}

func ownerChats(v yamlfile.Value) []string {
	var chats []string
	for _, item := range v.Mapping("channels").Get("channels").List() {
		chat := NormalizeChat(item.Text())
		if chat == "" {
			item.Failf(`must be CHANNEL:ID, such as "telegram:12345"`)
		}
		chats = append(chats, chat)
	}
	return chats
}
