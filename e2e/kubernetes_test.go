package e2e

import (
	"fmt"
	"os"
	"os/exec"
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
		"containers": realContainers, "refused": podsThatTheClusterRefuses, "reminders": remindersInContainers, "lost": podsThatAreLateOrLost,
		"full": podOnAFullClaim, "halfway": resumeThatFailsHalfway,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cluster.NewNamespace(t, name, "../examples/kubernetes-role.yaml")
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
	contains(t, u.read(".keeptime/agent-state/system-health.json"), "4 jobs in sync")
	contains(t, u.exits(1, "reconcile", "run", "broken"), "exit 3")
	contains(t, u.read("sent"), "broken", "oops")
	contains(t, finish(u.command("reconcile", "status")).stdout, "broken failed")

	u.declare("", rest)
	contains(t, u.exits(1, "reconcile", "check"), "for `deliver`, Kubernetes needs kubernetes.volume", "for `alert`")
	u.run("reconcile", "remove", "--yes")
}

func mustRun(t *testing.T, program string, args ...string) {
	t.Helper()
	if out, err := exec.Command(program, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", program, err, out)
	}
}

// useContainers makes an ordinary user with the role edit, in a restricted namespace, whose Pods run from Keeptime's image.
// The claim "state" is their workspace. It returns the path of their reconcile.
func (u tenant) useContainers(t *testing.T) string {
	testhost.NeedRunc(t)
	busybox, err := exec.LookPath("busybox")
	if err != nil {
		testhost.Missing(t, "BusyBox", "sudo apt-get install busybox-static")
	}
	dist := t.TempDir()
	mustRun(t, "go", "run", "../scripts/image", dist, filepath.Join(bin, "reconcile"), filepath.Join(bin, "obligations-check"), busybox)
	u.cluster.Restrict(t, u.namespace)

	u.write(".kube/config", u.kubectl("config", "view", "--flatten", "--minify", "--context=test"))
	mustRun(t, "install", "-D", "-t", u.path("bin"), u.cluster.Program, filepath.Join(bin, "reconcile"), filepath.Join(bin, "obligations-check"))
	mustRun(t, "chown", "-R", "4242:4243", u.home)
	must(t, os.Chmod(filepath.Dir(u.home), 0o711))
	u.launcher = []string{"setpriv", "--reuid=4242", "--regid=4243", "--clear-groups"}
	u.env = append(u.env, "PATH="+u.path("bin"))
	u.cluster.StartContainers(t, u.namespace, filepath.Join(dist, "image"), map[string]string{"state": u.path(".keeptime")})
	return u.path("bin/reconcile")
}

func realContainers(t *testing.T, u tenant) {
	u.declare("", `jobs:
  look:
    cron: "0 3 1 1 *"
    env: {A: {literal: '$(KEEPTIME_JOB) $$'}}
    command: [sh, -c, 'echo "$(id -u) [$0] [$A]"; TZ=Asia/Tokyo date +%Z; grep -m1 BEGIN /etc/ssl/certs/*; touch /tmp/a /a', "it's $(A)"]
  own: {cron: "0 3 1 1 *", command: 'echo is $(id -un)', user: image}
`)
	reconcile := u.useContainers(t)

	if out := u.run(reconcile, "apply"); strings.Contains(out, "kubectl warns") {
		t.Errorf("the defaults do not suit the namespace: %s", out)
	}
	contains(t, u.exits(1, reconcile, "run", "look"), "65532 [it's $(A)] [$(KEEPTIME_JOB) $$]", "JST", "BEGIN CERTIFICATE", "touch: /a: Read-only file system")
	contains(t, u.run(reconcile, "run", "own"), "is nonroot")
	u.run(reconcile, "pause", "own")
	u.run(reconcile, "resume", "own")
	contains(t, u.kubectl("get", u.cronJob("own"), "-o", "jsonpath={.spec.suspend}"), "false")
	u.run(reconcile, "remove", "--yes")

	u.declare("volume: state", fmt.Sprintf(`channels: {team: {type: command, command: 'cat >>%s'}}
jobs:
  news: {every: 1m, command: 'echo news from $(id -u):$(id -g)', deliver: {channel: team}}
  daily: {cron: "0 9 * * *", timezone: Europe/Berlin, command: "true", deliver: {channel: team}}
`, u.path(".keeptime/sent")))
	u.run(reconcile, "apply")
	contains(t, u.kubectl("get", u.cronJob("daily"), "-o", "jsonpath={.spec.schedule} {.spec.timeZone}"), "0 9 * * * Europe/Berlin")
	u.backdate("news")
	testhost.Eventually(t, "a Pod has delivered the news", func() bool { return strings.Contains(u.read(".keeptime/sent"), "news from 4242:4243") })
	u.run(reconcile, "run", "_deliver")
	contains(t, u.run(reconcile, "logs", "news"), "news from 4242:4243")
	u.run(reconcile, "check")
	if others, _ := exec.Command("find", u.path(".keeptime"), "!", "-uid", "4242").Output(); len(others) > 0 {
		t.Errorf("the owner does not own %s", others)
	}
}

