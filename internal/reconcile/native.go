package reconcile

import "keeptime/adapters"

// compareNative calls compare for each setting that only an agent's own scheduler has.
func compareNative(compare func(field, before, after string), old, job adapters.Native) {
	compare("inherit", keyword(old.Inherit, "true"), keyword(job.Inherit, "true"))
}
