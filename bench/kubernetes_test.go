//go:build bench

package bench

import (
	"strings"
	"testing"

	"keeptime/internal/testhost"
)

func kubernetes(t *testing.T) {
	cluster := testhost.StartKubernetes(t)
	cluster.Kubectl(t, "", "create", "namespace", "bench")
	d := newSandbox(t)
	d.env = append(d.env, "PATH="+cluster.Bin+":"+strings.TrimSpace(d.sh("echo $PATH")))
	d.write(".keeptime/keeptime.yaml", "host: kubernetes\nkubernetes: {namespace: bench, image: app}\njobs:\n"+lines(200, jobLine))
	// The peer creates the objects that an apply has made, without the fields that only a server may set.
	d.sh(`reconcile apply; kubectl -n bench get cronjobs -o json | grep -v '"resourceVersion": "[0-9]' >objects.json`)
	const fresh = "kubectl delete --raw /apis/batch/v1/namespaces/bench/cronjobs; rm -rf .keeptime/agent-state"
	ms := inTurns(5, func() []float64 {
		return []float64{
			d.time(1, fresh, "kubectl create -f objects.json"), d.time(1, fresh, "reconcile apply"),
			d.time(5, "", "kubectl -n bench get cronjobs -o json"), d.time(5, "", "reconcile check"),
		}
	})
	atMost("`check`, 200 jobs on Kubernetes, against `kubectl get cronjobs -o json`", ms[3], ms[2], "ms", 3)
	atMost("`apply`, 200 new jobs on Kubernetes, against one `kubectl create`", ms[1], ms[0], "ms", 3)
}