func remindersInContainers(t *testing.T, u tenant) {
	u.kubectl("create", "secret", "generic", "db", "--from-literal=PW=hunter2hunter2")
	u.declare("volume: state", fmt.Sprintf(`channels: {inbox: {type: command, command: 'cat >>%s'}}
jobs:
  obligations: {run: obligations-check, cron: "0 3 1 1 *"}
  leaky: {cron: "0 3 1 1 *", command: 'echo "cannot reach app:$PW@db" >&2; exit 1', secrets: [db]}
`, u.path(".keeptime/sent")))
	reconcile := u.useContainers(t)
	u.run(reconcile, "alerts", "inbox")
	anHourAgo := "KEEPTIME_NOW=" + time.Now().Add(-time.Hour).Format(time.RFC3339)
	remind := func(message string) {
		u.run("/usr/bin/env", anHourAgo, u.path("bin/obligations-check"), "add", "--at", "+30m", "--message", message)
	}
	remind("Call Ann")
	_, remedy, _ := strings.Cut(u.exits(1, reconcile, "apply"), "on the volume with `")
	remedy, _, _ = strings.Cut(remedy, "`")
	u.run("/usr/bin/env", "PATH=/usr/bin:/bin", "sh", "-c", remedy+" && echo linked")
	u.run(reconcile, "apply")

	u.run(reconcile, "run", "obligations")
	remind("Call Bob")
	u.run(reconcile, "run", "obligations")
	u.run(reconcile, "run", "obligations")
	if sent := u.read(".keeptime/sent"); strings.Count(sent, "Call Ann") != 1 || strings.Count(sent, "Call Bob") != 1 || strings.Contains(sent, "obligations.yaml") {
		t.Errorf("the owner got %q", sent)
	}
	u.run(reconcile, "check")

	u.exits(1, reconcile, "run", "leaky")
	contains(t, u.run(reconcile, "logs", "leaky"), "app:[hidden]@db")
	contains(t, u.read(".keeptime/sent"), "app:[hidden]@db")
}

func podOnAFullClaim(t *testing.T, u tenant) {
	u.declare("volume: state", `channels: {down: {type: command, command: 'exit 75'}}
jobs: {report: {cron: "0 3 1 1 *", command: 'echo important $((6*7))', deliver: {channel: down}}}
`)
	reconcile := u.useContainers(t)
	u.run(reconcile, "apply")
	must(t, os.RemoveAll(u.path(".keeptime/agent-state/queue")))
	u.write(".keeptime/agent-state/queue", "") // a file in its place fails each write, as a full disk does
	finish(u.command(reconcile, "run", "report"))
	log := u.kubectl("logs", strings.TrimSpace(u.kubectl("get", "pods", "-o", "name")))
	if !strings.Contains(log, "important 42") || strings.Contains(log, "will be tried again") {
		t.Errorf("the Pod's log is %q", log)
	}
}

