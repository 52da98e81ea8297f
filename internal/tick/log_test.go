//go:build unix

package tick

import (
	"testing"
	"time"

	"keeptime/adapters"
)

func TestARunOfAGatewayIsRememberedOnce(t *testing.T) {
	f := newFixture(t, "")
	runs := []adapters.Run{{Started: nine, Outcome: adapters.Failed}, {Started: nine.Add(time.Hour), Outcome: adapters.OK}}
	f.must(at(1).Remember(t.Context(), f.job, runs[:1]))
	f.must(at(61).Remember(t.Context(), f.job, runs))
	f.expect(0, "failed ok")
}
