// Package kubernetes keeps jobs as CronJobs, through the user's kubectl.
//
// Without a volume, Kubernetes is a full scheduler: a Pod runs the job's command, and the Jobs are its history. With a
// volume that holds the workspace, Kubernetes only wakes us: a Pod runs `reconcile tick`.
package kubernetes

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"sync"

	"keeptime/adapters"
	"keeptime/internal/base/child"
)

// Kind describes `host: kubernetes`.
func Kind() adapters.Kind {
	return adapters.Kind{
		Name: "kubernetes",
		Settings: []adapters.Setting{
			{Key: "command", Type: adapters.ProgramSetting},
			{Key: "context", Locates: true},
			{Key: "namespace", Locates: true},
			{Key: "image"},
			{Key: "volume"},
		},
		Open:       open,
		GlobalIDs:  true,
		Containers: true,
		Programs:   []string{"kubectl"},
		Example:    "# kubernetes: {context: prod, namespace: agents, image: registry.example/app:1.4, volume: keeptime}  # runners and alerts need the volume",
	}
}

func open(setup adapters.Setup) (adapters.Host, error) {
	settings := setup.Settings
	c := &cluster{context: settings["context"], image: settings["image"], volume: settings["volume"], stateDir: setup.StateDir}
	program := cmp.Or(settings["command"], "kubectl")
	c.api = api{program: cmp.Or(child.LookIn(setup.Path, program), program), namespace: settings["namespace"], warnings: &warnings{}}
	// A Pod of ours has no kubeconfig, and so no context of that name. There kubectl uses the Pod's service account.
	if os.Getenv(envContext) != c.context {
		c.api.context = c.context
	}
	switch namespace := c.api.namespace; {
	case namespace == "":
		c.settingsErr = errors.New("kubernetes.namespace is missing; name the namespace for the CronJobs in keeptime.yaml")
	case !isName(namespace):
		c.settingsErr = fmt.Errorf("kubernetes.namespace: %q %s", namespace, notAName)
	}
	if c.volume != "" {
		return waker{c, setup.Ticker}, c.settingsErr
	}
	return scheduler{c}, c.settingsErr
}

// cluster is the CronJobs of one namespace.
type cluster struct {
	api                    api
	context, image, volume string
	stateDir               string
	settingsErr            error

	// cronJobs are all those of the latest listing, ours or not, by name.
	cronJobs map[string]cronJob
	// started is nil until something asks about runs.
	started started
	mu      sync.Mutex // guards started, since several jobs may be asked about at once
}

// scheduler is a cluster without a volume.
type scheduler struct{ *cluster }

// waker is a cluster with a volume, where tick keeps each job's history.
type waker struct {
	*cluster
	local adapters.Executor // reads that history
}

var (
	_ adapters.Scheduler = scheduler{}
	_ adapters.Executor  = waker{}
)

// Info implements adapters.Host.
func (c *cluster) Info() adapters.Info {
	return adapters.Info{Name: "kubernetes", MayBeElsewhere: true, WakesRarely: c.volume != ""}
}
