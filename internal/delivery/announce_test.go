package delivery

import (
	"testing"

	"keeptime/internal/workspace"
)

func TestADroppedConnectionIsOneWarningHoweverItIsWorded(t *testing.T) {
	a := Announcer{Queue: Queue{Dir: workspace.Dir(t.TempDir())}, Active: true}
	for _, cause := range []string{
		"read tcp 10.0.0.2:50001->10.0.0.1:443: read: connection reset by peer",
		"write tcp [::1]:50002->[::1]:443: write: broken pipe",
		"dial tcp 10.0.0.7:443: connect: connection reset by peer",
		"the answer was cut off: read tcp 10.0.0.2:50003->10.0.0.1:443: read: connection reset by peer",
		"the answer was cut off: unexpected EOF",
		"EOF",
		"certificate has expired",
	} {
		if err := a.Warn(t.Context(), "cannot reach Jira: "+cause); err != nil {
			t.Fatal(err)
		}
	}
	if waiting, err := Waiting(a.Dir); err != nil || len(waiting) != 2 {
		t.Errorf("%d warnings wait, want one for the connection and one for the certificate: %v", len(waiting), err)
	}
}
