package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"keeptime/internal/base/child"
	"keeptime/internal/cli"
	"keeptime/internal/config"
	"keeptime/internal/workspace"
)

// startMCP leaves a command that is about the agent's tools to keeptime-mcp. Loading the protocol's library here would
// slow every tick.
func startMCP(ctx context.Context, _ *cli.Call) (cli.Result, error) {
	program, err := new(config.Config).Find(workspace.MCP)
	if err != nil {
		return cli.Result{}, err
	}
	err = child.Become(ctx, program, os.Args[1:])
	if exit := (*exec.ExitError)(nil); err == nil || errors.As(err, &exit) { // it has said all that there is to say
		return cli.Result{Silent: true, Stderr: new("")}, err
	}
	return cli.Result{}, fmt.Errorf("cannot start %s: %w", program, err)
}
