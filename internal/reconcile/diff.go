package reconcile

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/config"
)

// Diff returns the changes that turn installed into desired, sorted by key. Both hold only our own jobs, normalised
// by their host. Of several jobs with one key it keeps the closest, and removes the others first, since a host may
// refuse to write a key that is there twice.
func Diff(desired []adapters.Job, installed []adapters.Installed) []adapters.Change {
	byKey := make(map[string][]*adapters.Installed, len(installed))
	for i, job := range installed {
		byKey[job.Key] = append(byKey[job.Key], &installed[i])
	}
	changes := make([]adapters.Change, 0, max(0, len(desired)-len(installed)))
	for i := range desired {
		job := &desired[i]
		copies := byKey[job.Key]
		if len(copies) == 0 {
			changes = append(changes, adapters.Change{Action: adapters.Create, Key: job.Key, New: *job, Fields: config.Compare(adapters.Job{}, *job)})
			continue
		}
		slices.SortStableFunc(copies, func(a, b *adapters.Installed) int { return len(differences(a, job)) - len(differences(b, job)) })
		if fields := differences(copies[0], job); len(fields) > 0 {
			changes = append(changes, adapters.Change{Action: adapters.Update, Key: job.Key, Old: *copies[0], New: *job, Fields: fields})
		}
		byKey[job.Key] = copies[1:]
	}
	for key, surplus := range byKey {
		for _, job := range surplus {
			changes = append(changes, adapters.Change{Action: adapters.Remove, Key: key, Old: *job})
		}
	}
	slices.SortStableFunc(changes, func(a, b adapters.Change) int {
		return cmp.Or(strings.Compare(a.Key, b.Key), strings.Compare(string(a.Action), string(b.Action)))
	})
	return changes
}

func differences(installed *adapters.Installed, job *adapters.Job) []adapters.Difference {
	if reflect.DeepEqual(&installed.Job, job) { // as most are, which saves spelling out every field
		return installed.Deviations
	}
	return append(config.Compare(installed.Job, *job), installed.Deviations...)
}
