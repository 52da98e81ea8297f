package wire

import (
	"context"
	"errors"

	"keeptime/internal/cli"
	"keeptime/internal/config"
	"keeptime/internal/reconcile/report"
	"keeptime/internal/reconcile/setup"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// The flags that Init reads.
var (
	AgentFlag = cli.String("agent", "the `NAME` in each job's key, keeptime:NAME:job; on OpenClaw, the agent (default: main)")
	ZoneFlag  = cli.String("timezone", "your time `ZONE`, such as Europe/Berlin (default: this machine's)")
)

// Init makes the workspace, if it is not there. With no host, it takes the one that this machine has.
func Init(ctx context.Context, call *cli.Call, host string) (cli.Result, error) {
	dir, dirErr := workspace.Locate(call.String("workspace"))
	file, fileErr := CrontabFile(call)
	if err := errors.Join(dirErr, fileErr); err != nil {
		return cli.Result{}, err
	}
	choices := setup.Choices{Host: host, Agent: call.String("agent"), Zone: call.String("timezone"), CrontabFile: file}
	done, err := setup.Init(ctx, dir, choices, call.DryRun, loader{call, dir})
	if done.File == "" {
		return cli.Result{}, err
	}
	result := report.Init(done, call.DryRun)
	result.Warnings = append(result.Warnings, setup.WarnOfTracked(ctx, dir)...)
	return result, err
}

// loader implements setup.Loader.
type loader struct {
	call *cli.Call
	dir  workspace.Dir
}

func (l loader) Load() (*config.Config, state.Place, error) {
	settings, err := LoadSettings(l.dir)
	if err != nil {
		return nil, state.Place{}, err
	}
	return settings.Config, settings.Place, nil
}

func (l loader) CheckProfileLost(ctx context.Context) error {
	// Opening fails if --crontab-file does not suit the host, which init reports as an ignored flag.
	if w, err := Open(l.call, l.dir, true); err == nil {
		defer w.Hosts.Close()
		return w.CheckProfileLost(ctx)
	}
	return nil
}
