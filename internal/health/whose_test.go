package health

import "testing"

func TestIsForeign(t *testing.T) {
	for content, want := range map[string]bool{
		``:                                false,
		"\x00\x00":                        false,
		`{"version": 2}`:                  false,
		`{"version": 1, "checked_at": "2`: false,
		`{"version": 2, "checked_at": "", "stale_after": "5h", "new": 1}`:                     false,
		`{"checked_at": "", "checks": [], "overall_status": "ok", "stale_after": "5h"}`:       true,
		`{"agent_id": "main", "checked_at": "", "overall_status": "ok", "schema_version": 1}`: true,
		`{"agent_id": "ma`:                           true,
		`{"checked_at": "", "overall_status": "ok"}`: true,
		`{"version": 1, "status": "ok"}`:             true,
		`{"version": 7, "disks": []}`:                true,
	} {
		if got := isForeign([]byte(content)); got != want {
			t.Errorf("isForeign(%q) = %v", content, got)
		}
	}
}
