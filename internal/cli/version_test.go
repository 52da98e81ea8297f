package cli

import "testing"

func TestOnlyAReleaseHasAReleasesVersion(t *testing.T) {
	defer func(linked string) { release = linked }(release)
	for linked, want := range map[string]string{"1.2.3": "1.2.3", "": "0.1.0-dev"} {
		if release = linked; Version() != want {
			t.Errorf("got %q, want %q", Version(), want)
		}
	}
}
