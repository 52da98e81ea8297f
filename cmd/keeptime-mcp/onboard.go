package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/cmd/internal/wire"
	"keeptime/internal/base/yamlfile"
	"keeptime/internal/cli"
	"keeptime/internal/config"
	"keeptime/internal/hosts"
	"keeptime/internal/mcp"
	"keeptime/internal/reconcile"
	"keeptime/internal/reconcile/control"
	"keeptime/internal/reconcile/report"
	"keeptime/internal/reconcile/setup"
	"keeptime/internal/remind"
	"keeptime/internal/tick"
	"keeptime/internal/workspace"
)

// onboardingSteps each read keeptime.yaml afresh, and can each be repeated.
var onboardingSteps = []cli.Action{
	wire.WithWorkspace(useChat),
	wire.WithWorkspace(declareRunners),
	wire.WithWorkspace(installRunners),
	wire.WithWorkspace(ensureRhythm),
	giveTools,
	wire.WithWorkspace(silenceAgent),
	wire.WithWorkspace(runHeartbeat),
}

// onboard stops at the first step that fails. Each step that has been done leaves a line in the result.
func onboard(ctx context.Context, call *cli.Call) (cli.Result, error) {
	if err := checkOnboarding(ctx, call); err != nil {
		return cli.Result{}, err
	}
	made, err := wire.Init(ctx, call, hosts.AgentHost())
	if call.DryRun && err == nil {
		made.Summary += " It would then send a test message, install the heartbeat, the reminder and the watches, and register the tools."
	}
	if call.DryRun || err != nil {
		return made, err
	}
	var result cli.Result
	for _, step := range onboardingSteps {
		done, err := step(ctx, call)
		switch {
		case done.Summary == "":
		case call.AtTerminal(): // some steps take many seconds
			call.Progress(done.Summary)
		default:
			result.Details = append(result.Details, done.Summary)
		}
		result.Warnings = append(result.Warnings, done.Warnings...)
		if err != nil {
			return result, errors.Join(err, errors.New("the agent is not ready yet; when that is mended, run this command again"))
		}
	}
	result.Warnings = append(result.Warnings, made.Warnings...)
	result.Summary = "The agent is set up. In your chat, try: Remind me in 20 minutes to stretch."
	return result, nil
}

// checkOnboarding refuses what is sure to fail, before anything is written.
func checkOnboarding(ctx context.Context, call *cli.Call) error {
	_, allowErr := mcp.ParseAllowed(call.StringSlice("allow"))
	_, chatErr := remind.ParseChat(call.Arg(0))
	if err := errors.Join(allowErr, chatErr); err != nil {
		return err
	}
	_, err := wire.WithWorkspace(requireLocalAgent)(ctx, call)
	if errors.Is(err, workspace.ErrMissing) {
		return checkNewAgent(call)
	}
	return err
}

// checkNewAgent keeps a first keeptime.yaml from naming a host or an agent that the owner would have to correct.
func checkNewAgent(call *cli.Call) error {
	kind := hosts.Detect(call.String("crontab-file"))
	if kind.FindAgent == nil {
		return errors.New("there is no openclaw on PATH; run this on the gateway's machine, or start with `reconcile init` for another scheduler")
	}
	name := cmp.Or(call.String("agent"), "main")
	all := kind.FindAgent(name).All
	if len(all) == 0 {
		all = []string{"main"}
	}
	isKnown := slices.ContainsFunc(all, func(other string) bool { return strings.EqualFold(other, name) })
	if !isKnown || len(all) > 1 && !call.IsSet("agent") {
		return fmt.Errorf("give --agent with the one that answers in your chat: %s", strings.Join(all, ", "))
	}
	return nil
}

func requireLocalAgent(_ context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
	file := w.Config.Dir.ConfigFile()
	switch gateway := w.Target().Gateway; {
	case gateway == nil || gateway.Info().MayBeElsewhere:
		return cli.Result{}, fmt.Errorf("the host in %s is not a gateway on this machine; "+
			"give the agent a --workspace of its own, or use `reconcile alerts` and `reconcile mcp register`", file)
	case call.IsSet("agent") && call.String("agent") != w.Config.Agent:
		return cli.Result{}, fmt.Errorf("%s is for the agent %s; correct `agent` there, or give this agent a --workspace of its own", file, w.Config.Agent)
	}
	return cli.Result{}, nil
}

func useChat(ctx context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
	owner, err := w.Setup(call)
	if err != nil {
		return cli.Result{}, err
	}
	result, err := owner.UseChat(ctx, call.Arg(0), func() (*reconcile.Reconciler, error) { return w.Reconciler, nil })
	result.Warnings = nil // they are about jobs that the next steps install
	return result, err
}

func declareRunners(_ context.Context, _ *cli.Call, w wire.Workspace) (cli.Result, error) {
	return cli.Result{}, setup.DeclareRunners(w.Config)
}

// installRunners leaves the edits of other jobs to `reconcile apply`.
func installRunners(ctx context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
	runners, err := setup.FindRunners(w.Config, call.Clock.Now())
	if err == nil {
		_, err = w.Apply(ctx, reconcile.Scope{Names: []string{runners.Heartbeat, runners.Obligations, reconcile.DeliverJobName}})
	}
	if err != nil {
		return cli.Result{}, err
	}
	return cli.Result{Summary: "Installed the heartbeat, and the job that checks reminders and watches, from " + w.Config.Dir.ConfigFile() + "."}, nil
}

func giveTools(ctx context.Context, call *cli.Call) (cli.Result, error) {
	return registerTools(ctx, call, !call.IsSet("allow"))
}

func ensureRhythm(ctx context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
	owner, err := w.Setup(call)
	if err != nil {
		return cli.Result{}, err
	}
	return owner.EnsureRhythm(ctx, call.String("timezone"))
}

func silenceAgent(ctx context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
	if !call.Bool("silence-agent") {
		return cli.Result{}, nil
	}
	before, err := w.Target().Gateway.SilenceHeartbeat(ctx, w.Config.Agent)
	if err == nil && !w.Settings.Heartbeat.VerifyAgent {
		err = config.Edit(w.Config.Dir, func(root yamlfile.Mapping) error {
			root.Own("heartbeat", yamlfile.Object()).Mapping().Set("verify_agent", yamlfile.Bool(true))
			return nil
		})
	}
	if err != nil {
		return cli.Result{}, err
	}
	summary := "OpenClaw's own heartbeat wakes the agent every two hours, and sends no messages."
	if before != "" {
		summary += " What it replaces: " + before + "."
	}
	return cli.Result{Summary: summary}, nil
}

// runHeartbeat has the gateway start it, which also shows that the gateway can start Keeptime's programs.
func runHeartbeat(ctx context.Context, call *cli.Call, w wire.Workspace) (cli.Result, error) {
	runners, err := setup.FindRunners(w.Config, call.Clock.Now())
	if err != nil {
		return cli.Result{}, err
	}
	job, err := control.Find(ctx, w.Reconciler, runners.Heartbeat)
	if err != nil {
		return cli.Result{}, err
	}
	run, err := job.Run(ctx, tick.Request{Alone: true}, false)
	if err != nil || run == nil {
		return cli.Result{}, cmp.Or(err, errors.New("the gateway did not start the heartbeat"))
	}
	_, err = report.Run(job, run) // its error says how the run failed
	if run.Outcome == adapters.Degraded {
		err = errors.New("the heartbeat has found a problem")
	}
	verdict, _, _ := strings.Cut(run.Output, "\n")
	return cli.Result{Summary: verdict}, err
}
