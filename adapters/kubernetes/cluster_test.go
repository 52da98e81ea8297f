package kubernetes

import (
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/adapters/hosttest"
	"keeptime/internal/base/jsontree"
	"keeptime/internal/testhost"
)

// namespace is one of a real cluster, in which the host has only the Role from the docs.
type namespace struct {
	cluster *testhost.Kubernetes
	name    string
}

func (n namespace) open(t *testing.T, volume string) adapters.Host {
	t.Helper()
	host, err := Kind().Open(adapters.Setup{Settings: map[string]string{
		"command": filepath.Join(n.cluster.Bin, "kubectl"), "context": "test", "namespace": n.name, "image": "app:1", "volume": volume,
	}})
	if err != nil {
		t.Fatal(err)
	}
	return host
}

func (n namespace) kubectl(t *testing.T, args ...string) string {
	t.Helper()
	return n.cluster.Kubectl(t, "", append([]string{"-n", n.name}, args...)...)
}

func (n namespace) addForeign(t *testing.T, name string) {
	n.kubectl(t, "create", "cronjob", name, "--image=theirs", "--schedule=0 5 1 1 *")
}

func (n namespace) subject(t *testing.T, volume string) hosttest.Subject {
	n.addForeign(t, "theirs")
	return hosttest.Subject{
		Host: n.open(t, volume), Agent: "main", Containers: true,
		Foreign: func(t *testing.T) string { return n.kubectl(t, "get", "cronjobs", "-o", "json") },
		Tamper: func(t *testing.T, job adapters.Installed) {
			n.kubectl(t, "patch", "cronjob", nameOf(job.Key), "-p", `{"spec": {"suspend": true, "concurrencyPolicy": "Allow"}}`)
		},
	}
}

func creation(t *testing.T, host adapters.Host, job adapters.Job) adapters.Change {
	t.Helper()
	job, err := host.Normalize(job)
	if err != nil {
		t.Fatal(err)
	}
	return adapters.Change{Action: adapters.Create, Key: job.Key, New: job}
}

func apply(t *testing.T, host adapters.Host, changes ...adapters.Change) {
	t.Helper()
	if _, err := host.Apply(t.Context(), changes); err != nil {
		t.Fatal(err)
	}
}

func listed(t *testing.T, host adapters.Host) adapters.Listing {
	t.Helper()
	listing, err := host.List(t.Context(), "k:main:")
	if err != nil {
		t.Fatal(err)
	}
	return listing
}

func TestRealCluster(t *testing.T) {
	cluster := testhost.StartKubernetes(t)
	for name, test := range map[string]func(*testing.T, namespace){
		"conforms": conforms, "conforms-with-a-volume": conformsWithVolume, "foreign-names": leavesForeignNames,
		"hand-edits": seesHandEdits, "no-empty-host": failsWithoutNamespaceOrRight, "past-slots": startsNoPastSlot,
		"added-fields": keepsAddedFields, "rounded": takesRoundedResources,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cluster.NewNamespace(t, name, "../../examples/kubernetes-role.yaml")
			test(t, namespace{cluster, name})
		})
	}
}

func conforms(t *testing.T, n namespace) {
	n.cluster.StartKubelet(t, n.name, "PATH=/usr/bin:/bin")
	hosttest.Run(t, n.subject(t, ""))
}

func conformsWithVolume(t *testing.T, n namespace) {
	subject := n.subject(t, "state")
	subject.Host = struct{ adapters.Host }{subject.Host} // a run needs the real reconcile, so it is left to the end-to-end tests
	subject.Delivery = adapters.Delivery{Channel: "team", To: "ops"}
	hosttest.Run(t, subject)
}

