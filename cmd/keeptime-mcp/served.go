package main

import (
	"errors"
	"slices"

	"keeptime/cmd/internal/guard"
	"keeptime/cmd/internal/wire"
	"keeptime/internal/cli"
	"keeptime/internal/config"
	"keeptime/internal/delivery"
	"keeptime/internal/mcp"
	"keeptime/internal/obligation"
	"keeptime/internal/obligation/jq"
	"keeptime/internal/owner"
	"keeptime/internal/pulse"
	"keeptime/internal/remind"
	"keeptime/internal/workspace"
)

// served implements mcp.Workspace. Each method reads keeptime.yaml afresh, as each command does.
type served struct {
	call *cli.Call
	dir  workspace.Dir
}

func (s served) Dir() workspace.Dir { return s.dir }

func (s served) Jobs(readOnly bool) (mcp.Jobs, error) {
	w, err := wire.Open(s.call, s.dir, readOnly)
	if err != nil {
		return mcp.Jobs{}, err
	}
	w.FollowLastApply()
	return mcp.Jobs{Reconciler: w.Reconciler, ApplyAndDeliver: w.ApplyAndDeliver}, nil
}

func (s served) Obligations() (obligation.Checker, error) {
	settings, err := wire.LoadSettings(s.dir)
	if err != nil {
		return obligation.Checker{}, err
	}
	return obligation.Checker{
		Config: settings.Config, Settings: settings.Obligations, Clock: s.call.Clock, Zone: obligation.OwnerZone(settings.Config),
		Announcer: delivery.Announcer{Queue: wire.Queue(s.call, s.dir), Source: workspace.Obligations}, JQ: jq.Apply,
	}, nil
}

func (s served) Requests() (remind.Backlog, remind.Settings, error) {
	settings, err := wire.LoadSettings(s.dir)
	if err != nil {
		return remind.Backlog{}, remind.Settings{}, err
	}
	return remind.Backlog{Dir: s.dir, Source: owner.FindSource(s.dir, settings.Config), Now: s.call.Clock.Now()}, settings.Remind, nil
}

func (s served) Pulse() (*pulse.Pulse, error) {
	settings, err := wire.LoadSettings(s.dir)
	if err != nil {
		return nil, err
	}
	// Pulse's folders lie outside every workspace, and those that are found by default are the main one's.
	declaresPulse := slices.ContainsFunc(settings.Jobs, func(job config.Job) bool { return job.Starts(workspace.Pulse) })
	if !s.dir.IsMain() && !declaresPulse && settings.Pulse.Home+settings.Pulse.OneDrive+settings.Pulse.Handle == "" {
		return nil, errors.New("this workspace does not use Pulse; the owner can run `pulse-poll setup` for it")
	}
	p := &pulse.Pulse{
		Config: settings.Config, Settings: settings.Pulse, Clock: s.call.Clock, Flags: []string{"--workspace", string(s.dir)},
		Announcer: delivery.Announcer{Queue: wire.Queue(s.call, s.dir), Source: workspace.Pulse},
	}
	if err := p.Locate(); err != nil {
		return nil, err
	}
	return p, guard.Files(s.call, p.StatePath())
}
