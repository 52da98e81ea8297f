package openclaw

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/titanous/json5"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
)

// localConfig is the part of openclaw.json that a first keeptime.yaml is made from.
type localConfig struct {
	Commands struct{ OwnerAllowFrom []sender }
	Channels map[string]struct{ AllowFrom []sender }
	Agents   agentsConfig
}

// sender is an entry in one of OpenClaw's lists of people, which may be written as a number.
type sender string

func (s *sender) UnmarshalJSON(data []byte) error {
	if _, err := strconv.ParseInt(string(data), 10, 64); err == nil {
		*s = sender(data)
		return nil
	}
	return json5.Unmarshal(data, (*string)(s))
}

// findLocalAgent reads this machine's openclaw.json. If that cannot be done, nothing is known about the agent.
func findLocalAgent(name string) adapters.Agent {
	data, _ := safefile.Read(findFiles().config, configLimit)
	source, _, _ := text.Decode(data)
	var config localConfig
	if _, err := readGatewayConfig(); err != nil || json5.Unmarshal([]byte(source), &config) != nil {
		return adapters.Agent{}
	}
	return adapters.Agent{OwnerChats: config.ownerChats(), IsSilent: config.Agents.judgeHeartbeat(name) == ""}
}

// ownerChats returns the owners that OpenClaw names. If it names none, and lets only one person write to it, that is
// the owner.
func (c localConfig) ownerChats() []string {
	var chats []string
	for _, owner := range c.Commands.OwnerAllowFrom {
		chats = append(chats, string(owner))
	}
	if len(chats) == 0 {
		for _, channel := range slices.Sorted(maps.Keys(c.Channels)) {
			for _, allowed := range c.Channels[channel].AllowFrom {
				chats = append(chats, channel+":"+strings.TrimPrefix(string(allowed), channel+":"))
			}
		}
		if len(chats) > 1 {
			return nil
		}
	}
	return slices.DeleteFunc(chats, func(chat string) bool {
		channel, id, _ := strings.Cut(chat, ":")
		return channel == "" || id == "" || strings.ContainsAny(chat, "*$") // a wildcard or a variable names nobody
	})
}
