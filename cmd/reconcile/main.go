// Command reconcile converges the jobs of keeptime.yaml into a crontab or into OpenClaw's scheduler.
package main

import (
	_ "embed"
	"os"
	"strings"
	"time"

	"keeptime/cmd/internal/guard"
	"keeptime/cmd/internal/wire"
	"keeptime/internal/cli"
	"keeptime/internal/hosts"
)

//go:embed help.txt
var help string

func main() { os.Exit(cli.Main(program())) }

func program() *cli.Command {
	takeOver := cli.Switch("take-over", "manage these jobs from this workspace, though another one installed them")
	forgetOld := cli.Switch("forget-old-host", "stop trying to remove jobs from a former host that cannot be reached")
	return &cli.Command{
		Name: "reconcile", Usage: "install the jobs of keeptime.yaml in a scheduler, and report on them", Help: help,
		Flags: []cli.Flag{wire.CrontabFileFlag}, Action: wire.WithWorkspace(plan),
		Guard: guard.WorkspaceExcept("validate", "tick", "exec"), // the first only reads the file, and hosts call the others
		Commands: append([]*cli.Command{
			{Name: "init", Usage: "make a workspace: a folder with a first keeptime.yaml", Writes: true, Action: initialize, Flags: []cli.Flag{
				cli.String("host", "the `HOST` that runs the jobs, one of "+strings.Join(hosts.Names(), ", ")+" (default: the one that this machine has)"),
				wire.AgentFlag, wire.ZoneFlag,
			}},
			wire.OnboardCommand(startMCP), importCommand(), alertsCommand(),
			validateCommand(),
			{Name: "plan", Usage: "show what apply would change", Args: "[NAME…]", Flags: []cli.Flag{takeOver}, Action: wire.WithWorkspace(plan)},
			{
				Name: "apply", Usage: "install, update and remove jobs to match keeptime.yaml: all, or the named ones", Args: "[NAME…]",
				Writes: true, Timeout: time.Hour, Flags: []cli.Flag{takeOver, forgetOld}, Action: wire.WithWorkspace(apply),
			},
			checkCommand(),
			{Name: "status", Usage: "show each job's schedule, next run and recent results, or one job in full", Args: "[NAME]", Action: wire.WithWorkspace(showStatus)},
			{Name: "next", Usage: "show the coming runs of all jobs, in time order", Action: wire.WithWorkspace(next), Flags: []cli.Flag{
				cli.String("for", "look `DURATION` ahead (default: 24h)"),
			}},
			{Name: "metrics", Usage: "print the jobs' health for Prometheus", Writes: true, Action: metrics, Flags: []cli.Flag{
				cli.String("out", "write the metrics to `FILE`, for node_exporter's textfile collector"),
			}},
			{Name: "run", Usage: "run a job now, as its host would", Args: "NAME", Writes: true, Timeout: cli.Unlimited, Action: wire.WithWorkspace(run),
				Flags: []cli.Flag{cli.Switch("no-chain", "run only this job; its success does not count for the jobs that come after it")}},
			stopCommand(),
			{Name: "logs", Usage: "show the recent runs of all jobs, or of one, and their output", Args: "[NAME]", Action: wire.WithWorkspace(logsOrFollow), UnlimitedWith: "follow", Flags: []cli.Flag{
				cli.Switch("follow", "show the output of the job's present run, until that ends"),
				cli.Int("limit", 10, "show at most `N` runs of each job; with --since, the default is all"),
				cli.Switch("failed", "show only the runs that went wrong"),
				cli.String("since", "show only the runs from `TIME` on, such as 2h, 7d, yesterday or 2027-01-04"),
			}},
			reportCommand(),
			pauseCommand(), resumeCommand(), muteCommand(), unmuteCommand(), ackCommand(),
			exportCommand(), restoreCommand(), wire.MCPCommand(startMCP, startMCP),
			{
				Name: "remove", Usage: "remove all of this workspace's jobs from the host", Writes: true, Timeout: time.Hour,
				Flags: []cli.Flag{cli.Switch("yes", "really remove them"), takeOver, forgetOld}, Action: wire.WithWorkspace(remove),
			},
		}, hostCommands()...),
	}
}
