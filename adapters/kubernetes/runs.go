package kubernetes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/jsontree"
	"keeptime/internal/base/retry"
	"keeptime/internal/base/text"
)

const (
	// byHandAnnotation is how `kubectl create job --from` marks a Job too.
	byHandAnnotation = "cronjob.kubernetes.io/instantiate"
	pollEvery        = 500 * time.Millisecond
	outputLines      = 200
	outputBytes      = 16 << 10
)

// started is what our CronJobs have started. It is by the UID of the CronJob, and has the newest first.
type started map[string][]execution

// execution is one Job, with its Pods.
type execution struct {
	job  batchJob
	pods []pod // newest first
	// refusal is why the cluster has not made the Pod that the Job needs, or "".
	refusal string
}

// executions returns the Jobs of a CronJob, newest first. Two requests serve all the jobs of a listing.
func (c *cluster) executions(ctx context.Context, of adapters.Installed) ([]execution, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.started == nil {
		ours := selector(managedByLabel, managedBy)
		jobs, err := list[batchJob](ctx, c.api, c.api.jobPath()+ours)
		if err != nil {
			return nil, err
		}
		pods, err := list[pod](ctx, c.api, c.api.podPath()+ours)
		if err != nil {
			return nil, err
		}
		c.started = c.join(ctx, jobs, pods)
	}
	return c.started[of.ID], nil
}

// join gives each Job its Pods. For a Job that lacks one, it looks for the reason among the cluster's events.
func (c *cluster) join(ctx context.Context, jobs []batchJob, pods []pod) started {
	refusals := sync.OnceValue(func() []event {
		// Without them, a Job that has no Pod is still a failure, after the startAllowance.
		events, _ := list[event](ctx, c.api, c.api.namespacePath()+"/events?fieldSelector="+url.QueryEscape("involvedObject.kind=Job,reason=FailedCreate"))
		return events
	})
	all, podsOf := started{}, byOwner(pods)
	for owner, owned := range byOwner(jobs) {
		for _, job := range owned {
			e := execution{job: job, pods: podsOf[job.Metadata.UID]}
			if e.lacksPod() {
				e.refusal = e.latestOf(refusals())
			}
			all[owner] = append(all[owner], e)
		}
	}
	return all
}

// lacksPod reports whether the Job waits for a Pod, or has failed without one.
func (e execution) lacksPod() bool {
	end, ended := e.end()
	if len(e.pods) == 0 {
		return end.Type != "Complete" && e.job.Status.Active == 0
	}
	return !ended && e.pods[0].Status.Phase == "Failed"
}

// latestOf returns the message of the Job's latest event since its last Pod was made, or "".
func (e execution) latestOf(events []event) (message string) {
	last, _ := e.lastAttempt()
	latest := last.Metadata.CreationTimestamp
	for _, event := range events {
		if event.InvolvedObject.UID == e.job.Metadata.UID && event.LastTimestamp.After(latest) {
			latest, message = event.LastTimestamp, text.OneLine(strings.TrimPrefix(event.Message, "Error creating: "))
		}
	}
	return message
}

func selector(label, value string) string {
	return "?labelSelector=" + url.QueryEscape(label+"="+value)
}

func (j batchJob) meta() metadata { return j.Metadata }
func (p pod) meta() metadata      { return p.Metadata }

func byOwner[T interface{ meta() metadata }](objects []T) map[string][]T {
	slices.SortFunc(objects, func(a, b T) int {
		return cmp.Or(b.meta().CreationTimestamp.Compare(a.meta().CreationTimestamp), strings.Compare(b.meta().Name, a.meta().Name))
	})
	owned := map[string][]T{}
	for _, object := range objects {
		for _, owner := range object.meta().OwnerReferences {
			owned[owner.UID] = append(owned[owner.UID], object)
		}
	}
	return owned
}

// end returns the condition with which the Job has finished, if it has.
func (e execution) end() (condition, bool) {
	for _, c := range e.job.Status.Conditions {
		if c.Status == "True" && (c.Type == "Complete" || c.Type == "Failed") {
			return c, true
		}
	}
	return condition{}, false
}

// lastAttempt returns the newest Pod and the state of its command. Both are empty if there is no Pod.
func (e execution) lastAttempt() (pod, containerState) {
	if len(e.pods) == 0 {
		return pod{}, containerState{}
	}
	for _, status := range e.pods[0].Status.ContainerStatuses {
		if status.Name == containerName {
			return e.pods[0], status.State
		}
	}
	return e.pods[0], containerState{}
}

