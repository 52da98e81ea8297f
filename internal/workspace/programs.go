package workspace

// Program is one of Keeptime's own programs.
type Program string

// The programs. A job may `run` the first three.
const (
	Heartbeat   Program = "heartbeat"
	Obligations Program = "obligations-check"
	Pulse       Program = "pulse-poll"
	Remind      Program = "remind"
	Reconcile   Program = "reconcile"
	// MCP serves `reconcile mcp`, so that no other program has to load the protocol's library.
	MCP Program = "keeptime-mcp"
)

// Announces is true of the runners that tell the owner what they find.
func (p Program) Announces() bool { return p == Obligations || p == Pulse }
