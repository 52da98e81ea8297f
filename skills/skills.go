// Package skills holds the instructions that teach an AI agent when to use which of Keeptime's tools.
package skills

import "embed"

// Files has a folder for each skill.
//
//go:embed */SKILL.md
var Files embed.FS
