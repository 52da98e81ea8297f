package kubernetes

import (
	"context"
	"encoding/json"
	"maps"

	"keeptime/adapters"
	"keeptime/internal/base/jsontree"
)

// An admission controller may round a job's resources as the CronJob is stored. Writing them again would change
// nothing, so what the cluster made of Keeptime's own write is noted in an annotation, and only a later change is drift.

const admittedAnnotation = "keeptime/admitted"

type resources struct {
	Requests map[string]string `json:"requests,omitempty"`
	Limits   map[string]string `json:"limits,omitempty"`
}

// withAdmitted returns the job with the amounts that the cluster has taken in place of its own.
func (c cronJob) withAdmitted(job adapters.Job) adapters.Job {
	var admitted resources
	if json.Unmarshal([]byte(c.Metadata.Annotations[admittedAnnotation]), &admitted) == nil {
		job.Container.Requests, job.Container.Limits = admitted.Requests, admitted.Limits
	}
	return job
}

// admitted returns the stored amounts of the resources that a job names, and whether they differ from the job's.
func (c cronJob) admitted(wanted adapters.Container) (stored resources, differs bool) {
	_ = jsontree.Convert(jsontree.At(c.editable(), mainPath+".resources"), &stored) // the server has checked their shape
	maps.DeleteFunc(stored.Requests, func(name, _ string) bool { return wanted.Requests[name] == "" })
	maps.DeleteFunc(stored.Limits, func(name, _ string) bool { return wanted.Limits[name] == "" })
	return stored, !maps.EqualFunc(stored.Requests, wanted.Requests, sameAmount) || !maps.EqualFunc(stored.Limits, wanted.Limits, sameAmount)
}

// noteAdmitted annotates the CronJobs that have just been written, where the cluster has changed their resources.
func (c *cluster) noteAdmitted(ctx context.Context, made []adapters.Change) error {
	wanted := map[string]adapters.Container{}
	for _, change := range made {
		if container := change.New.Container; len(container.Requests)+len(container.Limits) > 0 {
			wanted[nameOf(change.Key)] = container
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	all, err := list[cronJob](ctx, c.api, c.api.cronJobPath())
	if err != nil {
		return err
	}
	for _, found := range all {
		stored, differs := found.admitted(wanted[found.Metadata.Name])
		if !differs {
			continue
		}
		next := jsontree.Of(found.whole)
		jsontree.Set(next, "metadata.annotations."+admittedAnnotation, jsontree.Text(stored))
		if _, err := c.replace(ctx, found, next); err != nil {
			return err
		}
	}
	return nil
}
