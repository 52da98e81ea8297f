package reconcile_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"keeptime/adapters"
	"keeptime/adapters/hosttest"
	"keeptime/internal/reconcile"
)

// forEachField calls check for each field of a struct, nested fields included. The set function gives that field its
// nth sample value; sample 0 is the zero value. The field is cleared again afterwards.
func forEachField(t *testing.T, value reflect.Value, path string, check func(path string, set func(n int))) {
	if value.Kind() == reflect.Struct {
		for i := range value.NumField() {
			forEachField(t, value.Field(i), path+"."+value.Type().Field(i).Name, check)
		}
		return
	}
	check(path, func(n int) {
		word := fmt.Sprint("value", n)
		switch {
		case n == 0:
			value.SetZero()
		case value.Kind() == reflect.String:
			value.SetString(word)
		case value.Kind() == reflect.Bool:
			value.SetBool(n%2 == 1)
		case value.Type() == reflect.TypeFor[*bool]():
			value.Set(reflect.ValueOf(new(n%2 == 1)))
		case value.Type() == reflect.TypeFor[*time.Duration]():
			value.Set(reflect.ValueOf(new(time.Duration(n))))
		case value.CanInt():
			value.SetInt(int64(n) * 1e9) // whole seconds, if it is a duration
		case value.Type() == reflect.TypeFor[[]string]():
			value.Set(reflect.ValueOf([]string{word}))
		case value.Type() == reflect.TypeFor[[]adapters.Delivery]():
			value.Set(reflect.ValueOf([]adapters.Delivery{{To: word}}))
		case value.Type() == reflect.TypeFor[[]int]():
			value.Set(reflect.ValueOf([]int{n}))
		case value.Type() == reflect.TypeFor[map[string]string]():
			value.Set(reflect.ValueOf(map[string]string{"NAME": word}))
		default:
			t.Fatalf("%s has the type %s; teach this test to make values of it", path, value.Type())
		}
	})
	value.SetZero()
}

func TestDiffSeesEveryFieldOfAJob(t *testing.T) {
	var job adapters.Job
	forEachField(t, reflect.ValueOf(&job).Elem(), "Job", func(path string, set func(int)) {
		if path == "Job.EarlierDefaults" { // it says how to read the other fields, and is no setting
			return
		}
		// The field is set, changed, and cleared.
		for _, step := range []struct{ from, to int }{{0, 1}, {1, 2}, {1, 0}} {
			set(step.from)
			installed := []adapters.Installed{{Job: job}}
			if changes := reconcile.Diff([]adapters.Job{job}, installed); len(changes) > 0 {
				t.Errorf("%s: Diff finds changes between equal jobs: %+v", path, changes)
			}
			set(step.to)
			if len(reconcile.Diff([]adapters.Job{job}, installed)) == 0 {
				t.Errorf("Diff misses a change of %s: %+v became %+v", path, installed[0].Job, job)
			}
		}
	})
}

func jobAt(key, cron string) adapters.Job {
	return adapters.Job{Key: key, Cron: cron, Command: []string{"true"}}
}

func jobSentTo(to string) adapters.Job {
	job := jobAt("a", "@daily")
	job.Delivery = adapters.Delivery{Channel: "chat", To: to}
	return job
}

// summarize puts a change on one line: its action and key, the ID of the installed job, and the fields.
func summarize(change adapters.Change) string {
	line := string(change.Action) + " " + change.Key
	if change.Old.ID != "" {
		line += " #" + change.Old.ID
	}
	for _, field := range change.Fields {
		line += fmt.Sprintf(" [%s: %s > %s]", field.Field, field.Old, field.New)
	}
	return line
}

func TestDiffConvergesAHost(t *testing.T) {
	type jobs = []adapters.Job
	daily, hourly := jobAt("a", "@daily"), jobAt("a", "@hourly")
	disabledHourly := hourly
	disabledHourly.Disabled = true
	for _, c := range []struct {
		name               string
		installed, desired jobs                  // the host numbers the installed jobs from 1
		deviations         []adapters.Difference // of each installed job
		want               []string
	}{
		{name: "nothing"},
		{name: "in sync", installed: jobs{daily}, desired: jobs{daily}},
		{name: "create", desired: jobs{daily}, want: []string{"create a [cron:  > @daily] [command:  > true]"}},
		{
			name: "update", installed: jobs{disabledHourly}, desired: jobs{daily},
			want: []string{"update a #1 [enabled: false > true] [cron: @hourly > @daily]"},
		},
		{name: "remove", installed: jobs{daily}, want: []string{"remove a #1"}},
		{
			name: "a deviation alone causes an update", installed: jobs{daily}, desired: jobs{daily},
			deviations: []adapters.Difference{{Field: "stagger", Old: "5m", New: "0s"}},
			want:       []string{"update a #1 [stagger: 5m > 0s]"},
		},
		{
			name: "the first of equal duplicates is kept", installed: jobs{daily, daily, daily}, desired: jobs{daily},
			want: []string{"remove a #2", "remove a #3"},
		},
		{
			name: "the closest duplicate is updated after the others are removed", installed: jobs{disabledHourly, hourly}, desired: jobs{daily},
			want: []string{"remove a #1", "update a #2 [cron: @hourly > @daily]"},
		},
		{name: "undeclared duplicates are all removed", installed: jobs{daily, hourly}, want: []string{"remove a #1", "remove a #2"}},
		{
			name:      "changes are sorted by key",
			installed: jobs{jobAt("d", "@daily"), jobAt("b", "@daily"), hourly}, desired: jobs{jobAt("c", "@daily"), daily},
			want: []string{"update a #3 [cron: @hourly > @daily]", "remove b #2", "create c [cron:  > @daily] [command:  > true]", "remove d #1"},
		},
		{
			name: "a changed destination is hidden", installed: jobs{jobSentTo("secret-1")}, desired: jobs{jobSentTo("secret-2")},
			want: []string{"update a #1 [deliver.to: (hidden) > (hidden, new)]"},
		},
		{
			name: "a dropped destination is hidden", installed: jobs{jobSentTo("secret-1")}, desired: jobs{daily},
			want: []string{"update a #1 [deliver: channel chat > ] [deliver.to: (hidden) > ]"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			host := &hosttest.Memory{}
			for _, job := range c.installed {
				host.Put(adapters.Installed{Job: job, Deviations: c.deviations})
			}
			diff := func() []adapters.Change {
				listing, err := host.List(t.Context(), "")
				if err != nil {
					t.Fatal(err)
				}
				return reconcile.Diff(c.desired, listing.Jobs)
			}

			changes := diff()
			var got []string
			for _, change := range changes {
				got = append(got, summarize(change))
			}
			if mismatch := cmp.Diff(c.want, got); mismatch != "" {
				t.Errorf("changes (-want +got):\n%s", mismatch)
			}
			if encoded, err := json.Marshal(changes); err != nil || strings.Contains(string(encoded), "secret") {
				t.Errorf("as JSON, the changes are %s, %v", encoded, err)
			}
			if _, err := host.Apply(t.Context(), changes); err != nil {
				t.Fatal(err)
			}
			if left := diff(); len(left) > 0 {
				t.Errorf("after the changes were applied, Diff still finds %+v", left)
			}
		})
	}
}
