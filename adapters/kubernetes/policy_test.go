package kubernetes

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/jsontree"
	"keeptime/internal/workspace"
)

func TestUserAndWritable(t *testing.T) {
	for _, c := range []struct {
		container adapters.Container
		want      string
	}{
		{adapters.Container{}, `65532 65532 true false ["ALL"] true`},
		{adapters.Container{User: "7:8", Writable: true}, `7 8 true false ["ALL"] false`},
		{adapters.Container{User: "image"}, `unset unset true false ["ALL"] true`},
		{adapters.Container{User: "0"}, `0 unset false true unset true`},
	} {
		job := sample("a")
		job.Container = c.container
		stored := storedAs(t, normalized(t, job), nil).editable()
		var got []string
		for _, path := range []string{"POD.runAsUser", "POD.runAsGroup", "POD.runAsNonRoot", "MAIN.allowPrivilegeEscalation", "MAIN.capabilities.drop", "MAIN.readOnlyRootFilesystem"} {
			path = strings.NewReplacer("POD", podSpecPath+".securityContext", "MAIN", mainPath+".securityContext").Replace(path)
			got = append(got, jsontree.Text(jsontree.Get(stored, path)))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%+v gave %q, want %s", c.container, got, c.want)
		}
	}
	for _, user := range []string{"root", "-1", "1:", "1:2:3", "2147483648"} {
		if _, err := parseUser(user); err == nil {
			t.Errorf("the user %q was taken", user)
		}
	}
}

func TestWithAVolumeOnlyTheOwnerRunsJobs(t *testing.T) {
	host := &cluster{image: "app", volume: "state", stateDir: t.TempDir()}
	job := sample("a")
	if user, err := host.accountOf(job); err != nil || user.uid != os.Geteuid() {
		t.Errorf("it runs as %+v, %v", user, err)
	}
	job.Container.User = fmt.Sprint(os.Geteuid() + 1)
	if _, err := host.Normalize(job); err == nil || !strings.Contains(err.Error(), "owner") {
		t.Errorf("another user gave %v", err)
	}
}

func TestWhatTheClusterMakesOfAWriteIsNoDriftAndIsNotSentBack(t *testing.T) {
	job := sample("a")
	job.Container.Requests = map[string]string{"cpu": "0.1"}
	job = normalized(t, job)
	edit := object{"MAIN.resources.requests.cpu": "250m", "MAIN.resources.limits": object{"a.example/gpu": "1"}, "MAIN.env": []variable{{Name: "PROXY"}}}
	host, calls := fake(t, string(storedAs(t, job, edit).whole), `{}`)
	apply(t, host, adapters.Change{Action: adapters.Create, Key: job.Key, New: job})
	var noted cronJob
	_, body, _ := strings.Cut(calls()[1], "-f - ")
	if err := json.Unmarshal([]byte(body), &noted); err != nil {
		t.Fatal(err)
	}
	if got := host.installed(job.Key, noted); len(got.Deviations) > 0 || got.Container.Requests["cpu"] != "0.1" {
		t.Errorf("listed %+v", got)
	}
	if next := jsontree.Text(noted.updated(host.render(job), job.Container)); strings.Contains(next, "gpu") {
		t.Errorf("the next write is %s", next)
	}
	other := job
	other.Env = map[string]string{"A": "1"}
	if got := noted.deviations(host.render(other)); len(got) != 1 {
		t.Errorf("with other variables to write, the drift is %+v", got)
	}

	edit["metadata.annotations."+admittedAnnotation] = noted.Metadata.Annotations[admittedAnnotation]
	edit["MAIN.resources.requests.cpu"], edit["MAIN.resources.limits"] = "2", object{"a.example/gpu": "2"}
	edited := storedAs(t, job, edit)
	if got := host.installed(job.Key, edited).Deviations; len(got) != 1 || !strings.Contains(jsontree.Text(edited.updated(host.render(job), job.Container)), "gpu") {
		t.Errorf("after a hand edit, the drift is %+v, or the limit is gone", got)
	}
}

