package adapters

import "io/fs"

// ToolServer is a program that gives an AI agent tools for one workspace.
type ToolServer struct {
	Workspace string // it is among the Args
	Command   string
	Args      []string
	KeepArgs  bool  // do not replace the Args of a server that the workspace already has
	Skills    fs.FS // a folder for each skill
}

// Registration says how a ToolServer has been given to an agent.
type Registration struct {
	Server       string   `json:"server"`
	Agent        string   `json:"agent"`
	SkillsFolder string   `json:"skills_folder"`
	HiddenFrom   []string `json:"hidden_from,omitempty"` // the other agents
}
