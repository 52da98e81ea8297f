package openclaw

import (
	"maps"
	"slices"
	"strings"

	"github.com/titanous/json5"

	"keeptime/adapters"
)

// localConfig is the part of openclaw.json that a first keeptime.yaml is made from.
type localConfig struct {
	Commands struct {
		OwnerAllowFrom []any // CHANNEL:ID, or a bare id, which may be a number
	}
	Agents agentsConfig
}

// findLocalAgent reads this machine's openclaw.json. If that cannot be done, nothing is known about the agent.
func findLocalAgent(name string) adapters.Agent {
	gateway, err := readGatewayConfig()
	var config localConfig
	if err != nil || json5.Unmarshal([]byte(gateway.source), &config) != nil {
		return adapters.Agent{}
	}
	return adapters.Agent{OwnerChats: config.ownerChats(), All: slices.Sorted(maps.Keys(config.Agents.Entries)), IsSilent: config.Agents.judgeHeartbeat(name) == ""}
}

// ownerChats returns the owners that OpenClaw names. The others who may write to it are no owners.
func (c localConfig) ownerChats() (chats []string) {
	for _, owner := range c.Commands.OwnerAllowFrom {
		chat, _ := owner.(string)
		channel, id, _ := strings.Cut(chat, ":")
		if channel != "" && id != "" && !strings.ContainsAny(chat, "*$") { // a wildcard or a variable names nobody
			chats = append(chats, chat)
		}
	}
	return chats
}
