package wire

import "keeptime/internal/cli"

// Two programs define the commands in this file: reconcile, which passes its command line on, and keeptime-mcp.

func allowFlag() cli.Flag {
	return cli.Strings("allow", "also offer the tool `NAME`: apply, pause, resume, approve_action, ask_teammate or answer_teammate; "+
		"or let a watch have the field skill or gh. Repeat it, or use commas")
}

// OnboardCommand is `reconcile onboard`.
func OnboardCommand(onboard cli.Action) *cli.Command {
	return &cli.Command{
		Name: "onboard", Usage: "give an OpenClaw agent its heartbeat, reminder, watches and tools", Args: "[CHAT]",
		Writes: true, Action: onboard, Flags: []cli.Flag{
			cli.Switch("silence-agent", "set OpenClaw's own heartbeat of the agent to every two hours, with no messages, and check that it stays so"),
			AgentFlag, ZoneFlag, allowFlag(),
		},
	}
}

// MCPCommand is `reconcile mcp`.
func MCPCommand(serve, register cli.Action) *cli.Command {
	allow := allowFlag()
	return &cli.Command{
		Name: "mcp", Usage: "serve this workspace to an AI agent, as MCP tools on stdin and stdout",
		Flags: []cli.Flag{allow}, Timeout: cli.Unlimited, Action: serve,
		Commands: []*cli.Command{{
			Name: "register", Usage: "give these tools, and the skills, to this workspace's agent in OpenClaw", Writes: true,
			Flags: []cli.Flag{allow}, Action: register,
		}},
	}
}
