package config

import "testing"

func TestEachKeyHasHelp(t *testing.T) {
	for _, field := range AllFields() {
		if field.read != nil && field.Help == "" {
			t.Errorf("%s has no Help", field.Key)
		}
	}
}
