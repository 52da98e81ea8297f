package kubernetes

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/base/jsontree"
)

// The cluster may change a CronJob as it stores it: a webhook rounds a request, fills in a limit or adds a variable.
// So an annotation notes what became of Keeptime's last write. Those changes are no drift, and the next write leaves
// them out, for the cluster to make anew.

const admittedAnnotation = "keeptime/admitted"

// admitted has the fields that the cluster has changed, by path. It holds digests, since a value may be secret.
type admitted map[string]admittedField

type admittedField struct {
	Sent   string `json:"sent,omitempty"`
	Stored string `json:"stored,omitempty"`
}

// deciding are the fields that say whether a job runs, when, and what. A change to one is drift, whoever made it.
var deciding = []string{
	"spec.schedule", "spec.timeZone", "spec.suspend", mainPath + ".command", mainPath + ".args",
	"spec.jobTemplate.spec.suspend", "spec.jobTemplate.spec.parallelism", "spec.jobTemplate.spec.completions", "spec.jobTemplate.spec.managedBy",
}

// excuses reports whether the cluster made a change, and was free to.
func (a admitted) excuses(path string, sent, stored any) bool {
	return a[path] == fieldOf(sent, stored) && !slices.Contains(deciding, path)
}

func fieldOf(sent, stored any) admittedField { return admittedField{digestOf(sent), digestOf(stored)} }

// digestOf is "" for a field that is missing.
func digestOf(value any) string {
	if value == nil {
		return ""
	}
	sum := sha256.Sum256([]byte(jsontree.Text(value)))
	return fmt.Sprintf("%x", sum[:8])
}

func (c cronJob) admitted() (a admitted) {
	_ = json.Unmarshal([]byte(c.Metadata.Annotations[admittedAnnotation]), &a) // without it, the changes show as drift
	return a
}

// removeAdded deletes the fields that the cluster has added, unless someone has changed them since. prefix is the
// object's own path.
func (a admitted) removeAdded(from object, prefix string) {
	for name, value := range from {
		inner, isObject := value.(object)
		if isObject && len(inner) > 0 {
			a.removeAdded(inner, prefix+name+".")
			if len(inner) == 0 {
				delete(from, name)
			}
		} else if a[prefix+name] == fieldOf(nil, value) {
			delete(from, name)
		}
	}
}

// noteAdmitted annotates a CronJob that has just been written. It saves that request where the cluster has changed
// nothing that comes from the job, as when it has only filled in its usual defaults.
func (c *cluster) noteAdmitted(ctx context.Context, sent object, stored cronJob) {
	key := stored.Metadata.Annotations[keyAnnotation]
	if key == "" {
		return
	}
	var before cronJob
	_ = jsontree.Convert(sent, &before) // it has been sent as JSON
	installed, note := c.installed(key, stored), admitted{}
	var changed []string
	for _, d := range installed.Deviations {
		changed = append(changed, d.Field)
	}
	for _, change := range jsontree.Diff(object{"spec": before.editable()["spec"]}, object{"spec": stored.editable()["spec"]}) {
		note[change.Path] = fieldOf(change.Old, change.New)
		if change.Old == nil && strings.HasPrefix(change.Path, mainPath+".resources.") {
			changed = append(changed, shortName(change.Path))
		}
	}
	if len(changed) == 0 {
		return
	}
	slices.Sort(changed)
	warning := fmt.Sprintf("the cluster has set its own %s for %s", strings.Join(changed, ", "), installed.Name())
	next := jsontree.Of(stored.whole)
	jsontree.Set(next, "metadata.annotations."+admittedAnnotation, jsontree.Text(note))
	if _, err := c.replace(ctx, stored, next); err != nil {
		warning += ", which cannot be noted: " + err.Error()
	}
	c.api.warnings.add(warning)
}
