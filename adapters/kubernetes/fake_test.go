package kubernetes

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/jsontree"
)

// fakeKubectl records each request, and answers with the next of its replies. One that starts with "Error" is a failure.
const fakeKubectl = `#!/bin/sh
cd "${0%/*}"
shift
echo "$* $(tr -d '\n')" >>calls
reply=reply$(($(wc -l <calls)))
if grep -q ^Error $reply; then cat $reply >&2; exit 1; fi
grep ^Warning $reply >&2
grep -v ^Warning $reply
`

func fake(t *testing.T, replies ...string) (host scheduler, calls func() []string) {
	dir := t.TempDir()
	err := os.WriteFile(filepath.Join(dir, "kubectl"), []byte(fakeKubectl), 0o700)
	for i, reply := range replies {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, fmt.Sprint("reply", i+1)), []byte(reply), 0o600))
	}
	if err != nil {
		t.Fatal(err)
	}
	return scheduler{&cluster{image: "app:1", api: api{program: filepath.Join(dir, "kubectl"), namespace: "n", warnings: &warnings{}}}}, func() []string {
		calls, _ := os.ReadFile(filepath.Join(dir, "calls"))
		return strings.Split(strings.TrimSpace(string(calls)), "\n")
	}
}

func normalized(t *testing.T, job adapters.Job) adapters.Job {
	t.Helper()
	job, err := (&cluster{image: "app:1"}).Normalize(job)
	if err != nil {
		t.Fatal(err)
	}
	return job
}

// storedAs returns a job's CronJob after an edit. In that, JOB, POD and MAIN start the paths of those parts.
func storedAs(t *testing.T, job adapters.Job, edit object) (stored cronJob) {
	t.Helper()
	whole := patched(cronJob{}.editable(), (&cluster{}).render(job))
	for path, value := range edit {
		jsontree.Set(whole, strings.NewReplacer("JOB", jobSpecPath, "POD", podSpecPath, "MAIN", mainPath).Replace(path), value)
	}
	jsontree.Set(whole, containersPath, slices.Collect(maps.Values(jsontree.At(whole, containersPath))))
	jsontree.Merge(whole, object{"metadata": object{"uid": "u", "resourceVersion": "1"}})
	if err := jsontree.Convert(whole, &stored); err != nil {
		t.Fatal(err)
	}
	return stored
}

func listOf(stored ...cronJob) string {
	var items []string
	for _, c := range stored {
		items = append(items, string(c.whole))
	}
	return `{"kind": "CronJobList", "items": [` + strings.Join(items, ",") + `]}`
}

func TestDriftIsWhatAnUpdateWouldChange(t *testing.T) {
	job := sample("a")
	job.Env, job.Container.Requests = map[string]string{"EMPTY": ""}, map[string]string{"cpu": "0.5"}
	job = normalized(t, job)
	for _, c := range []struct {
		edit object
		want string
	}{
		{object{"POD.nodeSelector.disk": "ssd", "MAIN.imagePullPolicy": "Always", "metadata.labels": nil, "MAIN.resources.limits.cpu": "1"}, "[]"},
		{object{"MAIN.resources.requests.cpu": "500m", "JOB.parallelism": 1, "JOB.suspend": false}, "[]"},
		{object{"MAIN.resources.requests.cpu": "1"}, "[container resources.requests.cpu: 1 > 0.5]"},
		{object{"JOB.parallelism": 0, "spec.schedule": "* * * * *"}, "[job parallelism: 0 > unset schedule: * * * * * > 0 3 1 1 *]"},
		{object{"JOB.backoffLimit": nil}, "[job backoffLimit: unset > 0]"},
		{object{"MAIN.args": []string{"secret"}}, "[container args: different > as Keeptime writes it]"},
		{object{"POD.containers.side.name": "side"}, "[pod containers.side.name: side > unset]"},
	} {
		var got []string
		for _, d := range (&cluster{}).installed(job.Key, storedAs(t, job, c.edit)).Deviations {
			got = append(got, d.Field+": "+d.Old+" > "+d.New)
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("%v gave %q, want %s", c.edit, got, c.want)
		}
	}
}

