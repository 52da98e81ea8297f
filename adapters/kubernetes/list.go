package kubernetes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"keeptime/adapters"
)

// List implements adapters.Host. It is one request, unless the namespace has no CronJob at all.
func (c *cluster) List(ctx context.Context, prefix string) (adapters.Listing, error) {
	all, err := list[stored](ctx, c.api, c.api.cronJobPath())
	if err == nil && len(all) == 0 { // a namespace that does not exist looks the same
		_, err = get[struct{}](ctx, c.api, c.api.namespacePath())
		if errors.Is(err, errNotFound) {
			return adapters.Listing{}, fmt.Errorf("the namespace %s does not exist; create it, or correct kubernetes.namespace", c.api.namespace)
		}
	}
	if err != nil {
		return adapters.Listing{}, fmt.Errorf("cannot list the CronJobs in %s: %w", c.api.namespace, err)
	}
	c.cronJobs, c.started = make(map[string]stored, len(all)), nil
	var listing adapters.Listing
	for _, found := range all {
		name, key := found.Metadata.Name, found.Metadata.Annotations[keyAnnotation]
		c.cronJobs[name] = found
		switch {
		case key == "" || !strings.HasPrefix(key, prefix):
		case name != nameOf(key):
			listing.Warnings = append(listing.Warnings, fmt.Sprintf(
				"the CronJob %s is a copy of %s, and is left alone; delete it, or remove its annotation %s", name, key, keyAnnotation))
		case !found.Metadata.DeletionTimestamp.IsZero(): // it starts nothing more, and only waits for a finalizer
		default:
			listing.Jobs = append(listing.Jobs, c.installed(key, found.cronJob))
			if found.Spec.JobTemplate.Spec.TTL != nil {
				listing.Warnings = append(listing.Warnings, fmt.Sprintf(
					"the CronJob %s has ttlSecondsAfterFinished, which deletes the Jobs that show a failure; remove that field", name))
			}
		}
	}
	return listing, nil
}

func (c *cluster) installed(key string, found cronJob) adapters.Installed {
	job := readRecord(found.Metadata.Annotations[recordAnnotation])
	job.Key, job.Disabled = key, found.Spec.Suspend
	return adapters.Installed{
		Job: job, ID: found.Metadata.UID, Revision: found.Metadata.ResourceVersion,
		Deviations: deviations(found.Spec, c.render(job).Spec),
	}
}

// Inspect implements adapters.Host.
func (c *cluster) Inspect(_ context.Context, jobs []adapters.Job) (adapters.Findings, error) {
	obstacles := map[string]string{}
	for _, job := range jobs {
		if found, ok := c.cronJobs[nameOf(job.Key)]; ok && found.obstacleTo(job.Key) != "" {
			obstacles[job.Key] = found.obstacleTo(job.Key)
		}
	}
	return adapters.Findings{Obstacles: obstacles}, nil
}

// obstacleTo says why this CronJob, which has the name that a key needs, cannot hold that key's job, or is "".
func (c cronJob) obstacleTo(key string) string {
	switch {
	case c.Metadata.Annotations[keyAnnotation] != key:
		return fmt.Sprintf("the CronJob %s is not Keeptime's, and is left alone; rename the job", c.Metadata.Name)
	case !c.Metadata.DeletionTimestamp.IsZero():
		return fmt.Sprintf("the CronJob %s is still being deleted; see its finalizers", c.Metadata.Name)
	}
	return ""
}

type differences []adapters.Difference

func (d *differences) compare(field, got, want string) {
	if got != want {
		*d = append(*d, adapters.Difference{Field: field, Old: got, New: want})
	}
}

func (d *differences) compareNumber(field string, got, want int64) {
	d.compare(field, strconv.FormatInt(got, 10), strconv.FormatInt(want, 10))
}

// compareHidden is for what may hold a secret or a destination, or is too long to show.
func (d *differences) compareHidden(field string, same bool) {
	if !same {
		d.compare(field, "different", "as Keeptime writes it")
	}
}

