package config

import (
	"bytes"
	goflag "flag"
	"os"
	"testing"
)

var update = goflag.Bool("update", false, "write keeptime.schema.json")

func TestTheSchemaFileIsCurrent(t *testing.T) {
	const path = "../../keeptime.schema.json"
	schema, err := Schema()
	if err == nil && *update {
		err = os.WriteFile(path, schema, 0o644)
	}
	if stored, _ := os.ReadFile(path); err != nil || !bytes.Equal(stored, schema) {
		t.Errorf("run `go generate ./internal/config`; %v", err)
	}
	for _, field := range AllFields() {
		if field.read != nil && field.Help == "" {
			t.Errorf("%s has no Help", field.Key)
		}
	}
}
