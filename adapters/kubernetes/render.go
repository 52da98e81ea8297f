package kubernetes

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/jsontree"
	"keeptime/internal/tick/args"
	"keeptime/internal/workspace"
)

const (
	managedByLabel = "app.kubernetes.io/managed-by"
	managedBy      = "keeptime"
	// No name or label can hold a key, so an annotation does. The other annotation holds a record.
	keyAnnotation    = "keeptime/key"
	recordAnnotation = "keeptime/job"
	// envContext tells a Keeptime in one of our Pods that it is inside the cluster of this context.
	envContext = "KEEPTIME_KUBERNETES_CONTEXT"

	containerName = "job"

	// startAllowance is the time for the controller to start a slot, or for a Pod to find a node and pull its image.
	startAllowance = 5 * time.Minute
	// tickAllowance is the time that tick gets for pings, alerts and delivery, and stopAllowance that for its record
	// of a run that was stopped.
	tickAllowance    = 10 * time.Minute
	stopAllowance    = 15 * time.Second
	defaultKillAfter = 10 * time.Second
	// longestDeadline is the most that a Pod's activeDeadlineSeconds can be.
	longestDeadline = (1<<31 - 1) * time.Second

	keptSuccesses, keptFailures = 3, 5

	// mostReplacements is how many more Pods a wake-up gets, if they are killed or turned away by their node.
	mostReplacements = 6
	// The exit codes of a container after SIGKILL and SIGTERM.
	exitKilled, exitTerminated = 137, 143
)

// record is the job from which a CronJob was made. A listing renders it again, and what differs is a hand edit.
type record struct {
	Settings       []string          `json:"settings"` // as `reconcile tick` takes them
	Command        []string          `json:"command"`
	Image          string            `json:"image"`
	User           string            `json:"user,omitempty"`
	Writable       bool              `json:"writable,omitempty"`
	ServiceAccount string            `json:"service_account,omitempty"`
	Secrets        []string          `json:"secrets,omitempty"`
	Requests       map[string]string `json:"requests,omitempty"`
	Limits         map[string]string `json:"limits,omitempty"`
}

func recordOf(job adapters.Job) string {
	words := args.From(job).Words()
	end := slices.Index(words, "--")
	c := job.Container
	encoded, _ := json.Marshal(record{ // it holds only text
		Settings: words[:end], Command: words[end+1:],
		Image: c.Image, User: c.User, Writable: c.Writable,
		ServiceAccount: c.ServiceAccount, Secrets: c.Secrets, Requests: c.Requests, Limits: c.Limits,
	})
	return string(encoded)
}

// readRecord returns as much of a job as can be read. A damaged one then differs from its declaration.
func readRecord(encoded string) adapters.Job {
	var r record
	_ = json.Unmarshal([]byte(encoded), &r)
	job, _ := args.Parse(r.Settings, r.Command)
	job.Container = adapters.Container{
		Image: r.Image, User: r.User, Writable: r.Writable,
		ServiceAccount: r.ServiceAccount, Secrets: r.Secrets, Requests: r.Requests, Limits: r.Limits,
	}
	return job
}

