package testhost

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// kubelet stands in for the agent of a node.
type kubelet struct {
	cluster   *Kubernetes
	namespace string
	// start returns the process that runs a Pod.
	start func(context.Context, pendingPod) (*exec.Cmd, error)
	logs  sync.Map // by the Pod's name
}

type pendingPod struct {
	Metadata struct {
		Name   string
		Labels map[string]string
	}
	Spec struct {
		Containers      []podContainer
		SecurityContext struct{ RunAsUser, RunAsGroup *int }
		Volumes         []struct {
			Name                  string
			PersistentVolumeClaim *struct{ ClaimName string } // any other volume is taken for an emptyDir
		}
	}
}

type podContainer struct {
	Name, Image, WorkingDir string
	Command                 []string
	Env                     []podVariable
	EnvFrom                 []struct {
		Prefix    string
		SecretRef struct{ Name string }
	}
	VolumeMounts    []struct{ Name, MountPath string }
	SecurityContext struct{ ReadOnlyRootFilesystem, AllowPrivilegeEscalation bool }
}

type podVariable struct {
	Name, Value string
	ValueFrom   struct{ FieldRef struct{ FieldPath string } }
}

// resolve turns the secrets and labels to which a Pod's container refers into plain variables.
func (n *kubelet) resolve(pod pendingPod) error {
	container := &pod.Spec.Containers[0]
	var all []podVariable
	add := func(name, value string) {
		all = append(all, podVariable{Name: name, Value: strings.ReplaceAll(value, "$", "$$")})
	}
	for _, source := range container.EnvFrom {
		var secret struct{ Data map[string][]byte }
		if err := n.cluster.request("GET", "/api/v1/namespaces/"+n.namespace+"/secrets/"+source.SecretRef.Name, "", &secret); err != nil {
			return err
		}
		for name, value := range secret.Data {
			add(source.Prefix+name, string(value))
		}
	}
	for _, variable := range container.Env {
		if label, ok := strings.CutPrefix(variable.ValueFrom.FieldRef.FieldPath, "metadata.labels"); ok {
			add(variable.Name, pod.Metadata.Labels[strings.Trim(label, "[']")])
		} else {
			all = append(all, variable)
		}
	}
	container.Env = all
	return nil
}

// expanded returns the variables and the command. As in a kubelet, $$ becomes $, and $(NAME) an earlier variable.
func (c podContainer) expanded() (env, argv []string) {
	replacements := []string{"$$", "$"}
	for _, variable := range c.Env {
		value := strings.NewReplacer(replacements...).Replace(variable.Value)
		replacements = append(replacements, "$("+variable.Name+")", value)
		env = append(env, variable.Name+"="+value)
	}
	for _, word := range c.Command {
		argv = append(argv, strings.NewReplacer(replacements...).Replace(word))
	}
	return env, argv
}

// StartKubelet runs each Pod's command as an ordinary process of this machine, which can reach the API server. env
// stands for the image's environment, and needs a PATH. Nothing is mounted. StartContainers runs real containers.
func (k *Kubernetes) StartKubelet(t testing.TB, namespace string, env ...string) {
	t.Helper()
	dir := t.TempDir() // stands for the image's working folder
	k.startNode(t, namespace, func(ctx context.Context, pod pendingPod) (*exec.Cmd, error) {
		container := pod.Spec.Containers[0]
		own, argv := container.expanded()
		cmd := exec.CommandContext(ctx, "/usr/bin/env", slices.Concat([]string{"-i"}, env, own, argv)...)
		cmd.Dir = cmp.Or(container.WorkingDir, dir)
		return cmd, nil
	})
}

// startNode runs the Pods of a namespace one after another until the test ends, reports how they ended, and serves
// their logs to the API server.
func (k *Kubernetes) startNode(t testing.TB, namespace string, start func(context.Context, pendingPod) (*exec.Cmd, error)) {
	t.Helper()
	node := &kubelet{cluster: k, namespace: namespace, start: start}
	routes := http.NewServeMux()
	routes.HandleFunc("/containerLogs/{namespace}/{pod}/{container}", func(w http.ResponseWriter, r *http.Request) {
		log, _ := node.logs.Load(r.PathValue("pod"))
		_, _ = fmt.Fprint(w, log)
	})
	server := httptest.NewTLSServer(routes)
	t.Cleanup(server.Close)
	_, port, _ := net.SplitHostPort(server.Listener.Addr().String())
	registration := fmt.Sprintf(`{"metadata": {"name": %q}, "status": {"addresses": [{"type": "InternalIP", "address": "127.0.0.1"}],
		"daemonEndpoints": {"kubeletEndpoint": {"Port": %s}}}}`, namespace, port)
	if err := k.request("POST", "/api/v1/nodes", registration, nil); err != nil {
		t.Fatal(err)
	}
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	running.Go(func() {
		for ctx := t.Context(); ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
			if err := node.runPending(ctx); err != nil && ctx.Err() == nil {
				t.Logf("the stand-in kubelet: %v", err) // a Pod may be deleted at any moment
			}
		}
	})
}

func (n *kubelet) runPending(ctx context.Context) error {
	pods := "/api/v1/namespaces/" + n.namespace + "/pods"
	var pending struct{ Items []pendingPod }
	if err := n.cluster.request("GET", pods+"?fieldSelector=status.phase%3DPending", "", &pending); err != nil {
		return err
	}
	for _, pod := range pending.Items {
		if err := n.resolve(pod); err != nil {
			return err
		}
		path := pods + "/" + pod.Metadata.Name
		binding := fmt.Sprintf(`{"metadata": {"name": %q}, "target": {"kind": "Node", "name": %q}}`, pod.Metadata.Name, n.namespace)
		if err := n.cluster.request("POST", path+"/binding", binding, nil); err != nil {
			return err
		}
		if err := n.cluster.request("PATCH", path+"/status", n.run(ctx, pod), nil); err != nil {
			return err
		}
	}
	return nil
}

// run runs a Pod's command, and returns the patch for its status.
func (n *kubelet) run(ctx context.Context, pod pendingPod) string {
	container := pod.Spec.Containers[0]
	cmd, err := n.start(ctx, pod)
	if err != nil {
		return fmt.Sprintf(`{"status": {"phase": "Failed", "message": %q}}`, err)
	}
	output, err := cmd.CombinedOutput()
	n.logs.Store(pod.Metadata.Name, string(output))

	phase, reason, message := "Succeeded", "Completed", []byte(`""`)
	if err != nil {
		phase, reason = "Failed", "Error"
		message, _ = json.Marshal(string(output))
	}
	return fmt.Sprintf(`{"status": {"phase": %q, "containerStatuses": [{"name": %q, "image": %q,
		"state": {"terminated": {"exitCode": %d, "reason": %q, "message": %s, "finishedAt": %q}}}]}}`,
		phase, container.Name, container.Image, cmd.ProcessState.ExitCode(), reason, message, time.Now().UTC().Format(time.RFC3339))
}
