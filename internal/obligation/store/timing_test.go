package store

import (
	"testing"
	"time"
)

const (
	timed   = "condition: {type: time, after: '2026-04-14 06:30'}"
	watched = "condition: {type: jql, query: a = b}"
	daily   = ", repeat: {cron: '0 9 * * *'}"
)

func entryWith(t *testing.T, keys string) *Obligation {
	t.Helper()
	o := parse(t, "- {created: 2026-04-13T08:00:00Z, "+keys+"}", monday).Entries[0]
	if o.Err != nil {
		t.Fatal(o.Err)
	}
	return o
}

func april(t *testing.T, dayAndTime string) time.Time {
	t.Helper()
	at, err := time.Parse("2006-01-02 15:04", "2026-04-"+dayAndTime)
	if err != nil && dayAndTime != "" {
		t.Fatal(err)
	}
	return at
}

func TestWhenAnObligationMayFire(t *testing.T) {
	const fired = ", fired_count: 1, last_fired: 2026-04-13T09:00:00Z"
	for _, c := range []struct {
		keys, now string
		hold      Hold
		over      bool
		next      string
	}{
		{timed, "14 06:29", NotBegun, false, "14 06:30"},
		{timed, "14 06:30", NotHeld, false, "14 06:30"},
		{timed, "25 09:00", NotHeld, false, "25 09:00"}, // a reminder outlasts its expiry
		{timed + fired, "25 09:00", NotHeld, true, ""},
		{timed + fired + ", snoozed_until: '2026-04-15 12:00'", "25 09:00", NotHeld, false, "25 09:00"},
		{watched, "16 08:00", NotHeld, false, "16 08:00"},
		{watched, "16 08:01", NotHeld, true, ""},
		{watched + fired, "14 08:58", CoolingDown, false, "14 09:00"},
		{watched + fired, "14 08:59", NotHeld, false, "14 09:00"},
		{watched + fired + ", cooldown: 5d", "14 09:00", CoolingDown, false, ""},
		{watched + fired + ", max_fires: 1", "15 09:00", NotHeld, true, ""},
		{watched + ", fired_count: 3", "13 09:00", NotHeld, true, ""},
		{watched + ", fired_count: 3, max_fires: null", "13 09:00", NotHeld, false, "13 09:00"},
		{watched + ", fired_count: 3, expiry: {type: count, value: 4}", "13 09:00", NotHeld, false, "13 09:00"},
		{watched + ", fired_count: 2, max_fires: 2, expiry: {type: count, value: 4}", "13 09:00", NotHeld, true, ""},
		{watched + ", last_fired: 2030-01-01", "13 09:00", NotHeld, false, "13 09:00"},
		{watched + ", snoozed_until: '2026-04-15 12:00'", "15 11:59", CoolingDown, false, "15 12:00"},
		{watched + daily + fired, "14 08:59", BetweenSlots, false, "14 09:00"},
		{watched + daily + ", last_slot: 2026-04-13T09:00:00Z", "13 12:00", BetweenSlots, false, "14 09:00"},
		{watched + daily + fired + ", expiry: '2026-04-14 09:00'", "15 08:00", NotHeld, false, "15 08:00"},
		{watched + daily + fired + ", expiry: '2026-04-14 09:00'", "15 09:01", NotHeld, true, ""},
		{watched + daily + fired + ", expiry: '2026-04-14 08:00'", "13 12:00", BetweenSlots, false, ""},
	} {
		o, now := entryWith(t, c.keys), april(t, c.now)
		if o.Hold(now) != c.hold || o.IsOver(now) != c.over || !o.NextFiring(now).Equal(april(t, c.next)) {
			t.Errorf("%s, on %s: hold %d, over %t, next %s", c.keys, c.now, o.Hold(now), o.IsOver(now), o.NextFiring(now))
		}
	}
}

func TestWhichTimesTheOwnerStated(t *testing.T) {
	for keys, want := range map[string]bool{
		timed:                          true,
		timed + ", time_stated: false": false,
		"condition: {type: time, after: 2026-04-14}":         false,
		"condition: {type: time, after: '2026-04-14 08:00'}": false,
		"condition: {type: time, after: '2026-04-01 06:30'}": false,
		timed + ", repeat: {every: 2h}":                      false,
		timed + ", repeat: {every: 1d}":                      true,
		timed + ", snoozed_until: '2026-04-14 07:00'":        true,
		watched + ", snoozed_until: '2026-04-14 07:00'":      false,
		watched + daily: true,
		"condition: {type: jql, query: a, after: '2026-04-14 06:30'}": false,
	} {
		if got := entryWith(t, keys).StatedTime(april(t, "14 10:00")); got.IsZero() == want {
			t.Errorf("%s: got %s", keys, got)
		}
	}
}

func TestGates(t *testing.T) {
	for keys, want := range map[string][2]bool{ // only tells, runs unasked
		"action: {type: notify}, gate: autonomous":                        {true, false},
		"action: {type: invoke_skill, skill: s}":                          {true, false},
		"action: {type: invoke_skill, skill: s}, gate: approve":           {false, false},
		"action: {type: invoke_skill, skill: s}, gate: autonomous":        {false, true},
		"action: {type: approve_then_invoke, skill: s}":                   {false, false},
		"action: {type: approve_then_invoke, skill: s}, gate: autonomous": {false, false},
	} {
		if o := entryWith(t, timed+", "+keys); [2]bool{o.OnlyTells(), o.RunsUnasked()} != want {
			t.Errorf("%s: want %v", keys, want)
		}
	}
}

func TestAnApprovalIsForOneExactAction(t *testing.T) {
	for name, change := range map[string]func(*Obligation){
		"skill": func(o *Obligation) { o.Action.Skill = "other" }, "arguments": func(o *Obligation) { o.Action.Args = []string{"prod"} },
		"folder": func(o *Obligation) { o.Condition.Checkout.Dir = "/" }, "fire": func(o *Obligation) { o.FiredCount++ },
		"status": func(o *Obligation) { o.Status = Cancelled },
	} {
		o := entryWith(t, timed+", action: {type: approve_then_invoke, skill: s}")
		o.Notes.Pending = o.Proposal()
		awaited := o.AwaitsApproval()
		if change(o); !awaited || o.AwaitsApproval() {
			t.Errorf("the approval outlasts another %s", name)
		}
	}
}
