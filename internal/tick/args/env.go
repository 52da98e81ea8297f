package args

import (
	"os"
	"strconv"
	"time"

	"keeptime/internal/base/text"
)

// What a host tells tick through the environment.
const (
	// EnvSelfWake is set by a host that starts no tick while the job's last one runs. That tick then wakes itself.
	EnvSelfWake = "KEEPTIME_SELF_WAKE"
	// EnvSecretPrefix starts the name of a second copy of each secret variable. Tick hides its value in the job's output.
	EnvSecretPrefix = "KEEPTIME_SECRET_"
	// EnvKubernetesJob holds the name of the Job whose Pod runs this tick.
	EnvKubernetesJob = "KEEPTIME_KUBERNETES_JOB"
)

// scheduledJob matches the name of a Job that one of our CronJobs has started. It ends in the minute that the Job is for,
// counted from 1970.
var scheduledJob = text.Pattern(`-[0-9a-f]{8}-(\d{8})$`)

// WakeDelay is how long ago the host set out to start this tick, or 0 if it does not say. No slot is lost by that delay.
func WakeDelay(now time.Time) time.Duration {
	name := os.Getenv(EnvKubernetesJob)
	if name == "" {
		return 0
	}
	parts := scheduledJob().FindStringSubmatch(name)
	if parts == nil {
		return 0
	}
	minute, _ := strconv.ParseInt(parts[1], 10, 64) // it is eight digits
	return max(0, now.Sub(time.Unix(minute*60, 0)))
}
