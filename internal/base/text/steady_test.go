package text

import "testing"

func TestSteady(t *testing.T) {
	for message, want := range map[string]string{
		"read tcp 127.0.0.1:51234->127.0.0.1:443: read: connection reset by peer": "read tcp 127.0.0.1:443: read: connection reset by peer",
		"lookup jira: read udp [::1]:40000->[::1]:53: i/o timeout":                "lookup jira: read udp [::1]:53: i/o timeout",
		"request ID C6A2:3F1B:9D and timestamp 2027-01-04 10:00:01 UTC":           "request ID … and timestamp … UTC",
		`{"request_id":"req_011CX"} at 2027-01-04T10:00:01.5+02:00`:               `{"request_id":"…"} at …`,
		"[10:00:01] job 123e4567-e89b-12d3-a456-426614174000 failed":              "[…] job … failed",
		"gave up after 1m2.53s, then 5003 ms; try again in 12m3s":                 "gave up after …, then …; try again in …",
		"HTTP 502 for PROJ-1234 in v1.2: no answer in 30s":                        "HTTP 502 for PROJ-1234 in v1.2: no answer in 30s",
	} {
		if got := Steady(message); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
