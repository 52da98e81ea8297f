package openclaw

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/jsontree"
	"keeptime/internal/base/text"
)

// agentList is the gateway's reply to agents.list.
type agentList struct {
	Agents            []struct{ ID string }
	SelectionRequired bool // there is no default agent
}

// Inspect implements adapters.Host. The gateway neither takes nor runs a job of an agent that it lacks.
func (h *Host) Inspect(ctx context.Context, jobs []adapters.Job) (adapters.Findings, error) {
	if len(jobs) == 0 || h.options.Saved != nil {
		return adapters.Findings{}, nil
	}
	if h.agents == nil {
		reply, err := call[agentList](ctx, h, "agents.list", jsontree.Object{})
		if err == nil && reply.Agents == nil {
			err = errors.New(`the reply has no "agents"`)
		}
		if err != nil {
			return adapters.Findings{}, h.secrets().HideIn(fmt.Errorf("cannot list OpenClaw's agents: %w", err))
		}
		h.agents = &reply
	}
	var ids []string
	for _, agent := range h.agents.Agents {
		ids = append(ids, strings.ToLower(agent.ID))
	}
	obstacles := map[string]string{}
	for _, job := range jobs {
		switch agent := cmp.Or(agentOf(job), agentOfSession(job.Native.SessionKey)); {
		case agent == "" && h.agents.SelectionRequired:
			obstacles[job.Key] = "OpenClaw has no default agent for `agent: default`; name one of " + strings.Join(ids, ", ")
		case agent != "" && !slices.Contains(ids, agent):
			obstacles[job.Key] = fmt.Sprintf("OpenClaw has no agent %q for `agent` in keeptime.yaml; %s", agent, text.Suggest(agent, ids))
		}
	}
	return adapters.Findings{Obstacles: obstacles}, nil
}

// agentOfSession returns the ID in a key of the form agent:ID:REST, or "". That agent runs a job that names none.
func agentOfSession(key string) string {
	if parts := strings.SplitN(strings.ToLower(key), ":", 3); len(parts) == 3 && parts[0] == "agent" {
		return parts[1]
	}
	return ""
}
