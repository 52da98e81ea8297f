package openclaw

import (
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

// Obstacles implements adapters.ObstacleFinder. The gateway neither takes nor runs a job of an agent that it lacks.
func (h *Host) Obstacles(ctx context.Context, jobs []adapters.Job) (map[string]string, error) {
	if len(jobs) == 0 {
		return nil, nil
	}
	agents, err := h.agentIDs(ctx)
	if err != nil {
		return nil, h.secrets().hideIn(fmt.Errorf("cannot list OpenClaw's agents: %w", err))
	}
	obstacles := map[string]string{}
	for _, job := range jobs {
		if agent := agentOf(job); agent != "" && !slices.Contains(agents, agent) {
			obstacles[job.Key] = fmt.Sprintf("OpenClaw has no agent %q for `agent` in keeptime.yaml; %s", agent, text.Suggest(agent, agents))
		}
	}
	return obstacles, nil
}

// agentIDs asks only once, because an apply plans twice and a CLI call takes seconds.
func (h *Host) agentIDs(ctx context.Context) ([]string, error) {
	if known := h.agents.Load(); known != nil {
		return *known, nil
	}
	reply, err := call[struct {
		Agents []struct {
			ID string `json:"id"`
		} `json:"agents"`
	}](ctx, h, "agents.list", struct{}{})
	if err != nil {
		return nil, err
	}
	if reply.Agents == nil {
		return nil, errors.New(`the reply has no "agents"`)
	}
	var ids []string
	for _, agent := range reply.Agents {
		ids = append(ids, strings.ToLower(agent.ID))
	}
	h.agents.Store(&ids)
	return ids, nil
}