func leavesForeignNames(t *testing.T, n namespace) {
	host := n.open(t, "")
	taken := nameOf("k:main:b")
	n.addForeign(t, taken)
	before := n.kubectl(t, "get", "cronjob", taken, "-o", "json")
	sunday := sample("c")
	sunday.Cron = "0 3 1 jan 5-7"
	changes := []adapters.Change{creation(t, host, sample("a")), creation(t, host, sample("b")), creation(t, host, sunday)}
	done, err := host.Apply(t.Context(), changes)
	if done != 2 || !errors.Is(err, adapters.ErrRejected) || changes[done].Key != "k:main:b" {
		t.Fatalf("made %d changes, and failed with %v", done, err)
	}
	if _, err := host.Apply(t.Context(), changes[:1]); !errors.Is(err, adapters.ErrStale) {
		t.Errorf("creating our own job again gave %v", err)
	}
	n.addForeign(t, "copy")
	n.kubectl(t, "annotate", "cronjob", "copy", keyAnnotation+"=k:main:a")
	if listing := listed(t, host); len(listing.Jobs) != 2 || len(listing.Warnings) != 1 {
		t.Errorf("listed %+v", listing)
	}
	n.kubectl(t, "patch", "cronjob", nameOf("k:main:a"), "-p", `{"spec":{"jobTemplate":{"spec":{"ttlSecondsAfterFinished":0}}}}`)
	if warnings := listed(t, host).Warnings; !strings.Contains(strings.Join(warnings, "\n"), "ttlSecondsAfterFinished") {
		t.Errorf("with Jobs that vanish, the warnings are %q", warnings)
	}
	found, err := host.Inspect(t.Context(), []adapters.Job{sample("a"), sample("b")})
	obstacles := found.Obstacles
	if err != nil || len(obstacles) != 1 || !strings.Contains(obstacles["k:main:b"], taken) {
		t.Errorf("the obstacles are %q, %v", obstacles, err)
	}
	if after := n.kubectl(t, "get", "cronjob", taken, "-o", "json"); after != before {
		t.Errorf("the foreign CronJob became %s", after)
	}
	unknown := sample("d")
	unknown.Container.Limits = map[string]string{"colour": "1"}
	if _, err := host.Apply(t.Context(), []adapters.Change{creation(t, host, unknown)}); !errors.Is(err, adapters.ErrRejected) {
		t.Errorf("a job that the server finds invalid gave %v", err)
	}
}

func seesHandEdits(t *testing.T, n namespace) {
	host := n.open(t, "")
	job := sample("a")
	job.Env, job.Container.Requests = map[string]string{"EMPTY": ""}, map[string]string{"cpu": "0.5"}
	apply(t, host, creation(t, host, job))
	name := nameOf(job.Key)
	n.kubectl(t, "label", "cronjob", name, "team=ops")
	stale := listed(t, host).Jobs[0]
	if len(stale.Deviations) > 0 {
		t.Fatalf("drift in an untouched job: %+v", stale.Deviations)
	}
	n.kubectl(t, "patch", "cronjob", name, "-p", `{"spec": {"schedule": "0 4 1 1 *", "jobTemplate": {"spec": {"backoffLimit": null, "managedBy": "a.example/b", "template": {"spec": {
		"containers": [{"name": "job", "image": "other", "args": ["x"], "env": [{"name": "A"}], "resources": {"requests": {"cpu": "1"}}}]}}}}}}`)
	if _, err := host.Apply(t.Context(), []adapters.Change{{Action: adapters.Remove, Key: job.Key, Old: stale}}); !errors.Is(err, adapters.ErrStale) {
		t.Errorf("removing a job that has changed gave %v", err)
	}
	edited := listed(t, host).Jobs[0]
	var fields []string
	for _, d := range edited.Deviations {
		fields = append(fields, d.Field)
	}
	if got, want := strings.Join(fields, ", "), "job backoffLimit, job managedBy, container args, container env, container image, container resources.requests.cpu, schedule"; got != want {
		t.Errorf("the drift is in %s, want %s", got, want)
	}
	apply(t, host, adapters.Change{Action: adapters.Update, Key: job.Key, Old: edited, New: edited.Job})
	if left := listed(t, host).Jobs[0].Deviations; len(left) > 0 {
		t.Errorf("an update left %+v", left)
	}
	if team := n.kubectl(t, "get", "cronjob", name, "-o", "jsonpath={.metadata.labels.team}"); team != "ops" {
		t.Errorf("the label became %q", team)
	}
}

