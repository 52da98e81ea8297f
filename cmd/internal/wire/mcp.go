package wire

import "keeptime/internal/cli"

// MCPCommand is `reconcile mcp`. Two programs define it: reconcile, which passes its command line on, and keeptime-mcp.
func MCPCommand(serve, register cli.Action) *cli.Command {
	allow := cli.Strings("allow", "also offer the tool `NAME`: apply, pause, resume, approve_action, ask_teammate or answer_teammate; "+
		"or let a watch have the field skill or gh. Repeat it, or use commas")
	return &cli.Command{
		Name: "mcp", Usage: "serve this workspace to an AI agent, as MCP tools on stdin and stdout",
		Description: "The agent's client starts it. Without --allow, the agent can read, and look after reminders, watches and requests.",
		Flags:       []cli.Flag{allow}, Timeout: cli.Unlimited, Action: serve,
		Commands: []*cli.Command{{
			Name: "register", Usage: "give these tools, and the skills, to this workspace's agent in OpenClaw", Writes: true,
			Description: "Run it again to change what is allowed, and after you have added an agent to OpenClaw.",
			Flags:       []cli.Flag{allow}, Action: register,
		}},
	}
}
