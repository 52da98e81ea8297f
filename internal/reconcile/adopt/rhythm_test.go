package adopt

import (
	"strings"
	"testing"

	"keeptime/adapters"
	"keeptime/internal/config"
	"keeptime/internal/owner/ontology"
	"keeptime/internal/reconcile/foreign"
	"keeptime/internal/reconcile/reconciletest"
)

func TestWhenTheRhythmOfAnotherPackageIsTakenOver(t *testing.T) {
	const (
		source   = "channels: {chat: {type: command, command: [/bin/cat]}}\nrequests: {command: [/bin/echo, '[]']}\njobs: {}"
		notFound = "its reminder was not found on this host"
	)
	here := strings.ReplaceAll(reconciletest.Profile, "keeptime", ontology.Name)
	onGateway := strings.Replace(here, "{", `{"openclaw": {"launcher": "openclaw"}, `, 1)
	noSender := strings.Replace(here, `"chat"`, `"pigeon"`, 1)
	reminder := func(id string, disabled bool) adapters.Foreign {
		return adapters.Foreign{ID: id, Key: ontology.Name + ":main:" + config.ReminderName, Job: adapters.Job{Disabled: disabled}}
	}
	live, off := reminder("live", false), reminder("off", true)
	type jobs = []adapters.Foreign
	for name, c := range map[string]struct {
		profile string
		others  jobs
		names   []string
		// originals are the IDs of the jobs that would be switched off.
		originals, says string
	}{
		"its reminder and another job": {here, jobs{original("a"), live}, nil, "live a", ""},
		"a reminder that is off":       {here, jobs{off}, nil, "off", ""},
		"the live one counts":          {here, jobs{off, live, off}, nil, "live", ""},
		"two live ones":                {here, jobs{live, reminder("twin", false)}, nil, "", "2 live copies"},
		"no reminder":                  {here, nil, nil, noOriginal, notFound},
		"one on a gateway":             {onGateway, nil, nil, "", "its reminder is on OpenClaw"},
		"that is asked for by name":    {onGateway, nil, []string{config.ReminderName}, noOriginal, notFound},
		"a channel with no sender":     {noSender, jobs{live}, nil, "", "is not taken over: crontab needs a sender"},
	} {
		r := beside(t, source, c.others...)
		reconciletest.ReadChannels(t, r)
		reconciletest.SetProfile(t, r, c.profile)
		found, err := Find(t.Context(), r, Selection{Names: c.names})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		var originals []string
		for _, job := range found.Jobs {
			originals = append(originals, job.Original.ID)
		}
		said := outline(found)
		if strings.Join(originals, " ") != c.originals || !strings.Contains(said, c.says) || c.says == "" && strings.Contains(said, notFound) {
			t.Errorf("%s: the originals are %q, and it says:\n%s", name, originals, said)
		}
	}
}

func TestAReminderThatIsSwitchedOnAgainIsTakenOverAgain(t *testing.T) {
	r := beside(t, "jobs: {}", original("theirs"))
	reconciletest.SetProfile(t, r, reconciletest.Profile)
	adopted := foreign.Adoptions{ByID: map[string]foreign.Adoption{"theirs": {Name: config.ReminderName, Done: true}}}
	if err := foreign.File(r.Config.Dir).Save(adopted); err != nil {
		t.Fatal(err)
	}
	if found, err := Find(t.Context(), r, Selection{}); err != nil || outline(found) != "+"+config.ReminderName {
		t.Errorf("got %+v, %v", found, err)
	}
}
