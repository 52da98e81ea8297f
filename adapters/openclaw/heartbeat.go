package openclaw

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"keeptime/internal/base/text"
)

// Heartbeat is OpenClaw's own periodic turn of an agent. It is configuration, not a job that Keeptime manages.
type Heartbeat struct {
	Every        string `json:"every"`
	Target       string `json:"target"`
	DirectPolicy string `json:"directPolicy"`
}

// CheckHeartbeat checks that the agent's heartbeat is silent and runs every two hours. It returns what is wrong and
// the command that fixes it. Both are "" if nothing is wrong.
func (h *Host) CheckHeartbeat(ctx context.Context, agent string) (wrong, command string, err error) {
	got, err := h.AgentHeartbeat(ctx, agent)
	if err != nil {
		return "", "", err
	}
	every, _ := text.ParseDuration(got.Every) // an invalid value gives 0, and is reported below
	if every == 2*time.Hour && got.Target == "none" && got.DirectPolicy == "block" {
		return "", "", nil
	}
	wrong = fmt.Sprintf("the agent's own heartbeat has every: %s, target: %s, directPolicy: %s",
		cmp.Or(got.Every, "unset"), cmp.Or(got.Target, "unset"), cmp.Or(got.DirectPolicy, "unset"))
	const want = `{"every":"2h","target":"none","directPolicy":"block"}`
	return wrong, fmt.Sprintf("openclaw config set agents.entries.%s.heartbeat '%s' --strict-json --merge", strings.ToLower(agent), want), nil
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
