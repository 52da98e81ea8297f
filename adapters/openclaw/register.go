package openclaw

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/child"
	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
)

// This file edits the configuration of this machine's OpenClaw, through its CLI. It needs no gateway.

type configuredAgent struct {
	ID, Workspace string
	IsDefault     bool
}

type configuredServer struct{ Args []string }

// setting is one step of `openclaw config set --batch-json`.
type setting struct {
	Path  string `json:"path"`
	Value any    `json:"value"`
}

// serverName is at most as long as what OpenClaw puts before a tool's name.
func serverName(agent string) string {
	const longest = 30
	name := "keeptime-" + agent
	return name[:min(len(name), longest)]
}

// Register gives an MCP server and its skills to the Agent, and to no other. It can be repeated.
func (o Options) Register(ctx context.Context, server adapters.ToolServer, dryRun bool) (done adapters.Registration, err error) {
	var agents []configuredAgent
	var servers map[string]configuredServer
	if err := o.readCLI(ctx, &agents, "agents", "list"); err != nil {
		return done, err
	}
	agent, err := findAgent(agents, o.Agent)
	if err != nil {
		return done, err
	}
	if err := o.readCLI(ctx, &servers, "mcp", "list"); err != nil {
		return done, err
	}
	done = adapters.Registration{Server: serverName(agent.ID), Agent: agent.ID, SkillsFolder: filepath.Join(agent.Workspace, "skills")}
	old, exists := servers[done.Server]
	if exists && !old.yieldsTo(server.Workspace) {
		return done, fmt.Errorf("OpenClaw's server %s is not this workspace's; give this workspace another `agent`, or run `openclaw mcp unset %[1]s`", done.Server)
	}
	var entries map[string]agentEntry
	if len(agents) > 1 {
		if err := o.readCLI(ctx, &entries, "config", "get", "agents.entries"); err != nil {
			return done, err
		}
	}
	done.HiddenFrom = slices.DeleteFunc(slices.Sorted(maps.Keys(entries)), func(id string) bool { return id == agent.ID })
	if dryRun {
		return done, nil
	}

	settings := denials(entries, append(slices.Collect(maps.Keys(servers)), done.Server))
	if exists && server.KeepArgs && safefile.Same(old.workspace(), server.Workspace) {
		server.Args = old.Args
	}
	if path := "mcp.servers." + done.Server; exists { // whatever else the owner has set there stays
		settings = append(settings, setting{path + ".command", server.Command}, setting{path + ".args", server.Args})
	}
	if len(settings) > 0 { // first, so that no other agent ever has the tools
		batch, _ := json.Marshal(settings) // they hold only strings
		_, err = o.runCLI(ctx, "config", "set", "--batch-json", string(batch))
	}
	if err == nil && !exists {
		add := []string{"mcp", "add", done.Server, "--command", server.Command}
		for _, arg := range server.Args {
			add = append(add, "--arg="+arg)
		}
		_, err = o.runCLI(ctx, add...)
	}
	if err != nil {
		return done, err
	}
	return done, copySkills(server.Skills, done.SkillsFolder)
}

func findAgent(agents []configuredAgent, id string) (configuredAgent, error) {
	var ids []string
	for _, agent := range agents {
		if (strings.EqualFold(agent.ID, id) || agent.IsDefault && id == adapters.DefaultAgent) && filepath.IsAbs(agent.Workspace) {
			return agent, nil
		}
		ids = append(ids, agent.ID)
	}
	return configuredAgent{}, fmt.Errorf("OpenClaw has no agent %q for `agent` in keeptime.yaml; %s", id, text.Suggest(id, ids))
}

// workspace returns the value of the server's --workspace flag, or "".
func (s configuredServer) workspace() string {
	if i := slices.Index(s.Args, "--workspace") + 1; i > 0 && i < len(s.Args) {
		return s.Args[i]
	}
	return ""
}

// yieldsTo reports whether the server is that of this workspace, or of one that is gone.
func (s configuredServer) yieldsTo(workspace string) bool {
	own := s.workspace()
	return own != "" && (safefile.Same(own, workspace) || !safefile.Exists(own))
}

type agentEntry struct {
	Tools struct{ Deny []string }
}

// denials keep each agent from the other agents' servers, because OpenClaw offers every server to every agent.
func denials(entries map[string]agentEntry, servers []string) (settings []setting) {
	agents := slices.Sorted(maps.Keys(entries))
	for _, agent := range agents {
		before := entries[agent].Tools.Deny
		deny := slices.Clone(before)
		for _, other := range agents {
			if tools := serverName(other) + "__*"; other != agent && slices.Contains(servers, serverName(other)) && !slices.Contains(deny, tools) {
				deny = append(deny, tools)
			}
		}
		if len(deny) > len(before) {
			settings = append(settings, setting{"agents.entries." + agent + ".tools.deny", deny})
		}
	}
	return settings
}

func copySkills(skills fs.FS, folder string) error {
	return fs.WalkDir(skills, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(skills, path)
		if err != nil {
			return err
		}
		return safefile.Write(filepath.Join(folder, path), content)
	})
}

func (o Options) readCLI(ctx context.Context, into any, args ...string) error {
	out, err := o.runCLI(ctx, append(args, "--json")...)
	if err == nil && json.Unmarshal(out, into) != nil {
		return fmt.Errorf("`openclaw %s --json` printed something unexpected; upgrade OpenClaw", strings.Join(args, " "))
	}
	return err
}

func (o Options) runCLI(ctx context.Context, args ...string) ([]byte, error) {
	program, err := o.program()
	if err != nil {
		return nil, err
	}
	out, err := child.Output(ctx, child.Command{Argv: append([]string{program}, args...), Env: o.environment(program), Timeout: cliTimeout})
	if err != nil {
		return nil, fmt.Errorf("`openclaw %s %s` failed: %w", args[0], args[1], err)
	}
	return out, nil
}
