package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"keeptime/internal/testhost"
)

// tenant is a user with a namespace of their own, and the Role from the docs in it.
type tenant struct {
	*user
	cluster   *testhost.Kubernetes
	namespace string
}

func TestKubernetes(t *testing.T) {
	t.Parallel()
	cluster := testhost.StartKubernetes(t)
	for name, test := range map[string]func(*testing.T, tenant){
		"native": nativeCronJobs, "volume": tickInTheCluster, "bare-image": imageWithoutKeeptime, "moves": movesBetweenHosts,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cluster.NewNamespace(t, name, "../docs/reference/kubernetes.md")
			test(t, tenant{newUser(t, "PATH="+cluster.Bin+":"+safePath()), cluster, name})
		})
	}
}

func (u tenant) declare(settings, rest string) {
	u.write(".keeptime/keeptime.yaml", fmt.Sprintf("host: kubernetes\nkubernetes: {context: test, namespace: %s, image: app, %s}\n%s", u.namespace, settings, rest))
}

func (u tenant) kubectl(args ...string) string {
	u.t.Helper()
	return u.cluster.Kubectl(u.t, "", append([]string{"-n", u.namespace}, args...)...)
}

// cronJob returns the name of a job's CronJob, as cronjob/NAME.
func (u tenant) cronJob(job string) string {
	return "cronjob/" + u.kubectl("get", "cronjobs", "-o", `jsonpath={.items[?(@.metadata.annotations.keeptime/key=="keeptime:main:`+job+`")].metadata.name}`)
}

// backdate makes the controller start a job's latest slot now.
func (u tenant) backdate(job string) {
	u.kubectl("patch", u.cronJob(job), "--subresource=status", "-p",
		fmt.Sprintf(`{"status": {"lastScheduleTime": %q}}`, time.Now().UTC().Add(-3*time.Hour).Format(time.RFC3339)))
}

func nativeCronJobs(t *testing.T, u tenant) {
	u.cluster.StartKubelet(t, u.namespace, "PATH=/usr/bin:/bin")
	slot := time.Now().UTC().Add(-time.Hour)
	record, want := recorder(u.user, fmt.Sprintf("cron: '%d %d * * *', catch_up: 2h", slot.Minute(), slot.Hour()))
	jobs := "jobs:\n" + record + `  broken: {cron: "0 3 1 1 *", command: 'echo "$A"; exit 3', env: {A: $$}, resources: {limits: {cpu: 0.5}}}` + "\n"

	u.declare("", jobs+"  beat: {run: heartbeat, every: 2h}\n  night: {cron: 30 2 * * *, timezone: Europe/Berlin, command: [/app/x]}\n")
	contains(t, u.exits(1, "reconcile", "plan"), "for the runner heartbeat, Kubernetes needs kubernetes.volume", "night will not run on", "night will run twice on")
	u.declare("", jobs)
	contains(t, u.exits(1, "reconcile", "run", "record"), "run `reconcile apply` first")
	u.run("reconcile", "apply")
	u.run("reconcile", "check")

	u.backdate("record")
	testhost.Eventually(t, "the controllers have finished the Job", func() bool { return strings.Contains(u.kubectl("get", "jobs"), "Complete") })
	if got := u.read("arguments"); got != want {
		t.Errorf("the job got %q, want %q", got, want)
	}
	contains(t, strings.ReplaceAll(u.run("reconcile", "status", "record", "--json"), " ", ""), `"outcome":"ok"`)
	contains(t, u.run("reconcile", "logs", "record"), "recorded")
	contains(t, u.exits(1, "reconcile", "run", "broken"), "exit 3", "$$")
	contains(t, finish(u.command("reconcile", "status")).stdout, "broken failed")

	contains(t, u.exits(1, "reconcile", "pause", "record", "--until", "+1d"), "to end a pause")
	for _, step := range [][2]string{{"pause", "true"}, {"resume", "false"}} {
		u.run("reconcile", step[0], "record")
		u.run("reconcile", "check")
		contains(t, u.kubectl("get", u.cronJob("record"), "-o", "jsonpath={.spec.suspend}"), step[1])
	}
	u.kubectl("set", "image", u.cronJob("record"), "job=edited")
	contains(t, u.run("reconcile", "plan"), "container image", "edited")
	u.run("reconcile", "apply")

	u.write(".keeptime/keeptime.yaml", "crontab: {file: tab}\n"+jobs)
	contains(t, u.exits(1, "reconcile", "validate"), "crontab runs no containers, so it has no `resources.limits`")
	u.declare("", jobs)
	name := strings.TrimPrefix(u.cronJob("record"), "cronjob/")
	u.run("reconcile", "remove", "--yes")
	if left := u.kubectl("get", "cronjobs", "-o", "name"); left != "" {
		t.Errorf("remove left %s", left)
	}
	u.kubectl("create", "cronjob", name, "--image=theirs", "--schedule=0 5 1 1 *")
	contains(t, u.exits(1, "reconcile", "plan"), "record is blocked: the CronJob "+name+" is not Keeptime's", "1 to create")
}

