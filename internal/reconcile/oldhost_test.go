package reconcile

import (
	"errors"
	"strings"
	"testing"

	"keeptime/adapters"
	"keeptime/internal/config"
	"keeptime/internal/hosts"
	"keeptime/internal/state"
)

func TestWhatIsPlannedForAnOldHost(t *testing.T) {
	held := []adapters.Installed{{Job: job("a"), ID: "1"}}
	same, former := state.Place{Prefix: "k:a:"}, state.Place{Prefix: "k:former:"}
	unknown, named := hosts.UnknownError{Name: "future"}, Scope{Names: []string{"a"}}
	for name, c := range map[string]struct {
		found        oldListing
		scope        Scope
		removals     int
		isRemembered bool
		warns        string
	}{
		"our jobs are removed":                {oldListing{place: same, jobs: held}, Scope{}, 1, false, ""},
		"it is this host at another address":  {oldListing{place: same, jobs: held, hasGlobalIDs: true}, Scope{}, 0, false, ""},
		"another workspace's jobs stay":       {oldListing{place: same, jobs: held, otherWorkspace: "/other"}, Scope{}, 0, false, "belong to the workspace /other"},
		"unless they are taken over":          {oldListing{place: same, jobs: held, otherWorkspace: "/other"}, Scope{TakeOver: true}, 1, false, ""},
		"jobs under former keys stay":         {oldListing{place: former, jobs: held}, Scope{}, 0, true, "still holds 1 job"},
		"nothing is under the former keys":    {oldListing{place: former}, Scope{}, 0, false, ""},
		"another workspace has those keys":    {oldListing{place: former, jobs: held, otherWorkspace: "/other"}, Scope{}, 0, false, ""},
		"it is down":                          {oldListing{place: same, err: errors.New("down")}, Scope{}, 0, true, "could not remove our jobs"},
		"it is given up":                      {oldListing{place: same, err: errors.New("down")}, Scope{ForgetOld: true}, 0, false, ""},
		"it is unknown, and one job is named": {oldListing{place: same, err: unknown}, named, 0, true, "jobs of ours may still run on an old host"},
	} {
		declared := Declaration{Config: &config.Config{Namespace: "k", Agent: "a", ListsJobs: true}, Jobs: []adapters.Job{job("a")}}
		plan, err := NewPlan(declared, adapters.Listing{Jobs: held}, Facts{Now: noon, Scope: c.scope})
		if err != nil {
			t.Fatal(err)
		}
		plan.addOldHost(c.found)
		old, said := plan.OldHosts[0], strings.Join(plan.Warnings, "\n")
		if len(old.Changes) != c.removals || old.remember != c.isRemembered || !strings.Contains(said, c.warns) || c.warns == "" && said != "" || plan.Err() != nil {
			t.Errorf("%s: got %+v and %q, %v", name, old, said, plan.Err())
		}
	}
}