func keepsAddedFields(t *testing.T, n namespace) {
	host := n.open(t, "")
	n.cluster.StartKubelet(t, n.name, "PATH=/usr/bin:/bin")
	job := sample("a")
	job.Container = adapters.Container{ServiceAccount: "former", Limits: map[string]string{"cpu": "1"}}
	apply(t, host, creation(t, host, job))
	name := "cronjob/" + nameOf(job.Key)
	n.kubectl(t, "patch", name, "-p", `{"spec": {"jobTemplate": {"spec": {"template": {
		"metadata": {"annotations": {"mesh": "off"}},
		"spec": {"nodeSelector": {"disk": "ssd"}, "containers": [{"name": "job", "command": ["/bin/false"],
			"securityContext": {"runAsUser": 1000000000}, "resources": {"limits": {"memory": "1Gi"}}}]}}}}}}`)
	expect := func(when, of, template, want string) {
		t.Helper()
		fields := strings.NewReplacer("POD", template, "MAIN", template+".spec.containers[0]").Replace(
			"{POD.metadata.annotations.mesh} {POD.spec.nodeSelector.disk} {MAIN.securityContext.runAsUser} {MAIN.resources.limits.memory}" +
				" {MAIN.command[0]} cpu={MAIN.resources.limits.cpu} account={POD.spec.serviceAccountName} {MAIN.imagePullPolicy}")
		if got := n.kubectl(t, "get", of, "-o", "jsonpath="+fields); got != "off ssd 1000000000 1Gi "+want {
			t.Errorf("after %s, got %q, want the added fields and %q", when, got, want)
		}
	}
	const edited = "/bin/false cpu=1 account=former IfNotPresent"
	for _, disabled := range []bool{true, false} {
		if err := host.(adapters.Scheduler).SetDisabled(t.Context(), listed(t, host).Jobs[0], disabled); err != nil || listed(t, host).Jobs[0].Disabled != disabled {
			t.Fatalf("cannot set disabled to %t: %v", disabled, err)
		}
		expect("a switch", name, ".spec.jobTemplate.spec.template", edited)
	}
	if run, err := host.(adapters.Executor).Run(t.Context(), listed(t, host).Jobs[0]); run.Outcome != adapters.Failed {
		t.Errorf("a run by hand is not what the schedule would start: %+v, %v", run, err)
	}
	expect("a run by hand", "jobs", ".items[0].spec.template", edited)

	n.kubectl(t, "patch", name, "--type=json", "-p",
		`[{"op": "add", "path": "/spec/jobTemplate/spec/template/spec/containers/0", "value": {"name": "sidecar", "image": "theirs"}}]`)
	job.Container = adapters.Container{Image: "app:latest"}
	apply(t, host, adapters.Change{Action: adapters.Update, Key: job.Key, Old: listed(t, host).Jobs[0], New: creation(t, host, job).New})
	expect("an update", name, ".spec.jobTemplate.spec.template", "/bin/true cpu= account= Always")
	if left := listed(t, host).Jobs[0].Deviations; len(left) > 0 {
		t.Errorf("an update left %+v", left)
	}
}

func failsWithoutNamespaceOrRight(t *testing.T, n namespace) {
	if _, err := (namespace{n.cluster, "default"}).open(t, "").List(t.Context(), ""); err == nil || !strings.Contains(err.Error(), "Forbidden") {
		t.Errorf("listing without the right gave %v", err)
	}
	admin, _ := Kind().Open(adapters.Setup{Settings: map[string]string{"command": filepath.Join(n.cluster.Bin, "kubectl"), "namespace": "nowhere"}})
	if _, err := admin.List(t.Context(), ""); err == nil || !strings.Contains(err.Error(), "namespace nowhere does not exist") {
		t.Errorf("listing a namespace that does not exist gave %v", err)
	}
	if jobs := listed(t, n.open(t, "")).Jobs; len(jobs) > 0 {
		t.Errorf("an empty namespace holds %+v", jobs)
	}
}

// Both jobs have missed a slot while suspended. The one that is resumed by hand, and later, shows that the controller
// has had its turn.
func startsNoPastSlot(t *testing.T, n namespace) {
	n.cluster.Restrict(t, n.name)
	host := n.open(t, "")
	missed := time.Now().UTC().Add(-2 * time.Hour)
	for _, name := range []string{"ours", "witness"} {
		job := sample(name)
		job.Cron, job.CatchUp, job.Disabled = fmt.Sprintf("%d %d * * *", missed.Minute(), missed.Hour()), 6*time.Hour, true
		apply(t, host, creation(t, host, job))
		n.kubectl(t, "patch", "cronjob", nameOf(job.Key), "--subresource=status", "-p",
			fmt.Sprintf(`{"status": {"lastScheduleTime": %q}}`, missed.Add(-time.Hour).Format(time.RFC3339)))
	}
	old := listed(t, host).Jobs[0]
	resumed := old.Job
	resumed.Disabled = false
	apply(t, host, adapters.Change{Action: adapters.Update, Key: old.Key, Old: old, New: resumed})
	n.kubectl(t, "patch", "cronjob", nameOf("k:main:witness"), "-p", `{"spec": {"suspend": false}}`)
	var pods string
	testhost.Eventually(t, "the witness has a Pod", func() bool {
		pods = n.kubectl(t, "get", "pods", "-o", "name")
		return strings.Contains(pods, "witness")
	})
	if strings.Contains(pods, "ours") {
		t.Errorf("resuming started a slot of the pause: %s", pods)
	}
	testhost.Eventually(t, "the controller is done with the slot, and free for the next", func() bool {
		return n.kubectl(t, "get", "cronjob", nameOf(old.Key), "-o", "jsonpath={.status.lastScheduleTime}{.status.active}") == missed.Truncate(time.Minute).Format(time.RFC3339)
	})
	job := listed(t, host).Jobs[0]
	state, _, err := host.(adapters.Executor).Runs(t.Context(), job, adapters.Want{})
	if err != nil || len(job.Deviations) > 0 || state.Last != nil || state.Due.Before(time.Now()) {
		t.Errorf("after the resume, the state is %+v, %v", state, err)
	}
}

