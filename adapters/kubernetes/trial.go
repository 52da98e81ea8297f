package kubernetes

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/jsontree"
	"keeptime/internal/base/text"
)

// tryPods warns of each job just written whose Pod the cluster would refuse. Quotas and service accounts are checked
// only on Pods, so that would otherwise show at the first slot. It is one dry run, and says nothing to a user who may
// not create Pods.
func (c *cluster) tryPods(ctx context.Context, made []adapters.Change) {
	var input []byte
	var tried []adapters.Job
	for _, change := range made {
		if change.Action == adapters.Remove || change.New.Disabled {
			continue
		}
		name := nameOf(change.New.Key)
		pod := jsontree.At(c.cronJobs[name].updated(c.render(change.New), change.Old.Container), jobSpecPath+".template")
		jsontree.Merge(pod, object{"apiVersion": "v1", "kind": "Pod", "metadata": object{"name": name}})
		encoded, _ := json.Marshal(pod) // it holds only text and numbers
		input, tried = append(append(input, encoded...), '\n'), append(tried, change.New)
	}
	if len(tried) == 0 {
		return
	}
	timeout := requestTimeout + time.Duration(len(tried))*time.Second
	result, _ := c.api.kubectl(ctx, timeout, input, "create", "--dry-run=server", "--validate=false", "-o", "name", "-f", "-")
	for _, job := range tried {
		if _, rest, refused := strings.Cut(result.Stderr, fmt.Sprintf("pods %q is forbidden: ", nameOf(job.Key))); refused {
			reason, _, _ := strings.Cut(rest, "\n")
			c.api.warnings.add(job.Name() + " cannot start at present, because the cluster refuses its Pod: " + text.OneLine(reason))
		}
	}
}
