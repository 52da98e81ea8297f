package kubernetes

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"keeptime/adapters"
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

	// jobController is Kubernetes' own. It ignores a Job that is managed by any other.
	jobController = "kubernetes.io/job-controller"

	containerName = "job"
	volumeName    = "workspace"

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
)

// record is the job from which a CronJob was made. A listing renders it again, and what differs is a hand edit.
type record struct {
	Settings       []string          `json:"settings"` // as `reconcile tick` takes them
	Command        []string          `json:"command"`
	Image          string            `json:"image"`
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
		Image: c.Image, ServiceAccount: c.ServiceAccount, Secrets: c.Secrets, Requests: c.Requests, Limits: c.Limits,
	})
	return string(encoded)
}

// readRecord returns as much of a job as can be read. A damaged one then differs from its declaration.
func readRecord(encoded string) adapters.Job {
	var r record
	_ = json.Unmarshal([]byte(encoded), &r)
	job, _ := args.Parse(r.Settings, r.Command)
	job.Container = adapters.Container{Image: r.Image, ServiceAccount: r.ServiceAccount, Secrets: r.Secrets, Requests: r.Requests, Limits: r.Limits}
	return job
}

// nameOf returns the name of a job's CronJob, which has at most 52 characters. The digest keeps apart keys that differ
// only in what a name cannot hold.
func nameOf(key string) string {
	const longestStem = 43
	words := strings.FieldsFunc(strings.ToLower(adapters.Job{Key: key}.Name()), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	stem := cmp.Or(strings.Join(words, "-"), "job")
	digest := sha256.Sum256([]byte(key))
	return fmt.Sprintf("%s-%x", stem[:min(len(stem), longestStem)], digest[:4])
}

// render returns the CronJob for a normalised job.
func (c *cluster) render(job adapters.Job) cronJob {
	when, _ := c.scheduleOf(job) // Normalize has checked it
	made := cronJob{APIVersion: "batch/v1", Kind: "CronJob", Metadata: labelled()}
	made.Metadata.Name = nameOf(job.Key)
	made.Metadata.Annotations = map[string]string{keyAnnotation: job.Key, recordAnnotation: recordOf(job)}
	made.Spec = cronJobSpec{
		Schedule: when.cron, TimeZone: when.zone, Suspend: job.Disabled, ConcurrencyPolicy: "Forbid",
		StartingDeadlineSeconds:    seconds(max(startAllowance, job.CatchUp)),
		SuccessfulJobsHistoryLimit: keptSuccesses, FailedJobsHistoryLimit: keptFailures,
	}
	made.Spec.JobTemplate.Metadata = labelled()
	if c.volume == "" {
		made.Spec.JobTemplate.Spec = nativeSpec(job)
	} else {
		made.Spec.JobTemplate.Spec = c.tickSpec(job)
	}
	return made
}

// nativeSpec runs the command itself. The Pod's deadline limits one attempt. The Job's also ends a Pod that never starts.
func nativeSpec(job adapters.Job) jobSpec {
	spec := baseSpec(job, job.Command)
	spec.BackoffLimit = new(int64(job.Retries))
	if !job.Unlimited {
		spec.Template.Spec.ActiveDeadlineSeconds = seconds(job.Timeout)
		spec.ActiveDeadlineSeconds = seconds(job.LongestRun() + startAllowance)
	}
	main := &spec.Template.Spec.Containers[0]
	if job.Dir != job.Workspace { // the workspace is not in the cluster, so the image's own folder takes its place
		main.WorkingDir = job.Dir
	}
	main.Env = []variable{{workspace.EnvJob, job.Key}}
	for _, name := range slices.Sorted(maps.Keys(job.Env)) {
		main.Env = append(main.Env, variable{name, literal(job.Env[name])})
	}
	return spec
}

// tickSpec runs `reconcile tick`, with the volume at the workspace's path. Retries and the time limit are left to tick.
func (c *cluster) tickSpec(job adapters.Job, flags ...string) jobSpec {
	spec := baseSpec(job, slices.Concat([]string{string(workspace.Reconcile), "tick"}, flags, args.From(job).Words()))
	spec.BackoffLimit = new(int64(0))
	if !job.Unlimited {
		spec.ActiveDeadlineSeconds = seconds(job.LongestRun() + startAllowance + tickAllowance)
	}
	pod := &spec.Template.Spec
	pod.TerminationGracePeriodSeconds += seconds(stopAllowance)
	pod.Volumes = []volume{{Name: volumeName}}
	pod.Volumes[0].Claim.Name = c.volume
	main := &pod.Containers[0]
	main.VolumeMounts = []mount{{Name: volumeName, MountPath: job.Workspace}}
	main.Env = []variable{{args.EnvSelfWake, "1"}} // Forbid starts no other tick during a run
	if c.context != "" {
		main.Env = append(main.Env, variable{envContext, literal(c.context)})
	}
	return spec
}

func baseSpec(job adapters.Job, command []string) jobSpec {
	main := container{
		Name: containerName, Image: job.Container.Image,
		Resources:                resources{job.Container.Requests, job.Container.Limits},
		TerminationMessagePolicy: "FallbackToLogsOnError", // a failed Pod's status then has the end of its output
	}
	for _, word := range command {
		main.Command = append(main.Command, literal(word))
	}
	for _, secret := range job.Container.Secrets {
		var source envSource
		source.SecretRef.Name = secret
		main.EnvFrom = append(main.EnvFrom, source)
	}
	var spec jobSpec
	spec.Template.Metadata = labelled()
	spec.Template.Spec = podSpec{
		RestartPolicy: "Never", ServiceAccountName: job.Container.ServiceAccount, Containers: []container{main},
		TerminationGracePeriodSeconds: seconds(cmp.Or(job.KillAfter, defaultKillAfter)),
	}
	return spec
}

func labelled() metadata { return metadata{Labels: map[string]string{managedByLabel: managedBy}} }

// literal keeps Kubernetes from expanding $(NAME) in an argument or a value.
func literal(s string) string { return strings.ReplaceAll(s, "$", "$$") }

// seconds rounds up.
func seconds(d time.Duration) int64 {
	return int64((min(d, longestDeadline) + time.Second - 1) / time.Second)
}
