package adopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/errs"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/owner"
	"keeptime/internal/owner/ontology"
	"keeptime/internal/reconcile"
)

// noOriginal is the ID that stands in for the other package's reminder, on a host that does not hold one.
const noOriginal = "no-reminder"

// importRhythm adds the reminder to an import in a workspace of business-ontology, or says there why it is left out.
// It returns the foreign jobs that are not that reminder.
func (r adopter) importRhythm(ctx context.Context, result *Import, foreign []adapters.Foreign, names []string) []adapters.Foreign {
	theirs := ontology.Find(r.Config)
	if theirs == nil {
		return foreign
	}
	original := adapters.Foreign{ID: noOriginal}
	var others []adapters.Foreign
	live := 0
	for _, job := range foreign {
		switch {
		case !theirs.IsReminder(job):
			others = append(others, job)
		case job.IsLive():
			original = job
			live++
		case live == 0:
			original = job
		}
	}
	original.Name, original.LeftOut, original.Notes = config.ReminderName, "", nil
	original.Label = cmp.Or(original.Label, "the profile of "+ontology.Name)

	takeover, err := theirs.Prepare(ctx)
	switch {
	case err != nil:
	case live > 1:
		err = fmt.Errorf("the host holds %d live copies of its reminder; remove all but one", live)
	case original.ID == noOriginal && theirs.OnGateway && r.Target().Gateway == nil && !slices.Contains(names, config.ReminderName):
		err = errors.New("its reminder is on OpenClaw; set `host: openclaw`, or switch it off there and run `reconcile import --adopt owner-reminder`")
	default:
		err = r.checkReminder(takeover.Profile)
	}
	if err != nil {
		original.LeftOut = "the rhythm of " + ontology.Name + " is not taken over: " + text.OneLine(strings.Join(errs.Messages(err), "; "))
		result.LeftOut = append(result.LeftOut, original)
		return others
	}
	original.Notes = takeover.Notes
	if original.ID == noOriginal {
		original.Notes = append(original.Notes, "its reminder was not found on this host; if it runs on another, switch it off there")
	}
	result.Jobs = append(result.Jobs, Job{Entry: config.Entry{Name: config.ReminderName}, Original: original, Rhythm: takeover})
	return others
}

// checkReminder fails if the host could not hold or deliver the reminder that a profile asks for.
func (r adopter) checkReminder(p owner.Profile) error {
	err := r.CheckReminder(p)
	if blocker, ok := errors.AsType[reconcile.Blocker](err); ok {
		return errors.New(blocker.Reason)
	}
	return err
}

// declares reports whether keeptime.yaml has a job of this name, or the profile does.
func (r adopter) declares(name string) bool {
	if name == config.ReminderName {
		profile, _ := owner.LoadProfile(r.Config.Dir)
		return profile.Confirmed()
	}
	_, declared := r.Config.Job(r.Place.Prefix + name)
	return declared
}