// The first Pod of each job fails without running. The node comes later, and its clock says that 40 minutes have passed.
func podsThatAreLateOrLost(t *testing.T, u tenant) {
	slot := time.Now().UTC().Add(-time.Minute)
	job := fmt.Sprintf(`{cron: "%d %d * * *", timezone: UTC, command: 'echo $KEEPTIME_JOB >>ran; exit 3'}`, slot.Minute(), slot.Hour())
	u.declare("volume: state", "jobs:\n  drained: "+job+"\n  refused: "+job+"\n")
	u.run("/usr/bin/env", "KEEPTIME_NOW="+slot.Add(-time.Hour).Format(time.RFC3339), "reconcile", "apply")
	for name, status := range map[string]string{"drained": `"conditions": [{"type": "DisruptionTarget", "status": "True"}]`, "refused": `"reason": "OutOfcpu"`} {
		u.backdate(name)
		var pod string
		testhost.Eventually(t, "the Job has a Pod", func() bool {
			_, rest, found := strings.Cut(u.kubectl("get", "pods", "-o", "name"), "pod/"+name)
			rest, _, _ = strings.Cut(rest, "\n")
			pod = "pod/" + name + rest
			return found
		})
		u.kubectl("patch", pod, "--subresource=status", "-p", `{"status": {"phase": "Failed", `+status+`}}`)
	}
	u.cluster.StartKubelet(t, u.namespace, "PATH="+safePath(), "KEEPTIME_NOW="+slot.Add(40*time.Minute).Format(time.RFC3339))
	testhost.Eventually(t, "both Jobs have ended", func() bool {
		return strings.Count(u.kubectl("get", "jobs", "-o", `jsonpath={.items[*].status.conditions[?(@.type=="Failed")].reason}`), "PodFailurePolicy") == 2
	})
	ran, pods := strings.Fields(u.read(".keeptime/ran")), strings.Fields(u.kubectl("get", "pods", "-o", "name"))
	if slices.Sort(ran); fmt.Sprint(ran) != "[keeptime:main:drained keeptime:main:refused]" || len(pods) != 4 {
		t.Errorf("%q ran, in %q", ran, pods)
	}
}

func resumeThatFailsHalfway(t *testing.T, u tenant) {
	u.declare("", `jobs: {export: {cron: "0 * * * *", catch_up: 2h, command: [/bin/true]}}`)
	u.run("reconcile", "apply")
	u.run("reconcile", "pause", "export")
	u.backdate("export")
	u.write("flaky/kubectl", fmt.Sprintf("#!/bin/sh\ncase \"$*\" in *replace*) mkdir ~/written || exit 1;; esac\nexec %s \"$@\"\n", filepath.Join(u.cluster.Bin, "kubectl")))
	u.exits(1, "/usr/bin/env", "PATH="+u.path("flaky")+":"+safePath(), "reconcile", "resume", "export")
	contains(t, u.run("reconcile", "resume", "export"), "Resumed")
	u.run("reconcile", "check")
}

func podsThatTheClusterRefuses(t *testing.T, u tenant) {
	u.cluster.StartKubelet(t, u.namespace, "PATH=/usr/bin:/bin")
	const job = `jobs: {export: {cron: "0 3 1 1 *", command: [/bin/true]%s}}`
	u.kubectl("label", "namespace", u.namespace, "pod-security.kubernetes.io/warn=restricted")
	u.declare("", fmt.Sprintf(job, ", user: 0"))
	contains(t, u.run("reconcile", "apply"), "kubectl warns: would violate PodSecurity")

	u.kubectl("label", "namespace", u.namespace, "pod-security.kubernetes.io/enforce=restricted")
	contains(t, u.exits(1, "reconcile", "check"), "export is blocked", "starts no Pod as root")
	u.kubectl("create", "job", "stuck", "--from="+u.cronJob("export"))
	testhost.Eventually(t, "the status gives the cluster's reason", func() bool {
		return strings.Contains(finish(u.command("reconcile", "status")).stdout, "violates PodSecurity")
	})

	u.declare("", fmt.Sprintf(job, ""))
	u.run("reconcile", "apply")
	contains(t, u.run("reconcile", "run", "export"), "export ran in")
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