func TestAnUpdateKeepsOnlyWhatOthersAdded(t *testing.T) {
	old := sample("a")
	old.Container = adapters.Container{ServiceAccount: "former", Limits: map[string]string{"cpu": "1"}}
	old = normalized(t, old)
	stored := storedAs(t, old, object{
		"POD.nodeSelector.disk": "ssd", "POD.serviceAccount": "former", "POD.containers.side.name": "side",
		"MAIN.imagePullPolicy": "Always", "MAIN.resources.limits.memory": "1Gi",
	})
	for image, keepsPolicy := range map[string]bool{"app:1": true, "app:2": false} {
		job := sample("a")
		job.Container.Image = image
		got := jsontree.Text(stored.updated((&cluster{}).render(normalized(t, job)), old.Container))
		for part, want := range map[string]bool{"ssd": true, "1Gi": true, "Always": keepsPolicy, "former": false, "side": false, "cpu": false} {
			if strings.Contains(got, part) != want {
				t.Errorf("has %s is %t in %s", part, !want, got)
			}
		}
	}
}

func TestOnlyACronJobWithItsKeyAndNameIsOurs(t *testing.T) {
	of := func(name string, edit object) cronJob { return storedAs(t, normalized(t, sample(name)), edit) }
	host, _ := fake(t, listOf(of("ours", object{"spec.suspend": true}), of("copied", object{"metadata.name": "copy"}),
		of("theirs", object{"metadata.annotations": nil}), of("going", object{"metadata.deletionTimestamp": time.Now()})))
	listing := listed(t, host)
	if len(listing.Jobs) != 1 || !listing.Jobs[0].Disabled || len(listing.Warnings) != 1 {
		t.Errorf("listed %+v", listing)
	}
	found, _ := host.Inspect(t.Context(), []adapters.Job{sample("ours"), sample("theirs"), sample("going"), sample("new")})
	if got := fmt.Sprint(slices.Sorted(maps.Keys(found.Obstacles))); got != "[k:main:going k:main:theirs]" {
		t.Errorf("the obstacles are %q", found.Obstacles)
	}
}

func TestADoubtfulListingIsAnError(t *testing.T) {
	for _, replies := range [][]string{
		{`{}`, `{}`}, {`{"kind": "CronJobList", "metadata": {"continue": "x"}, "items": [{}]}`}, {listOf(), "Error from server (NotFound)"},
	} {
		host, _ := fake(t, replies...)
		if _, err := host.List(t.Context(), ""); err == nil {
			t.Errorf("%q gave no error", replies)
		}
	}
}

const slotSpent = `{"status": {"lastScheduleTime": "2999-01-01T00:00:00Z"}}`

func TestPastSlotsAreMarkedBeforeTheyCouldStart(t *testing.T) {
	job := normalized(t, sample("a"))
	job.Cron = "* * * * *"
	moved, paused := job, job
	moved.Cron, paused.Disabled = "*/2 * * * *", true
	for _, c := range []struct {
		old, next adapters.Job
		marks     bool
	}{{job, job, false}, {job, moved, true}, {paused, job, true}, {moved, paused, false}} {
		host, calls := fake(t, listOf(storedAs(t, c.old, nil)), `{}`, slotSpent, `{}`)
		apply(t, host, adapters.Change{Action: adapters.Update, Old: listed(t, host).Jobs[0], New: c.next})
		made := calls()
		if strings.Contains(made[1], `"completions":0`) != c.marks || c.marks && (!strings.Contains(made[3], sinceAnnotation) || strings.Contains(made[3], "completions")) {
			t.Errorf("from %+v to %+v, the calls were %q", c.old, c.next, made)
		}
	}
}

