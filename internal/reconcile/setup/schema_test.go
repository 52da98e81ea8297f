package setup

import (
	"bytes"
	"flag"
	"os"
	"testing"
)

var update = flag.Bool("update", false, "write keeptime.schema.json")

func TestTheSchemaFileIsCurrent(t *testing.T) {
	const path = "../../../keeptime.schema.json"
	current, err := schema()
	if err == nil && *update {
		err = os.WriteFile(path, current, 0o644)
	}
	if stored, _ := os.ReadFile(path); err != nil || !bytes.Equal(stored, current) {
		t.Errorf("run `make docs`; %v", err)
	}
}
