package kubernetes

import (
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/jsontree"
)

// render writes Keeptime's fields of a CronJob as a patch. A new CronJob is that patch applied to nothing, an update
// is the patch applied to the stored one, and drift is whatever an update would change. So the fields that the server
// or other people add, such as a nodeSelector, are no drift, and they stay.

type object = jsontree.Object

const (
	jobSpecPath    = "spec.jobTemplate.spec"
	podSpecPath    = jobSpecPath + ".template.spec"
	containersPath = podSpecPath + ".containers"
	mainPath       = containersPath + "." + containerName
)

// editable returns the whole CronJob with its containers by name, so that a patch can reach into one.
func (c cronJob) editable() object {
	whole := jsontree.Of(c.whole)
	var containers []object
	_ = jsontree.Convert(jsontree.Get(whole, containersPath), &containers) // the server has checked their shape
	byName := object{}
	for _, container := range containers {
		byName[jsontree.Text(container["name"])] = container
	}
	jsontree.Set(whole, containersPath, byName)
	return whole
}

// patched applies the patch to an editable CronJob, and leaves it no container but the job's.
func patched(whole, patch object) object {
	jsontree.Merge(whole, patch)
	jsontree.Set(whole, containersPath, object{containerName: jsontree.At(whole, mainPath)})
	return whole
}

// updated returns the CronJob that the server should hold in place of this one, which holds the old job.
func (c cronJob) updated(patch object, old adapters.Container) object {
	whole := c.editable()
	c.admitted().removeAdded(whole, "")
	whole = patched(whole, patch)
	main, wanted := jsontree.At(whole, mainPath), jsontree.At(patch, mainPath)
	for kind, amounts := range map[string]map[string]string{"resources.requests": old.Requests, "resources.limits": old.Limits} {
		for name := range amounts {
			if jsontree.At(wanted, kind)[name] == nil {
				delete(jsontree.At(main, kind), name)
			}
		}
	}
	// The server chooses a policy by the image's tag, and has to choose again for a new image.
	if main["image"] != jsontree.Get(c.editable(), mainPath+".image") {
		delete(main, "imagePullPolicy")
	}
	// The server keeps a copy of serviceAccountName here, which would bring back one that was removed.
	delete(jsontree.At(whole, podSpecPath), "serviceAccount")
	jsontree.Set(whole, containersPath, []object{main})
	return whole
}

// sameAsUnset are values that mean to Kubernetes what no value means.
var sameAsUnset = map[string]string{
	"job parallelism": "1", "job completions": "1", "job suspend": "false", "job managedBy": "kubernetes.io/job-controller",
}

// deviations lists what the patch would change in the CronJob's spec. Fields have Kubernetes' names.
func (c cronJob) deviations(patch object) (found []adapters.Difference) {
	admitted := c.admitted()
	for _, change := range jsontree.Diff(c.editable(), patched(c.editable(), object{"spec": patch["spec"]})) {
		d := adapters.Difference{Field: shortName(change.Path), Old: jsontree.Text(change.Old), New: jsontree.Text(change.New)}
		_, wasList := change.Old.([]any)
		_, isList := change.New.([]any)
		switch {
		case admitted.excuses(change.Path, change.New, change.Old):
			continue
		case change.New == nil && d.Old == sameAsUnset[d.Field]:
			continue
		case strings.HasPrefix(d.Field, "container resources.") && sameAmount(d.Old, d.New):
			continue
		case wasList || isList: // a command or a variable may hold a secret
			d.Old, d.New = "different", "as Keeptime writes it"
		}
		found = append(found, d)
	}
	return found
}

// shortName writes the path of a field from the nearest of the objects that people know.
func shortName(path string) string {
	for _, start := range [][2]string{{mainPath, "container "}, {podSpecPath, "pod "}, {jobSpecPath, "job "}, {"spec", ""}} {
		if rest, ok := strings.CutPrefix(path, start[0]+"."); ok {
			return start[1] + rest
		}
	}
	return path
}
