package adapters

// VariableGiver is a host that gives its jobs variables of its own, as a crontab does.
type VariableGiver interface {
	// Variables returns, as NAME=VALUE, those that the job gets according to the latest listing. For a job with no
	// ID, they are those that it would get once installed.
	Variables(job Installed) []string
}
