package reconcile

import "keeptime/adapters"

// compareNative calls compare for each setting that only an agent's own scheduler has, and hides private values.
func compareNative(compare func(field, before, after string), old, job adapters.Native) {
	if old.IsZero() && job.IsZero() {
		return
	}
	installed := old.Settings()
	for i, after := range job.Settings() {
		before := installed[i]
		if before.Value == after.Value {
			continue
		}
		if before.Private {
			before.Value = keyword(before.Value != "", "(hidden)")
		}
		if after.Private {
			after.Value = keyword(after.Value != "", "(hidden, new)")
		}
		compare(after.Key, before.Value, after.Value)
	}
}