// nameOf returns the name of a job's CronJob, which has at most 52 characters. The digest keeps apart keys that differ
// only in what a name cannot hold.
func nameOf(key string) string {
	const longestReadable = 43
	words := strings.FieldsFunc(strings.ToLower(adapters.Job{Key: key}.Name()), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	readable := cmp.Or(strings.Join(words, "-"), "job")
	digest := sha256.Sum256([]byte(key))
	return fmt.Sprintf("%s-%x", readable[:min(len(readable), longestReadable)], digest[:4])
}

// workload is what differs between a Pod that runs the job's command and one that runs `reconcile tick`.
type workload struct {
	command                  []string
	dir                      string
	user                     account
	env                      []variable
	marksSecrets             bool // tells tick which values to hide
	retries                  int
	failurePolicy            object        // says which failed Pods are retried
	podDeadline, jobDeadline time.Duration // 0 is none
	grace                    time.Duration // between SIGTERM and SIGKILL
	volumes, mounts          []object
}

type variable struct {
	Name      string `json:"name"`
	Value     string `json:"value,omitempty"` // the server drops an empty one
	ValueFrom object `json:"valueFrom,omitempty"`
}

// render returns the patch for a normalised job; see patch.go. A nil is a field that has to be absent.
func (c *cluster) render(job adapters.Job) object {
	if c.volume == "" {
		return c.renderWith(job, commandWorkload(job))
	}
	return c.renderWith(job, c.tickWorkload(job))
}

// renderByHand is render for a run that needs no slot. Nothing would keep a second Pod from repeating it.
func (w waker) renderByHand(job adapters.Job) object {
	once := w.tickWorkload(job, "--by-hand")
	once.retries, once.failurePolicy = 0, nil
	return w.renderWith(job, once)
}

func (c *cluster) renderWith(job adapters.Job, w workload) object {
	when, _ := c.scheduleOf(job) // Normalize has checked it
	w.user, _ = c.accountOf(job) // and this
	if !job.Container.Writable {
		w.volumes = append(w.volumes, object{"name": "tmp", "emptyDir": object{}})
		w.mounts = slices.Insert(w.mounts, 0, object{"name": "tmp", "mountPath": "/tmp"}) // the workspace may be below it
	}
	return object{
		"apiVersion": "batch/v1",
		"kind":       "CronJob",
		"metadata": object{
			"name":        nameOf(job.Key),
			"labels":      ourLabels(),
			"annotations": object{keyAnnotation: job.Key, recordAnnotation: recordOf(job), admittedAnnotation: nil},
		},
		"spec": object{
			"schedule":                   when.cron,
			"timeZone":                   when.zone,
			"suspend":                    job.Disabled,
			"concurrencyPolicy":          "Forbid",
			"startingDeadlineSeconds":    seconds(max(startAllowance, job.CatchUp)),
			"successfulJobsHistoryLimit": keptSuccesses,
			"failedJobsHistoryLimit":     keptFailures,
			"jobTemplate":                object{"metadata": object{"labels": ourLabels()}, "spec": w.jobSpec(job.Container)},
		},
	}
}

func (w workload) jobSpec(c adapters.Container) object {
	return object{
		"backoffLimit":          w.retries,
		"podFailurePolicy":      ifUsed(w.failurePolicy),
		"activeDeadlineSeconds": ifUsed(seconds(w.jobDeadline)),
		// Each of these can keep the job from running once.
		"parallelism": nil, "completions": nil, "suspend": nil, "managedBy": nil,
		"template": object{
			"metadata": object{"labels": ourLabels()},
			"spec": object{
				"restartPolicy":                 "Never",
				"activeDeadlineSeconds":         ifUsed(seconds(w.podDeadline)),
				"terminationGracePeriodSeconds": seconds(w.grace),
				"serviceAccountName":            ifUsed(c.ServiceAccount),
				"securityContext":               w.user.podSecurity(),
				"volumes":                       ifUsed(w.volumes),
				"containers":                    object{containerName: w.container(c)},
			},
		},
	}
}

func (w workload) container(c adapters.Container) object {
	var command []string
	for _, word := range w.command {
		command = append(command, literal(word))
	}
	var secrets []object
	for _, name := range c.Secrets {
		secrets = append(secrets, object{"secretRef": object{"name": name}})
		if w.marksSecrets {
			secrets = append(secrets, object{"secretRef": object{"name": name}, "prefix": args.EnvSecretPrefix})
		}
	}
	return object{
		"name":                     containerName,
		"image":                    c.Image,
		"command":                  command,
		"args":                     nil,
		"workingDir":               ifUsed(w.dir),
		"env":                      w.env,
		"envFrom":                  ifUsed(secrets),
		"resources":                object{"requests": jsontree.Of(c.Requests), "limits": jsontree.Of(c.Limits)},
		"securityContext":          w.user.containerSecurity(c.Writable),
		"volumeMounts":             ifUsed(w.mounts),
		"terminationMessagePolicy": "FallbackToLogsOnError", // a failed Pod's status then has the end of its output
	}
}

// commandWorkload runs the command itself. The Pod's deadline limits one attempt. The Job's also ends a Pod that never
// starts.
func commandWorkload(job adapters.Job) workload {
	w := workload{
		command: job.Command, env: []variable{{Name: workspace.EnvJob, Value: job.Key}},
		retries: job.Retries, grace: cmp.Or(job.KillAfter, defaultKillAfter),
	}
	if !job.Unlimited {
		w.podDeadline, w.jobDeadline = job.Timeout, job.LongestRun()+startAllowance
	}
	if job.Dir != job.Workspace { // the workspace is not in the cluster, so the image's own folder takes its place
		w.dir = job.Dir
	}
	for _, name := range slices.Sorted(maps.Keys(job.Env)) {
		w.env = append(w.env, variable{Name: name, Value: literal(job.Env[name])})
	}
	return w
}

// tickWorkload runs `reconcile tick`, with the volume at the workspace's path. The job's retries and time limit are
// left to tick. It runs a slot at most once, however late, so a Pod may wait for a node, and one that is lost is replaced.
func (c *cluster) tickWorkload(job adapters.Job, flags ...string) workload {
	const volumeName = "workspace"
	w := workload{
		command: slices.Concat([]string{string(workspace.Reconcile), "tick"}, flags, args.From(job).Words()),
		env: []variable{
			{Name: args.EnvSelfWake, Value: "1"}, // Forbid starts no other tick during a run
			{Name: workspace.EnvVolume, Value: literal(job.Workspace)},
			{Name: args.EnvKubernetesJob, ValueFrom: object{"fieldRef": object{"apiVersion": "v1", "fieldPath": "metadata.labels['job-name']"}}},
		},
		marksSecrets: true,
		retries:      mostReplacements,
		failurePolicy: object{"rules": []object{
			{"action": "Ignore", "onPodConditions": []object{{"type": "DisruptionTarget", "status": "True"}}},
			// Unless a signal has ended it, tick has done its work, or cannot.
			{"action": "FailJob", "onExitCodes": object{"containerName": containerName, "operator": "NotIn", "values": []int{exitKilled, exitTerminated}}},
		}},
		grace:   cmp.Or(job.KillAfter, defaultKillAfter) + stopAllowance,
		volumes: []object{{"name": volumeName, "persistentVolumeClaim": object{"claimName": c.volume}}},
		mounts:  []object{{"name": volumeName, "mountPath": job.Workspace}},
	}
	if !job.Unlimited {
		w.podDeadline = job.LongestRun() + startAllowance + tickAllowance
	}
	if c.context != "" {
		w.env = append(w.env, variable{Name: envContext, Value: literal(c.context)})
	}
	return w
}

func ourLabels() object { return object{managedByLabel: managedBy} }

// ifUsed returns nil for a zero value.
func ifUsed[T string | int64 | object | []object](value T) any {
	if reflect.ValueOf(value).IsZero() {
		return nil
	}
	return value
}

// literal keeps Kubernetes from expanding $(NAME) in an argument or a value.
func literal(s string) string { return strings.ReplaceAll(s, "$", "$$") }

// seconds rounds up.
func seconds(d time.Duration) int64 {
	return int64((min(d, longestDeadline) + time.Second - 1) / time.Second)
}
