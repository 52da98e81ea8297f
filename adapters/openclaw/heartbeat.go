package openclaw

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// Heartbeat is OpenClaw's own periodic turn of an agent. It is configuration, not a job that Keeptime manages.
type Heartbeat struct {
	Every        string `json:"every"`
	Target       string `json:"target"`
	DirectPolicy string `json:"directPolicy"`
}

// AgentHeartbeat returns what the gateway's configuration sets for this one agent. A field left to the defaults is "".
func (h *Host) AgentHeartbeat(ctx context.Context, agent string) (Heartbeat, error) {
	reply, err := call[struct {
		Valid  bool `json:"valid"`
		Config struct {
			Agents struct {
				Entries map[string]struct {
					Heartbeat Heartbeat `json:"heartbeat"`
				} `json:"entries"`
			} `json:"agents"`
		} `json:"sourceConfig"`
	}](ctx, h, "config.get", struct{}{})
	if err == nil && !reply.Valid {
		err = errors.New("it is not valid; run openclaw config validate")
	}
	if err != nil {
		return Heartbeat{}, h.secrets().hideIn(fmt.Errorf("cannot read OpenClaw's configuration: %w", err))
	}
	for id, entry := range reply.Config.Agents.Entries {
		if strings.EqualFold(id, agent) {
			return entry.Heartbeat, nil
		}
	}
	return Heartbeat{}, nil
}
