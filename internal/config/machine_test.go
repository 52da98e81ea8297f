package config

import "testing"

func TestOnlyOnMatchesTheFullOrTheShortName(t *testing.T) {
	for pattern, want := range map[string]bool{
		"web-1": true, "WEB-1.example.ORG": true, "web-?": true, "*.example.org": true, "web-[0-3]": true,
		"web": false, "web-10": false, "example.org": false, "web-1.example": false, "web-[^1]": false,
	} {
		if got := (Job{OnlyOn: []string{"db", pattern}}).isFor("Web-1.Example.org"); got != want {
			t.Errorf("%s: got %v, want %v", pattern, got, want)
		}
	}
}