// The webhook does as GKE Autopilot is said to: it raises a request, and fills in a limit. It also adds a variable.
func takesRoundedResources(t *testing.T, n namespace) {
	webhook := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review struct {
			Request struct {
				UID    string
				Object cronJob
			}
		}
		_ = json.NewDecoder(r.Body).Decode(&review)
		main := jsontree.At(review.Request.Object.editable(), mainPath)
		if jsontree.Get(main, "resources.requests.cpu") == "100m" {
			jsontree.Set(main, "resources.requests.cpu", "250m")
		}
		if jsontree.Get(main, "resources.limits.memory") == nil {
			jsontree.Set(main, "resources.limits.memory", jsontree.Get(main, "resources.requests.memory"))
		}
		if env, _ := main["env"].([]any); !strings.Contains(jsontree.Text(env), "PROXY") {
			main["env"] = append(env, variable{Name: "PROXY", Value: "x"})
		}
		patch := `[{"op": "replace", "path": "/spec/jobTemplate/spec/template/spec/containers/0", "value": ` + jsontree.Text(main) + `}]`
		_, _ = fmt.Fprintf(w, `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": {"uid": %q, "allowed": true,
			"warnings": ["adjusted resources"], "patchType": "JSONPatch", "patch": %q}}`, review.Request.UID, base64.StdEncoding.EncodeToString([]byte(patch)))
	}))
	defer webhook.Close()
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: webhook.Certificate().Raw})
	n.cluster.Kubectl(t, fmt.Sprintf(`apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: rounding}
webhooks:
  - {name: rounding.test.example, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {url: %q, caBundle: %s},
     namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}},
     rules: [{apiGroups: [batch], apiVersions: [v1], resources: [cronjobs], operations: [CREATE, UPDATE]}]}
`, webhook.URL, base64.StdEncoding.EncodeToString(authority), n.name), "create", "--validate=false", "-f", "-")

	host := n.open(t, "")
	job := sample("a")
	job.Container.Requests = map[string]string{"cpu": "0.1", "memory": "1Gi"}
	create, name := creation(t, host, job), "cronjob/"+nameOf(job.Key)
	update := func() {
		apply(t, host, adapters.Change{Action: adapters.Update, Key: job.Key, Old: listed(t, host).Jobs[0], New: create.New})
	}
	apply(t, host, create)
	testhost.Eventually(t, "the webhook is in use", func() bool {
		update()
		return strings.Contains(n.kubectl(t, "get", name, "-o", "json"), `"cpu": "250m"`)
	})
	if found, _ := host.Inspect(t.Context(), nil); fmt.Sprint(found.Warnings) != "[kubectl warns: adjusted resources "+
		"the cluster has set its own container env, container resources.limits.memory, container resources.requests.cpu for a]" {
		t.Errorf("the warnings are %q", found.Warnings)
	}
	expectDrift := func(when string, want int) {
		if got := listed(t, n.open(t, "")).Jobs[0].Deviations; len(got) != want {
			t.Errorf("%s, the drift is %+v", when, got)
		}
	}
	expectDrift("after rounding", 0)
	n.kubectl(t, "patch", name, "-p", `{"spec": {"jobTemplate": {"spec": {"template": {"spec": {"containers": [{"name": "job", "resources": {"requests": {"cpu": "2"}}}]}}}}}}`)
	expectDrift("after a hand edit", 1)
	update()
	expectDrift("after an update", 0)
	create.New.Container.Requests = map[string]string{"memory": "4Gi"}
	update()
	expectDrift("after a request above the limit that was filled in", 0)

	apply(t, host, creation(t, host, sample("b")), creation(t, host, sample("c")))
	for _, job := range listed(t, host).Jobs {
		if len(job.Deviations) > 0 {
			t.Errorf("after a batch, %s has the drift %+v", job.Key, job.Deviations)
		}
	}
}
