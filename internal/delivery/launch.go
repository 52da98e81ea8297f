package delivery

import (
	"encoding/json"
	"os"

	"keeptime/adapters"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// envDeliver holds, as JSON, the destination of a job that tick runs and that delivers.
const envDeliver = "KEEPTIME_DELIVER"

// TickEnv is the variable by which tick tells a job where its messages go.
func TickEnv(to adapters.Delivery) string {
	encoded, _ := json.Marshal(to) // strings and a bool always encode
	return envDeliver + "=" + string(encoded)
}

// launch says how this process was started, and so what becomes of what it prints.
type launch struct {
	job string // the key of the job that it belongs to, or ""
	// deliverTo is the zero value unless tick has started a job that delivers.
	deliverTo adapters.Delivery
	// route is the fingerprint of the destination that the job was installed with, "none", or "" if that is not known.
	route string
	// alertsOwner is true if an alert tells the owner when the job fails.
	alertsOwner bool
	// stderrKept is true if stderr goes into the record of the run.
	stderrKept bool
}

func currentLaunch() launch {
	l := launch{job: os.Getenv(workspace.EnvJob), route: os.Getenv(workspace.EnvRoute), alertsOwner: os.Getenv(workspace.EnvAlertsOwner) != ""}
	l.stderrKept = l.job != "" && os.Getenv(workspace.EnvStderrKept) == l.job // a variable may be left over from another job
	_ = json.Unmarshal([]byte(os.Getenv(envDeliver)), &l.deliverTo)           // it is usually unset
	return l
}

// Reaches reports whether what this process publishes will arrive by the route. It will not if the profile has
// changed and the job has not been applied since.
func Reaches(route state.Route) bool {
	installed := currentLaunch().route
	return installed == "" || installed == route.Fingerprint()
}

// StderrMayReachOwner reports whether a runner has to keep its errors off stderr. OpenClaw sends that on as a message,
// at any hour, if it has started a job that delivers. Everywhere else, stderr is where a failed run's cause is looked for.
func StderrMayReachOwner() bool {
	l := currentLaunch()
	return !l.stderrKept && !l.alertsOwner && l.route != "none"
}
