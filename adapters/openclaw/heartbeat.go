package openclaw

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"keeptime/internal/base/jsontree"
	"keeptime/internal/base/text"
)

// heartbeat is OpenClaw's own periodic turn of an agent. It is configuration, not a job that Keeptime manages.
type heartbeat struct {
	Every, Target, DirectPolicy string
	AgentID                     string // in the defaults: the only agent that gets them
}

const silentHeartbeat = `{"every":"2h","target":"none","directPolicy":"block"}`

// CheckHeartbeat implements adapters.Gateway. The heartbeat has to be silent, and run every two hours.
func (h *Host) CheckHeartbeat(ctx context.Context, agent string) (wrong, command string, err error) {
	agents, err := h.readAgents(ctx)
	if err != nil {
		return "", "", err
	}
	if wrong = agents.judgeHeartbeat(agent); wrong == "" {
		return "", "", nil
	}
	return wrong, shellescape.QuoteCommand(append([]string{"openclaw"}, agents.remedy(agent)...)), nil
}

// SilenceHeartbeat implements adapters.Gateway.
func (h *Host) SilenceHeartbeat(ctx context.Context, agent string) (wrong string, err error) {
	agents, err := h.readAgents(ctx)
	if err != nil {
		return "", err
	}
	if wrong = agents.judgeHeartbeat(agent); wrong != "" {
		_, err = h.options.runCLI(ctx, agents.remedy(agent)...)
	}
	return wrong, err
}

// judgeHeartbeat says how the agent's heartbeat differs from the silent one, or returns "".
func (c agentsConfig) judgeHeartbeat(agent string) string {
	agent = c.find(agent)
	own, defaults := cmp.Or(c.Entries[agent].Heartbeat, &heartbeat{}), cmp.Or(c.Defaults.Heartbeat, &heartbeat{})
	got := heartbeat{
		Every:        cmp.Or(own.Every, defaults.Every),
		Target:       cmp.Or(own.Target, defaults.Target),
		DirectPolicy: cmp.Or(own.DirectPolicy, defaults.DirectPolicy),
	}
	every, _ := text.ParseDuration(got.Every) // an invalid value gives 0, and is reported below
	switch {
	case !slices.Contains(c.withHeartbeat(), agent):
		return "the agent's own heartbeat is off, because OpenClaw's configuration does not give this agent one"
	case every != 2*time.Hour || got.Target != "none" || got.DirectPolicy != "block":
		return fmt.Sprintf("the agent's own heartbeat has every: %s, target: %s, directPolicy: %s",
			cmp.Or(got.Every, "unset"), cmp.Or(got.Target, "unset"), cmp.Or(got.DirectPolicy, "unset"))
	}
	return ""
}

// agentsConfig is the part of OpenClaw's configuration that decides about heartbeats.
type agentsConfig struct {
	Defaults struct {
		Heartbeat   *heartbeat
		SystemAgent struct{ AgentID string }
	}
	Entries map[string]struct {
		Default   bool
		Heartbeat *heartbeat
	}
}

func (h *Host) readAgents(ctx context.Context) (agentsConfig, error) {
	reply, err := call[struct {
		Valid        bool
		SourceConfig struct{ Agents agentsConfig }
	}](ctx, h, "config.get", jsontree.Object{})
	if err == nil && !reply.Valid {
		err = errors.New("it is not valid; run openclaw config validate")
	}
	if err != nil {
		return agentsConfig{}, h.secrets().HideIn(fmt.Errorf("cannot read OpenClaw's configuration: %w", err))
	}
	return reply.SourceConfig.Agents, nil
}

// find returns an agent's id as the configuration spells it.
func (c agentsConfig) find(agent string) string {
	for id := range c.Entries {
		if strings.EqualFold(id, agent) {
			return id
		}
	}
	return strings.ToLower(agent)
}

// withHeartbeat returns the agents that get a heartbeat, by the gateway's rules.
func (c agentsConfig) withHeartbeat() []string {
	all := slices.Sorted(maps.Keys(c.Entries))
	if len(all) == 0 {
		all = []string{"main"}
	}
	withBlock := slices.DeleteFunc(slices.Clone(all), func(id string) bool { return c.Entries[id].Heartbeat == nil })
	switch defaults := c.Defaults.Heartbeat; {
	case len(withBlock) > 0:
		return withBlock
	case defaults != nil && defaults.AgentID != "":
		return []string{c.find(defaults.AgentID)}
	case defaults != nil, len(all) == 1:
		return all
	case c.Defaults.SystemAgent.AgentID != "":
		return []string{c.find(c.Defaults.SystemAgent.AgentID)}
	}
	return slices.DeleteFunc(all, func(id string) bool { return !c.Entries[id].Default })
}

// remedy returns the arguments with which the CLI makes the agent's heartbeat silent. Once one agent has a heartbeat
// block, those without one get no heartbeat. So each that has one only through the defaults gets an empty block, which
// inherits them.
func (c agentsConfig) remedy(agent string) []string {
	agent = c.find(agent)
	entries := jsontree.Object{}
	for _, id := range c.withHeartbeat() {
		if c.Entries[id].Heartbeat == nil {
			entries[id] = jsontree.Object{"heartbeat": jsontree.Object{}}
		}
	}
	entries[agent] = jsontree.Object{"heartbeat": json.RawMessage(silentHeartbeat)}
	path, value := "agents.entries."+agent+".heartbeat", silentHeartbeat
	if len(entries) > 1 {
		path, value = "agents.entries", jsontree.Text(entries)
	}
	return []string{"config", "set", path, value, "--strict-json", "--merge"}
}