func TestAScheduleThatTheClusterHasChangedIsDrift(t *testing.T) {
	job := normalized(t, sample("a"))
	note := admitted{"spec.schedule": fieldOf(jsontree.At((&cluster{}).render(job), "spec")["schedule"], "0 0 1 1 *")}
	stored := storedAs(t, job, object{"spec.schedule": "0 0 1 1 *", "metadata.annotations." + admittedAnnotation: jsontree.Text(note)})
	if got := (&cluster{}).installed(job.Key, stored).Deviations; len(got) != 1 {
		t.Errorf("the drift is %+v", got)
	}
}

func TestAResumeThatFailedHalfwayCanBeRepeated(t *testing.T) {
	halfway := object{"JOB.completions": 0, "JOB.parallelism": 0, "spec.jobTemplate.metadata.labels": object{managedByLabel: managedByEmpty}}
	host, calls := fake(t, listOf(storedAs(t, normalized(t, sample("a")), halfway)), `{}`, slotSpent, `{}`)
	job := listed(t, host).Jobs[0]
	err := host.SetDisabled(t.Context(), job, false)
	last := calls()[len(calls())-1]
	if !job.Disabled || err != nil || strings.Contains(last, "completions") || strings.Contains(last, managedByEmpty) || !strings.Contains(last, sinceAnnotation) {
		t.Errorf("Disabled was %t, and the last call %s, %v", job.Disabled, last, err)
	}
}

func TestOnlyAPodForASlotIsReplaced(t *testing.T) {
	host, job := waker{cluster: &cluster{volume: "state"}}, normalized(t, sample("a"))
	scheduled, byHand := jsontree.At(host.render(job), jobSpecPath), jsontree.At(host.renderByHand(job), jobSpecPath)
	if scheduled["backoffLimit"] == 0 || scheduled["activeDeadlineSeconds"] != nil || byHand["backoffLimit"] != 0 || byHand["podFailurePolicy"] != nil {
		t.Errorf("for a slot %v, and by hand %v", scheduled, byHand)
	}
}

func TestARunnerIsBlockedUntilItsDataAreOnTheVolume(t *testing.T) {
	home, dir := t.TempDir(), workspace.Dir(t.TempDir())
	t.Setenv("HOME", home)
	isBlocked := func(runner workspace.Program) bool {
		return (&cluster{volume: "state"}).dataOffTheVolume(adapters.Job{Workspace: string(dir), Command: []string{string(runner)}}) != ""
	}
	if err := errors.Join(os.MkdirAll(dir.Tasks(), 0o700), os.Mkdir(home+"/.claude", 0o700)); err != nil || !isBlocked(workspace.Obligations) {
		t.Errorf("it is not blocked without the link, %v", err)
	}
	if err := os.Symlink(dir.Tasks(), home+"/.claude/tasks"); err != nil || isBlocked(workspace.Obligations) {
		t.Errorf("it is blocked with the link, %v", err)
	}
	t.Setenv("HOME", t.TempDir())
	t.Setenv(workspace.EnvVolume, string(dir))
	if isBlocked(workspace.Obligations) {
		t.Error("it is blocked in a Pod")
	}
	for settings, want := range map[string]bool{
		"handle: me": true, "onedrive: /mnt/d": true, "onedrive: ~/d": true, "home: p, teammates: {ann: ../ann}": true,
		"onedrive: d": false, "home: " + string(dir) + "/p, teammates: {ann: ann}": false,
	} {
		if err := os.WriteFile(dir.ConfigFile(), []byte("pulse: {"+settings+"}"), 0o600); err != nil || isBlocked(workspace.Pulse) != want {
			t.Errorf("with %s, blocked is %t, %v", settings, !want, err)
		}
	}
}

