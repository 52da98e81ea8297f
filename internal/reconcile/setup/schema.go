package setup

import (
	"keeptime/internal/base/safefile"
	"keeptime/internal/config"
	"keeptime/internal/delivery/sender"
	"keeptime/internal/workspace"
)

// schemaName is the file by which editors complete and check keeptime.yaml. It lies in agent-state, and so stays out of
// git, because it belongs to the release that is installed on this machine.
const schemaName = "keeptime.schema.json"

func writeSchema(dir workspace.Dir) error {
	return safefile.Edit(dir.State(schemaName), safefile.StoreLimit, func([]byte) ([]byte, error) { return schema() })
}

//go:generate go test -run TestTheSchemaFileIsCurrent -update

func schema() ([]byte, error) { return config.Schema(sender.Schemes()) }

// RefreshSchema brings that file up to date after an upgrade, if the workspace has one.
func RefreshSchema(dir workspace.Dir) {
	if safefile.Exists(dir.State(schemaName)) {
		_ = writeSchema(dir) // only an editor reads it
	}
}