func TestRefusalsAreStaleOrRejected(t *testing.T) {
	const exists = "Error from server (AlreadyExists)"
	job := normalized(t, sample("a"))
	for _, c := range []struct {
		action  adapters.Action
		replies []string
		want    error
	}{
		{adapters.Create, []string{exists, `{}`}, adapters.ErrRejected},
		{adapters.Create, []string{exists, string(storedAs(t, job, nil).whole)}, adapters.ErrStale},
		{adapters.Create, []string{"Error from server (BadRequest)"}, adapters.ErrRejected},
		{adapters.Update, nil, adapters.ErrStale},
		{adapters.Remove, []string{"Error from server (Conflict)"}, adapters.ErrStale},
		{adapters.Remove, []string{"Error from server (NotFound)"}, adapters.ErrStale},
	} {
		host, _ := fake(t, c.replies...)
		change := adapters.Change{Action: c.action, Key: job.Key, Old: adapters.Installed{Job: job, ID: "u"}, New: job}
		if _, err := host.Apply(t.Context(), []adapters.Change{change}); !errors.Is(err, c.want) {
			t.Errorf("%s with %q gave %v", c.action, c.replies, err)
		}
	}
}

func TestHistoryCountsFailuresAndForbidsAnOverlap(t *testing.T) {
	batch := func(day int, end string) string {
		return fmt.Sprintf(`{"metadata": {"creationTimestamp": "2026-01-0%dT00:00:00Z", "ownerReferences": [{"uid": "u"}]},
			"status": {"conditions": [{"type": %q, "status": "True"}]}}`, day, end)
	}
	jobs := `{"kind": "JobList", "items": [` + batch(1, "Failed") + "," + batch(2, "Complete") + "," + batch(3, "Failed") + "," + batch(4, "Suspended") + `]}`
	host, _ := fake(t, listOf(storedAs(t, normalized(t, sample("a")), nil)), jobs, listOf(), listOf(), jobs, listOf(), listOf())
	job := listed(t, host).Jobs[0]
	state, runs, err := host.Runs(t.Context(), job, adapters.Want{Runs: 3})
	if err != nil || len(runs) != 3 || state.Failures != 2 || state.LastSuccess.Day() != 2 || state.Last.Outcome != adapters.NotStarted {
		t.Errorf("got %+v and %+v, %v", state, runs, err)
	}
	if run, err := host.Run(t.Context(), job); err != nil || run.Outcome != adapters.Skipped {
		t.Errorf("a run beside an unfinished one gave %+v, %v", run, err)
	}
}

func TestAmounts(t *testing.T) {
	for amount, want := range map[string]float64{
		"0.5": 500, "250m": 250, "1.1": 1100, "1Ki": 1024000, "1e3": 1e6, "2E": 2e21, "0.5m": -1, "1GB": -1, "-1": -1, "1.2.3": -1, "": -1,
	} {
		if got := thousandths(amount); got != want {
			t.Errorf("%q gave %v, want %v", amount, got, want)
		}
	}
}

func TestAJobOfAnEarlierListingIsStale(t *testing.T) {
	host, _ := fake(t, listOf(storedAs(t, normalized(t, sample("a")), nil)))
	job := listed(t, host).Jobs[0]
	for _, earlier := range []adapters.Installed{{Job: job.Job, ID: job.ID, Revision: "0"}, {Job: job.Job, ID: "former", Revision: job.Revision}} {
		if err := host.SetDisabled(t.Context(), earlier, true); !errors.Is(err, adapters.ErrStale) {
			t.Errorf("%s at %s gave %v", earlier.ID, earlier.Revision, err)
		}
	}
}

func TestOnlyAResumeMarksPastSlots(t *testing.T) {
	for disabled, want := range map[bool]int{true: 2, false: 4} {
		host, calls := fake(t, listOf(storedAs(t, normalized(t, sample("a")), object{"spec.suspend": !disabled, "spec.schedule": "* * * * *"})), `{}`, slotSpent, `{}`)
		err := host.SetDisabled(t.Context(), listed(t, host).Jobs[0], disabled)
		if made := calls(); err != nil || len(made) != want || !strings.Contains(made[want-1], fmt.Sprintf(`"suspend":%t`, disabled)) {
			t.Errorf("the calls were %q, %v", made, err)
		}
	}
}

