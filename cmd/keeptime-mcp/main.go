// Command keeptime-mcp does the work of `reconcile mcp` and `reconcile onboard`, which start it with the same arguments.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"keeptime/adapters"
	"keeptime/cmd/internal/guard"
	"keeptime/cmd/internal/wire"
	"keeptime/internal/base/safefile"
	"keeptime/internal/cli"
	"keeptime/internal/hosts"
	"keeptime/internal/mcp"
	"keeptime/internal/owner"
	"keeptime/internal/workspace"
	"keeptime/skills"
)

func main() {
	os.Exit(cli.Main(&cli.Command{
		Name: "keeptime-mcp", Usage: "do the work of `reconcile mcp` and `reconcile onboard`, which start it",
		Flags: []cli.Flag{wire.CrontabFileFlag}, Guard: guard.Workspace,
		Commands: []*cli.Command{wire.MCPCommand(serve, register), wire.OnboardCommand(onboard)},
	}))
}

// readCall fails unless the call names a workspace, and tools that exist.
func readCall(call *cli.Call) (workspace.Dir, mcp.Allowed, error) {
	allowed, allowErr := mcp.ParseAllowed(call.StringSlice("allow"))
	dir, err := workspace.Locate(call.String("workspace"))
	if err == nil && !safefile.Exists(dir.ConfigFile()) {
		err = fmt.Errorf("%s %w", dir.ConfigFile(), workspace.ErrMissing)
	}
	return dir, allowed, errors.Join(allowErr, err)
}

func serve(ctx context.Context, call *cli.Call) (cli.Result, error) {
	dir, allowed, err := readCall(call)
	switch {
	case err != nil:
		return cli.Result{}, err
	case call.DryRun:
		return cli.Result{Summary: "Would serve " + strings.Join(allowed.Tools(), ", ") + "."}, nil
	case call.Interactive():
		return cli.Result{}, errors.New("an AI agent's client starts this command. For OpenClaw, run `reconcile mcp register`; for Claude Code, " +
			shellescape.QuoteCommand(append([]string{"claude", "mcp", "add", "keeptime", "--", "reconcile"}, serverArgs(dir, allowed)...)))
	}
	_ = owner.NoteAgent(dir) // without the note, messages name commands, and those still work
	return cli.Result{Silent: true}, mcp.Serve(ctx, served{call, dir}, allowed)
}

// serverArgs always name the workspace, so that a server cannot land in another agent's.
func serverArgs(dir workspace.Dir, allowed mcp.Allowed) []string {
	args := []string{"mcp", "--workspace", string(dir)}
	if len(allowed) > 0 {
		args = append(args, "--allow", strings.Join(allowed, ","))
	}
	return args
}

func register(ctx context.Context, call *cli.Call) (cli.Result, error) {
	return registerTools(ctx, call, false)
}

// registerTools adds the server and the skills to OpenClaw. With keepAllowed, a server that is there already keeps its
// --allow list.
func registerTools(ctx context.Context, call *cli.Call, keepAllowed bool) (cli.Result, error) {
	dir, allowed, err := readCall(call)
	if err != nil {
		return cli.Result{}, err
	}
	settings, err := wire.LoadSettings(dir)
	if err != nil {
		return cli.Result{}, err
	}
	program, programErr := settings.Find(workspace.Reconcile)
	crontab, crontabErr := wire.CrontabFile(call)
	if err := errors.Join(programErr, crontabErr); err != nil {
		return cli.Result{}, err
	}
	server := adapters.ToolServer{Workspace: string(dir), Command: program, Args: serverArgs(dir, allowed), KeepArgs: keepAllowed, Skills: skills.Files}
	if crontab != "" {
		server.Args = append(server.Args, "--crontab-file", crontab)
	}
	done, err := hosts.RegisterTools(ctx, settings.Config, settings.Place, server, call.DryRun)
	if err != nil {
		return cli.Result{}, err
	}
	result := cli.Result{Details: []string{"Tools: " + strings.Join(allowed.Tools(), ", "), "Skills: " + done.SkillsFolder}, Data: done}
	if len(done.HiddenFrom) > 0 {
		result.Details = append(result.Details, "Denied to the other agents: "+strings.Join(done.HiddenFrom, ", "))
	}
	verb := "Registered"
	if call.DryRun {
		verb = "Would register"
	}
	result.Summary = fmt.Sprintf("%s the server %s with OpenClaw, for the agent %s.", verb, done.Server, done.Agent)
	return result, nil
}
