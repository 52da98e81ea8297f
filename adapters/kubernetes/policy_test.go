package kubernetes

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/jsontree"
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

func TestOnlyAChangeSinceAdmissionIsDrift(t *testing.T) {
	job := sample("a")
	job.Container.Requests = map[string]string{"cpu": "0.1"}
	job = normalized(t, job)
	rounded := object{"MAIN.resources.requests.cpu": "250m", "MAIN.resources.limits.memory": "1Gi"}
	admitted, differs := storedAs(t, job, rounded).admitted(job.Container)
	if _, respelled := storedAs(t, job, object{"MAIN.resources.requests.cpu": "100m"}).admitted(job.Container); respelled || !differs || len(admitted.Limits) > 0 {
		t.Fatalf("admitted %+v", admitted)
	}
	for cpu, want := range map[string]int{"250m": 0, "2": 1} {
		stored := storedAs(t, job, object{"MAIN.resources.requests.cpu": cpu, "metadata.annotations." + admittedAnnotation: jsontree.Text(admitted)})
		if got := (&cluster{}).installed(job.Key, stored); len(got.Deviations) != want || got.Container.Requests["cpu"] != "0.1" {
			t.Errorf("%s gave %+v", cpu, got)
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