func TestABatchCountsOnlyWhatWasCreated(t *testing.T) {
	host, _ := fake(t, string(storedAs(t, normalized(t, sample("b")), nil).whole), "Error from server (BadRequest)")
	changes := []adapters.Change{creation(t, host, sample("a")), creation(t, host, sample("b"))}
	if done, err := host.Apply(t.Context(), changes); done != 1 || !errors.Is(err, adapters.ErrRejected) || changes[0].Key != "k:main:b" {
		t.Errorf("made %d changes, from %s on: %v", done, changes[0].Key, err)
	}
}

func TestAPodThatFailedBeforeTickCountsAsARun(t *testing.T) {
	now := time.Now()
	for i, c := range []struct {
		end  string
		last *adapters.Run
		want bool
	}{
		{"Failed", nil, true}, {"Complete", nil, false},
		{"Failed", &adapters.Run{Started: now.Add(-time.Hour)}, true}, {"Failed", &adapters.Run{Started: now.Add(time.Second)}, false},
	} {
		newest := batchJob{Metadata: metadata{CreationTimestamp: now}}
		newest.Status.Conditions = []condition{{Type: c.end, Status: "True"}}
		host := waker{cluster: &cluster{started: started{"u": {{job: newest}}}}}
		if got, err := host.unrecordedFailure(t.Context(), adapters.Installed{ID: "u"}, c.last); err != nil || (got != nil) != c.want {
			t.Errorf("case %d gave %+v, %v", i, got, err)
		}
	}
}

func TestWithAVolumeThePodRunsTick(t *testing.T) {
	job := normalized(t, sample("a"))
	job.Env = map[string]string{"A": "$(B)"}
	got := jsontree.Text((&cluster{volume: "state"}).newCronJob(job))
	for _, want := range []string{`"command":["reconcile","tick","k:main:a"`, `"env=A=$$(B)"`, `"claimName":"state"`, `"mountPath":"/srv/w"`, `"activeDeadlineSeconds":960`} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in %s", want, got)
		}
	}
}

func TestASlotIsDueOnlyIfNothingHasCoveredIt(t *testing.T) {
	year := func(year int) time.Time { return time.Date(year, time.June, 1, 0, 0, 0, 0, time.UTC) }
	ended := func(status string, annotations map[string]string) []execution {
		e := execution{job: batchJob{Metadata: metadata{Annotations: annotations}}}
		e.job.Status.Conditions = []condition{{Type: "Complete", Status: status, LastTransitionTime: year(2030)}}
		return []execution{e}
	}
	job, paused := sample("a"), sample("a")
	paused.Disabled = true
	host := scheduler{&cluster{cronJobs: map[string]cronJob{nameOf(job.Key): {Metadata: metadata{CreationTimestamp: year(2020)}}}}}
	for i, c := range []struct {
		job  adapters.Job
		runs []execution
		year int
	}{
		{job, nil, 2021}, {paused, nil, 1}, {job, ended("True", nil), 2031}, {job, ended("False", nil), 2021},
		{job, ended("True", map[string]string{byHandAnnotation: "manual"}), 2021},
	} {
		if due := host.state(adapters.Installed{Job: c.job}, c.runs).Due; due.Year() != c.year {
			t.Errorf("case %d is due at %s", i, due)
		}
	}
}

func TestTheSettingsChooseTheHost(t *testing.T) {
	t.Setenv(envContext, "here")
	for _, namespace := range []string{"", "Not_a_name"} {
		if _, err := open(adapters.Setup{Settings: map[string]string{"namespace": namespace}}); err == nil {
			t.Errorf("the namespace %q was taken", namespace)
		}
	}
	inPod, _ := open(adapters.Setup{Settings: map[string]string{"namespace": "n", "context": "here", "volume": "v"}})
	outside, _ := open(adapters.Setup{Settings: map[string]string{"namespace": "n", "context": "there"}})
	if inPod.(waker).api.context != "" || outside.(scheduler).api.context != "there" {
		t.Errorf("got %+v and %+v", inPod, outside)
	}
}
