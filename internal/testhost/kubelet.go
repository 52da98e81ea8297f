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
	"strings"
	"sync"
	"testing"
	"time"
)

// kubelet stands in for a node. It runs no container: a Pod's command is an ordinary process of this machine.
type kubelet struct {
	cluster   *Kubernetes
	namespace string
	dir       string   // stands for the image's working folder
	env       []string // stands for the image's environment
	logs      sync.Map // by the Pod's name
}

type pendingPod struct {
	Metadata struct{ Name string }
	Spec     struct {
		Containers []struct {
			Name, Image, WorkingDir string
			Command                 []string
			Env                     []struct{ Name, Value string }
		}
	}
}

// StartKubelet runs the Pods of a namespace one after another until the test ends, reports how they ended, and serves
// their logs to the API server. env stands for the image's environment, and needs a PATH. Nothing is mounted.
func (k *Kubernetes) StartKubelet(t testing.TB, namespace string, env ...string) {
	t.Helper()
	node := &kubelet{cluster: k, namespace: namespace, dir: t.TempDir(), env: env}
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
	argv := append([]string{"-i"}, n.env...)
	// As in a kubelet, $$ becomes $, and $(NAME) the value of an earlier variable.
	replacements := []string{"$$", "$"}
	for _, variable := range container.Env {
		value := strings.NewReplacer(replacements...).Replace(variable.Value)
		replacements = append(replacements, "$("+variable.Name+")", value)
		argv = append(argv, variable.Name+"="+value)
	}
	for _, word := range container.Command {
		argv = append(argv, strings.NewReplacer(replacements...).Replace(word))
	}
	cmd := exec.CommandContext(ctx, "/usr/bin/env", argv...)
	cmd.Dir = cmp.Or(container.WorkingDir, n.dir)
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