// deviations compares a CronJob with what Keeptime would write for the same job. Fields have Kubernetes' names.
func deviations(got, want cronJobSpec) []adapters.Difference {
	var d differences
	d.compare("schedule", got.Schedule, want.Schedule)
	d.compare("timeZone", got.TimeZone, want.TimeZone)
	d.compare("concurrencyPolicy", got.ConcurrencyPolicy, want.ConcurrencyPolicy)
	d.compareNumber("startingDeadlineSeconds", got.StartingDeadlineSeconds, want.StartingDeadlineSeconds)
	d.compareNumber("successfulJobsHistoryLimit", got.SuccessfulJobsHistoryLimit, want.SuccessfulJobsHistoryLimit)
	d.compareNumber("failedJobsHistoryLimit", got.FailedJobsHistoryLimit, want.FailedJobsHistoryLimit)
	d.compare("job label "+managedByLabel, got.JobTemplate.Metadata.Labels[managedByLabel], managedBy)

	gotJob, wantJob := got.JobTemplate.Spec, want.JobTemplate.Spec
	d.compareNumber("backoffLimit", valueOr(gotJob.BackoffLimit, 6), *wantJob.BackoffLimit)
	d.compareNumber("parallelism", valueOr(gotJob.Parallelism, 1), 1)
	d.compareNumber("completions", valueOr(gotJob.Completions, 1), 1)
	d.compare("managedBy", cmp.Or(gotJob.ManagedBy, jobController), jobController)
	d.compare("job suspend", strconv.FormatBool(gotJob.Suspend), "false")
	d.compareNumber("job activeDeadlineSeconds", gotJob.ActiveDeadlineSeconds, wantJob.ActiveDeadlineSeconds)
	d.compare("pod label "+managedByLabel, gotJob.Template.Metadata.Labels[managedByLabel], managedBy)

	gotPod, wantPod := gotJob.Template.Spec, wantJob.Template.Spec
	d.compare("restartPolicy", gotPod.RestartPolicy, wantPod.RestartPolicy)
	d.compareNumber("pod activeDeadlineSeconds", gotPod.ActiveDeadlineSeconds, wantPod.ActiveDeadlineSeconds)
	d.compareNumber("terminationGracePeriodSeconds", gotPod.TerminationGracePeriodSeconds, wantPod.TerminationGracePeriodSeconds)
	d.compare("serviceAccountName", gotPod.ServiceAccountName, wantPod.ServiceAccountName)
	d.compareHidden("volumes", slices.Equal(gotPod.Volumes, wantPod.Volumes))
	d.compareNumber("containers", int64(len(gotPod.Containers)), 1)
	if len(gotPod.Containers) > 0 {
		d.compareContainer(gotPod.Containers[0], wantPod.Containers[0])
	}
	return d
}

func (d *differences) compareContainer(got, want container) {
	d.compare("container name", got.Name, want.Name)
	d.compare("container image", got.Image, want.Image)
	d.compareHidden("container command", slices.Equal(slices.Concat(got.Command, got.Args), want.Command))
	d.compare("workingDir", got.WorkingDir, want.WorkingDir)
	d.compareHidden("container env", slices.Equal(got.Env, want.Env))
	d.compareHidden("envFrom", slices.Equal(got.EnvFrom, want.EnvFrom))
	d.compareHidden("volumeMounts", slices.Equal(got.VolumeMounts, want.VolumeMounts))
	d.compare("terminationMessagePolicy", got.TerminationMessagePolicy, want.TerminationMessagePolicy)
	d.compareAmounts("requests.", got.Resources.Requests, want.Resources.Requests)
	d.compareAmounts("limits.", got.Resources.Limits, want.Resources.Limits)
}

// compareAmounts looks only at the resources that the job names, since some clusters fill in the others.
func (d *differences) compareAmounts(prefix string, got, want map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(want)) {
		have, need := thousandths(got[name]), thousandths(want[name])
		if have == nil || need == nil || have.Cmp(need) != 0 {
			d.compare(prefix+name, got[name], want[name])
		}
	}
}

func valueOr(n *int64, missing int64) int64 {
	if n == nil {
		return missing
	}
	return *n
}