func TestOnlyAnEditMakesAWriteStale(t *testing.T) {
	job := normalized(t, sample("a"))
	for generation, want := range []error{nil, adapters.ErrStale} {
		host, _ := fake(t, listOf(storedAs(t, job, nil)), "Error from server (Conflict)",
			string(storedAs(t, job, object{"metadata.generation": generation, "status.lastScheduleTime": time.Now()}).whole), `{}`)
		if err := host.SetDisabled(t.Context(), listed(t, host).Jobs[0], true); !errors.Is(err, want) {
			t.Errorf("generation %d gave %v", generation, err)
		}
	}
}

func TestKubectlsWarningsArePassedOnOnce(t *testing.T) {
	host, _ := fake(t, "Warning: careful\nWarning: careful\n{}")
	apply(t, host, creation(t, host, sample("a")))
	if found, _ := host.Inspect(t.Context(), nil); fmt.Sprint(found.Warnings) != "[kubectl warns: careful]" {
		t.Errorf("the warnings are %q", found.Warnings)
	}
}

func TestARefusalCountsOnlySinceTheLastPod(t *testing.T) {
	now := time.Now()
	refused := event{Message: "Error creating: exceeded quota", LastTimestamp: now}
	for age, want := range map[time.Duration]string{time.Minute: "exceeded quota", -time.Minute: ""} {
		e := execution{pods: []pod{{Metadata: metadata{CreationTimestamp: now.Add(-age)}}}}
		e.pods[0].Status.Phase = "Failed"
		if got := e.latestOf([]event{refused}); !e.lacksPod() || got != want {
			t.Errorf("after a Pod of age %s, got %q", age, got)
		}
	}
}

func TestNoSlotBeforeAResumeIsOwed(t *testing.T) {
	job := sample("a")
	resumed := cronJob{Metadata: metadata{Annotations: map[string]string{sinceAnnotation: "2030-06-01T00:00:00Z"}}}
	host := scheduler{&cluster{cronJobs: map[string]cronJob{nameOf(job.Key): resumed}}}
	if due := host.state(adapters.Installed{Job: job}, nil).Due; due.Year() != 2031 {
		t.Errorf("it is due at %s", due)
	}
}

func TestAnApplyWarnsOfAPodThatWouldBeRefused(t *testing.T) {
	for refusal, want := range map[string]string{
		`pods "` + nameOf(sample("a").Key) + `" is forbidden: failed quota`: "[a cannot start at present, because the cluster refuses its Pod: failed quota]",
		`pods is forbidden: User "u" cannot create resource "pods"`:         "[]",
	} {
		host, calls := fake(t, `{}`, "Error from server (Forbidden): "+refusal)
		apply(t, host, creation(t, host, sample("a")))
		if got := fmt.Sprint(host.api.warnings.all()); got != want || !strings.Contains(calls()[1], "--dry-run=server") {
			t.Errorf("%s gave %s after %q", refusal, got, calls())
		}
	}
}

// A Pod that has lost our label is not listed, but its Job still counts it.
func TestOnlyAJobWithoutAPodIsDeletedAndThatIsSaid(t *testing.T) {
	for active, deletions := range []int{1, 0} {
		host, calls := fake(t, `{}`)
		var e execution
		e.job.Status.Active = active
		host.started = started{"u": {e}}
		err := host.deleteStuck(t.Context(), adapters.Installed{Job: sample("a"), ID: "u"})
		if said := host.api.warnings.all(); err != nil || strings.Count(calls()[0], "delete --raw") != deletions || len(said) != deletions {
			t.Errorf("with %d active, the calls were %q and the warnings %q, %v", active, calls(), said, err)
		}
	}
}

func TestARunByHandIsNeverAnEmptyJob(t *testing.T) {
	host, calls := fake(t, "Error")
	_, _ = host.runNow(t.Context(), storedAs(t, normalized(t, sample("a")), object{"JOB.completions": 0, "JOB.parallelism": 0}))
	if sent := calls()[0]; !strings.Contains(sent, "backoffLimit") || strings.Contains(sent, "completions") || strings.Contains(sent, "parallelism") {
		t.Errorf("it sent %s", sent)
	}
}
