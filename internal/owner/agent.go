package owner

import (
	"keeptime/internal/base/safefile"
	"keeptime/internal/workspace"
)

// agentNote records that an AI agent's client has started `reconcile mcp` for the workspace.
type agentNote struct {
	Connected bool `json:"connected"`
}

func agentFile(dir workspace.Dir) safefile.Store[agentNote] {
	return safefile.Store[agentNote]{Path: dir.State("agent.json")}
}

// HasAgent reports whether the owner has an agent with this workspace's tools.
func HasAgent(dir workspace.Dir) bool {
	note, _ := agentFile(dir).Load() // messages then name commands, which always work
	return note.Connected
}

// NoteAgent makes HasAgent true.
func NoteAgent(dir workspace.Dir) error {
	if HasAgent(dir) {
		return nil
	}
	return agentFile(dir).Save(agentNote{true})
}
