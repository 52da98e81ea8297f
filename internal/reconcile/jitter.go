package reconcile

import (
	"crypto/sha256"
	"encoding/binary"
	"os"
	"time"
)

// drawOffset picks a job's delay, from 0 to jitter. It is always the same for this job on this machine. Only a short
// jitter gives seconds, since a tick has to sleep through those.
func drawOffset(key string, jitter time.Duration) time.Duration {
	if jitter <= 0 {
		return 0
	}
	unit := time.Minute
	if jitter < 2*time.Minute {
		unit = time.Second
	}
	machine, _ := os.Hostname() // with no name, the jobs of this machine are still spread out
	sum := sha256.Sum256([]byte(machine + "\x00" + key))
	return time.Duration(binary.BigEndian.Uint32(sum[:])) % (jitter/unit + 1) * unit
}