func tickInTheCluster(t *testing.T, u tenant) {
	// A real Pod logs in by its service account. This kubectl stands for that: it has the Role, and takes no context.
	u.write("image/kubectl", fmt.Sprintf("#!/bin/sh\ncase \"$*\" in *--context*) exit 9;; esac\nexec %s --context=test \"$@\"\n", filepath.Join(u.cluster.Bin, "kubectl")))
	u.cluster.StartKubelet(t, u.namespace, "PATH="+u.path("image")+":"+safePath(), "HOME="+t.TempDir(), "PLACE=pod")
	rest := fmt.Sprintf(`channels: {team: {type: command, command: 'cat >>%s'}}
jobs:
  beat: {run: heartbeat, cron: "0 3 1 1 *"}
  news: {every: 1m, command: 'echo news from the $PLACE', deliver: {channel: team}}
  broken: {cron: "0 3 1 1 *", command: 'echo oops; exit 3', alert: {channel: team}}
`, u.path("sent"))
	u.declare("volume: state", rest)
	u.run("reconcile", "apply")
	contains(t, u.kubectl("get", u.cronJob("news"), "-o", "yaml"), "claimName: state", "mountPath: "+u.path(".keeptime"))

	u.backdate("news")
	testhost.Eventually(t, "a Pod has delivered the news", func() bool { return strings.Contains(u.read("sent"), "news from the pod") })
	testhost.Eventually(t, "the run is in the history", func() bool { return strings.Contains(u.run("reconcile", "logs", "news"), "news from the pod") })
	u.run("reconcile", "pause", "news", "--until", "+1d")

	contains(t, u.run("reconcile", "run", "beat"), "beat ran in")
	contains(t, u.read(".keeptime/agent-state/system-health.json"), "3 jobs in sync")
	contains(t, u.exits(1, "reconcile", "run", "broken"), "exit 3")
	contains(t, u.read("sent"), "broken", "oops")
	contains(t, finish(u.command("reconcile", "status")).stdout, "broken failed")

	u.declare("", rest)
	contains(t, u.exits(1, "reconcile", "check"), "for `deliver`, Kubernetes needs kubernetes.volume", "for `alert`")
	u.run("reconcile", "remove", "--yes")
}

// Such a Pod fails before tick can record anything.
func imageWithoutKeeptime(t *testing.T, u tenant) {
	u.cluster.StartKubelet(t, u.namespace, "PATH="+t.TempDir())
	u.declare("volume: state", `jobs: {export: {cron: "0 3 1 1 *", command: [/bin/true]}}`)
	u.run("reconcile", "apply")
	contains(t, u.exits(1, "reconcile", "run", "export"), "exit 127")
	contains(t, finish(u.command("reconcile", "status")).stdout, "export failed", "No such file")
}

func movesBetweenHosts(t *testing.T, u tenant) {
	cron, manager := testhost.NewCron(t), testhost.StartSystemd(t, u.home)
	cron.Install(t, "0 5 * * * true theirs\n")
	u.env = append(u.env, "PATH="+strings.Join([]string{cron.Bin, manager.Bin, u.cluster.Bin, safePath()}, ":"))
	live := map[string]func() string{
		"crontab": func() string { return cron.Content(t) },
		"systemd": func() string {
			return manager.Systemctl(t, "list-units", "--type=timer", "--state=active", "--plain", "--no-legend", "--full")
		},
		"kubernetes": func() string {
			return u.kubectl("get", "cronjobs", "-o", `jsonpath={range .items[?(@.spec.suspend==false)]}{.metadata.annotations.keeptime/key}{"\n"}{end}`)
		},
	}
	for _, host := range []string{"crontab", "systemd", "kubernetes", "systemd", "crontab", "kubernetes", "crontab"} {
		u.write(".keeptime/keeptime.yaml", fmt.Sprintf(`host: %s
kubernetes: {context: test, namespace: %s, image: app}
jobs:
  export: {cron: "30 4 1 1 *", timezone: Europe/Berlin, command: [/bin/true], retries: 2}
  sweep: {cron: "0 5 1 1 *", command: "true"}
`, host, u.namespace))
		u.run("reconcile", "apply")
		u.run("reconcile", "check")
		for other, list := range live {
			lines, want := strings.Split(list(), "\n"), 0
			if other == host {
				want = 1
			}
			for _, job := range []string{"export", "sweep"} {
				mentions := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !strings.Contains(line, "keeptime:main:"+job) })
				if len(mentions) != want {
					t.Fatalf("with host: %s, %s has %s as %q", host, other, job, mentions)
				}
			}
		}
	}
	contains(t, cron.Content(t), "true theirs")
}
