package kubernetes

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"keeptime/adapters"
)

// List implements adapters.Host. It is one request, unless the namespace has no CronJob at all.
func (c *cluster) List(ctx context.Context, prefix string) (adapters.Listing, error) {
	all, err := list[cronJob](ctx, c.api, c.api.cronJobPath())
	if err == nil && len(all) == 0 { // a namespace that does not exist looks the same
		_, err = get[struct{}](ctx, c.api, c.api.namespacePath())
		if errors.Is(err, errNotFound) {
			return adapters.Listing{}, fmt.Errorf("the namespace %s does not exist; create it, or correct kubernetes.namespace", c.api.namespace)
		}
	}
	if err != nil {
		return adapters.Listing{}, fmt.Errorf("cannot list the CronJobs in %s: %w", c.api.namespace, err)
	}
	c.cronJobs, c.started = make(map[string]cronJob, len(all)), nil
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
			listing.Jobs = append(listing.Jobs, c.installed(key, found))
			if found.Spec.JobTemplate.Spec.TTLSecondsAfterFinished != nil {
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
	deviations := found.deviations(c.render(job))
	job.Disabled = found.isOff()
	return adapters.Installed{Job: job, ID: found.Metadata.UID, Revision: found.Metadata.ResourceVersion, Deviations: deviations}
}

// Inspect implements adapters.Host. It passes on the warnings of all requests so far, so an apply shows those of its writes.
func (c *cluster) Inspect(ctx context.Context, jobs []adapters.Job) (adapters.Findings, error) {
	obstacles := c.refusedAsRoot(ctx, jobs)
	for _, job := range jobs {
		if obstacle := c.dataOffTheVolume(job); obstacle != "" {
			obstacles[job.Key] = obstacle
		}
		if found, ok := c.cronJobs[nameOf(job.Key)]; ok && found.obstacleTo(job.Key) != "" {
			obstacles[job.Key] = found.obstacleTo(job.Key)
		}
	}
	return adapters.Findings{Obstacles: obstacles, Warnings: c.api.warnings.all()}, nil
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
