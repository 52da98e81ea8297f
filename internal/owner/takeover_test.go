package owner

import (
	"errors"
	"testing"
)

func TestAForeignProfileWithNoStatusGoesByItsFlag(t *testing.T) {
	for flag, want := range map[string]error{`"configured": true,`: nil, `"configured": false,`: ErrUnconfirmed, "": ErrUnconfirmed} {
		cfg := confirmedWorkspace(t)
		rewrite(t, profilePath(cfg.Dir), `"keeptime",`, `"other",`)
		rewrite(t, profilePath(cfg.Dir), `"setup_status": "configured",\s*"configured": true,`, flag)
		if p, err := LoadForeign(cfg.Dir).AsOurs(cfg); !errors.Is(err, want) || p.Confirmed() != (want == nil) {
			t.Errorf("with %q: got %+v, %v", flag, p, err)
		}
	}
}
