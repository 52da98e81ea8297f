package state

import (
	"encoding/json"
	"maps"
	"testing"
)

func TestAPlaceIsStoredInFormatOne(t *testing.T) {
	for want, settings := range map[string]map[string]string{
		`{"host":"h","prefix":"k:"}`:                                nil,
		`{"file":"tab","host":"h","prefix":"k:"}`:                   {"file": "tab"},
		`{"file":"tab","h":{"user":"me"},"host":"h","prefix":"k:"}`: {"file": "tab", "user": "me"},
	} {
		got, err := json.Marshal(Place{Host: "h", Prefix: "k:", Settings: settings})
		must(t, err)
		var read Place
		must(t, json.Unmarshal([]byte(want), &read))
		if string(got) != want || !maps.Equal(read.Settings, settings) {
			t.Errorf("%s: wrote %s, and read %q", want, got, read.Settings)
		}
	}
}
