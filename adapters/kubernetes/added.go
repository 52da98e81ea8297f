package kubernetes

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"keeptime/adapters"
)

// People and controllers add fields to our CronJobs, such as a nodeSelector. Those are not ours, so an update keeps
// them, and a Job that is started by hand gets them too.

// stored is a CronJob as the server holds it: the part that Keeptime knows, and the whole.
type stored struct {
	cronJob
	whole json.RawMessage
}

// UnmarshalJSON implements json.Unmarshaler.
func (s *stored) UnmarshalJSON(data []byte) error {
	s.whole = bytes.Clone(data)
	return json.Unmarshal(data, &s.cronJob)
}

// object is JSON whose fields Keeptime need not know.
type object map[string]any

func objectOf[T cronJob | batchJob | json.RawMessage](value T) object {
	encoded, _ := json.Marshal(value) // each of these types is or was JSON
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	var o object
	_ = decoder.Decode(&o)
	return o
}

// at returns the object at a path, or nil.
func (o object) at(path ...string) object {
	for _, name := range path {
		o, _ = o[name].(map[string]any)
	}
	return o
}

// mainContainer returns the container of a Pod's spec that runs the job. It is empty if there is none.
func (o object) mainContainer() map[string]any {
	containers, _ := o["containers"].([]any)
	for _, item := range containers {
		if found, _ := item.(map[string]any); found["name"] == containerName {
			return found
		}
	}
	return map[string]any{}
}

// replacedBy returns the stored CronJob with every field of Keeptime's as it is in next. old is the job that it holds.
func (s stored) replacedBy(next cronJob, old adapters.Job) object {
	whole := objectOf(s.whole)
	replace(whole, objectOf(s.ours(old, next)), objectOf(next))
	return whole
}

// ours is the known part of the CronJob, less what others may add to that.
func (s stored) ours(old adapters.Job, next cronJob) cronJob {
	ours := cronJob{Spec: s.Spec}
	template := &ours.Spec.JobTemplate
	template.Metadata, template.Spec.Template.Metadata, template.Spec.TTL = metadata{}, metadata{}, nil
	pod := &template.Spec.Template.Spec
	pod.Containers = slices.Clone(pod.Containers)
	for i, found := range pod.Containers {
		pod.Containers[i].Resources = resources{old.Container.Requests, old.Container.Limits}
		// The server chooses a policy by the image's tag, and has to choose again for a new image.
		if found.Image == next.Spec.JobTemplate.Spec.Template.Spec.Containers[0].Image {
			pod.Containers[i].ImagePullPolicy = ""
		}
	}
	return ours
}

// replace takes the fields of before out of whole, and puts those of after in. A list is one value, except that the
// main container is an object like any other.
func replace(whole, before, after object) {
	names := object{}
	maps.Copy(names, before)
	maps.Copy(names, after)
	for name := range names {
		_, isObject := whole[name].(map[string]any)
		switch value, isWanted := after[name]; {
		case isObject:
			replace(whole.at(name), before.at(name), after.at(name))
		case name == "containers":
			main := whole.mainContainer()
			replace(main, before.mainContainer(), after.mainContainer())
			whole[name] = []any{main}
		case isWanted:
			whole[name] = value
		default:
			delete(whole, name)
		}
	}
}
