package hosts

import (
	"cmp"
	"context"

	"keeptime/adapters"
	"keeptime/adapters/openclaw"
	"keeptime/internal/config"
	"keeptime/internal/state"
)

// AgentHost names the kind of host that runs agents.
func AgentHost() string { return openclaw.Kind().Name }

// RegisterTools gives a server to the workspace's agent in this machine's OpenClaw, whichever host runs the jobs.
func RegisterTools(ctx context.Context, c *config.Config, place state.Place, server adapters.ToolServer, dryRun bool) (adapters.Registration, error) {
	options := openclaw.Options{Agent: c.Agent, Command: "openclaw", Path: c.Path}
	if place.Host == AgentHost() {
		options.Command = cmp.Or(place.Settings["command"], options.Command)
	}
	return options.Register(ctx, server, dryRun)
}
