package openclaw

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/text"
)

// agentOf returns the agent that runs a job, or "" for the gateway's default one.
func agentOf(job adapters.Job) string {
	switch _, agent, _ := splitKey(job.Key); job.Native.Agent {
	case "":
		return agent
	case adapters.DefaultAgent:
		return ""
	}
	return job.Native.Agent
}

// roster is the gateway's agents.
type roster struct {
	ids        []string
	hasDefault bool
}

// Inspect implements adapters.Host. The gateway neither takes nor runs a job of an agent that it lacks.
func (h *Host) Inspect(ctx context.Context, jobs []adapters.Job) (adapters.Findings, error) {
	if len(jobs) == 0 {
		return adapters.Findings{}, nil
	}
	agents, err := h.roster(ctx)
	if err != nil {
		return adapters.Findings{}, h.secrets().HideIn(fmt.Errorf("cannot list OpenClaw's agents: %w", err))
	}
	obstacles := map[string]string{}
	for _, job := range jobs {
		switch agent := cmp.Or(agentOf(job), agentOfSession(job.Native.SessionKey)); {
		case agent == "" && !agents.hasDefault:
			obstacles[job.Key] = "OpenClaw has no default agent for `agent: default`; name one of " + strings.Join(agents.ids, ", ")
		case agent != "" && !slices.Contains(agents.ids, agent):
			obstacles[job.Key] = fmt.Sprintf("OpenClaw has no agent %q for `agent` in keeptime.yaml; %s", agent, text.Suggest(agent, agents.ids))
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

// roster asks only once, because an apply plans twice and a CLI call takes seconds.
func (h *Host) roster(ctx context.Context) (roster, error) {
	if known := h.agents.Load(); known != nil {
		return *known, nil
	}
	reply, err := call[struct {
		Agents []struct {
			ID string `json:"id"`
		} `json:"agents"`
		SelectionRequired bool `json:"selectionRequired"`
	}](ctx, h, "agents.list", struct{}{})
	if err != nil {
		return roster{}, err
	}
	if reply.Agents == nil {
		return roster{}, errors.New(`the reply has no "agents"`)
	}
	agents := roster{hasDefault: !reply.SelectionRequired}
	for _, agent := range reply.Agents {
		agents.ids = append(agents.ids, strings.ToLower(agent.ID))
	}
	h.agents.Store(&agents)
	return agents, nil
}