// run says how the Job went. Only a failure has Output, which is the little that the Pod's status holds.
func (e execution) run(now time.Time) adapters.Run {
	run := adapters.Run{Started: e.job.Metadata.CreationTimestamp, Outcome: adapters.Running}
	if len(e.pods) > 1 {
		run.Attempts = len(e.pods)
	}
	end, ended := e.end()
	if !ended {
		if obstacle := e.obstacle(now); obstacle != "" {
			run.Outcome, run.Error = adapters.NotStarted, obstacle+"; Kubernetes keeps trying"
		}
		return run
	}
	run.DurationMS = end.LastTransitionTime.Sub(run.Started).Milliseconds()
	if end.Type == "Complete" {
		run.Outcome = adapters.OK
		return run
	}
	if e.refusal != "" {
		run.Outcome, run.Error = adapters.NotStarted, e.obstacle(now)
		return run
	}
	last, state := e.lastAttempt()
	run.Outcome, run.Error = adapters.Failed, cmp.Or(last.Status.Message, end.Message, end.Reason)
	if exit := state.Terminated; exit != nil {
		run.ExitCode, run.Output = exit.ExitCode, exit.Message
		if exit.Reason == "StartError" || exit.Reason == "ContainerCannotRun" {
			run.Outcome = adapters.NotStarted
		}
		said := strings.TrimSpace(exit.Message)
		lastLine := text.Shorten(said[strings.LastIndex(said, "\n")+1:], 200)
		if exit.Reason == "OOMKilled" {
			lastLine = "it ran out of memory"
		}
		run.Error = cmp.Or(last.Status.Message, lastLine, run.Error)
	}
	if end.Reason == "DeadlineExceeded" || last.Status.Reason == "DeadlineExceeded" {
		run.Outcome, run.Error = adapters.TimedOut, "it reached its time limit"
		if len(e.pods) == 0 { // at the Job's deadline, Kubernetes deletes its Pod
			run.Error += ", perhaps without ever starting; see `kubectl describe job " + e.job.Metadata.Name + "`"
		}
	}
	return run
}

// obstacle says what keeps an unfinished Job from starting its command, or is "".
func (e execution) obstacle(now time.Time) string {
	last, state := e.lastAttempt()
	if reason := state.Waiting.Reason; reason != "" && reason != "ContainerCreating" && reason != "PodInitializing" {
		return strings.TrimSuffix(reason+": "+state.Waiting.Message, ": ")
	}
	switch {
	case e.refusal != "":
		return "the cluster refuses its Pod: " + e.refusal
	case len(e.pods) == 0 && e.lacksPod() && now.Sub(e.job.Metadata.CreationTimestamp) > startAllowance:
		return "it has no Pod; see `kubectl describe job " + e.job.Metadata.Name + "`"
	case last.Status.Phase == "Pending" && now.Sub(last.Metadata.CreationTimestamp) > startAllowance:
		return "its Pod is still pending; see `kubectl describe pod " + last.Metadata.Name + "`"
	}
	return ""
}

// runWithOutput adds the end of the last attempt's log. A node may have dropped that, which the output then says.
func (c *cluster) runWithOutput(ctx context.Context, e execution) adapters.Run {
	run := e.run(time.Now())
	last, state := e.lastAttempt()
	if state.Running == nil && state.Terminated == nil {
		return run
	}
	path := fmt.Sprintf("%s/%s/log?container=%s&tailLines=%d", c.api.podPath(), last.Metadata.Name, containerName, outputLines)
	log, err := c.api.run(ctx, requestTimeout, nil, "get", "--raw", path)
	if err != nil {
		run.Output = strings.TrimSpace(fmt.Sprintf("%s\n(the Pod's log cannot be read: %v)", run.Output, err))
		return run
	}
	run.Output = strings.ToValidUTF8(string(log[max(0, len(log)-outputBytes):]), "")
	return run
}

// runNow starts a Job from the template of a CronJob. It waits until that has ended or cannot start.
func (c *cluster) runNow(ctx context.Context, from cronJob) (adapters.Run, error) {
	c.started = nil
	name := from.Metadata.Name + "-" + strconv.FormatInt(time.Now().UnixMilli(), 36) // orders the Jobs of one second
	made := jsontree.At(jsontree.Of(from.whole), "spec.jobTemplate")
	jsontree.Merge(made, object{"apiVersion": "batch/v1", "kind": "Job", "metadata": object{
		"name":            name,
		"annotations":     object{byHandAnnotation: "manual"},
		"ownerReferences": []object{{"apiVersion": "batch/v1", "kind": "CronJob", "name": from.Metadata.Name, "uid": from.Metadata.UID, "controller": true}},
	}})
	restoreTemplate(made) // an empty Job would succeed without a Pod
	if _, err := c.api.send(ctx, "create", c.api.jobPath(), made); err != nil {
		return adapters.Run{}, err
	}
	e, err := c.await(ctx, from, name)
	if err != nil {
		return adapters.Run{}, fmt.Errorf("the Job %s was started, and may still be running: %w", name, err)
	}
	return c.runWithOutput(ctx, e), nil
}

func (c *cluster) await(ctx context.Context, owner cronJob, name string) (execution, error) {
	for {
		if err := retry.Sleep(ctx, pollEvery); err != nil {
			return execution{}, err
		}
		job, err := get[batchJob](ctx, c.api, c.api.jobPath()+"/"+name)
		if err != nil {
			return execution{}, err
		}
		pods, err := list[pod](ctx, c.api, c.api.podPath()+selector("job-name", name))
		if err != nil {
			return execution{}, err
		}
		found := c.join(ctx, []batchJob{job}, pods)[owner.Metadata.UID]
		if len(found) == 0 {
			return execution{}, errors.New("its CronJob was deleted")
		}
		if found[0].run(time.Now()).Outcome != adapters.Running {
			return found[0], nil
		}
	}
}
