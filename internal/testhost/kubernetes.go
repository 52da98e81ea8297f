package testhost

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Kubernetes is a real API server with the CronJob and Job controllers, on loopback. It has no node, so Pods stay
// pending until StartKubelet runs them.
type Kubernetes struct {
	// Bin holds a kubectl that knows only this cluster. Put it first on PATH. Its contexts are "admin", and "test" for
	// the user "tester", who may do only what NewNamespace grants.
	Bin string
	// Program is kubectl itself, for a test that gives it a configuration of its own.
	Program string

	dir, server, token string
}

// StartKubernetes starts a cluster that lasts as long as the test. That takes seconds, so share it among subtests.
func StartKubernetes(t testing.TB) *Kubernetes {
	t.Helper()
	prefix := filepath.Join(cacheDir(), "kubernetes")
	programs := filepath.Join(prefix, "bin")
	for _, name := range []string{"etcd", "kube-apiserver", "kube-controller-manager", "kubectl"} {
		if _, err := os.Stat(filepath.Join(programs, name)); err != nil {
			Missing(t, "Kubernetes", "micromamba create -y -p "+prefix+" -c conda-forge kubernetes-server=1.34 kubernetes-client=1.34 etcd")
		}
	}
	NotShort(t)
	k := &Kubernetes{Program: filepath.Join(programs, "kubectl"), dir: t.TempDir()}
	k.Bin = k.path("bin")
	ports := unusedPorts(t, 3)
	etcd, peer, port := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1], ports[2]
	k.writeFiles(t, programs, port)

	k.serve(t, filepath.Join(programs, "etcd"), "--data-dir", k.path("etcd"), "--unsafe-no-fsync", "--listen-client-urls", etcd,
		"--advertise-client-urls", etcd, "--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer)
	stopped := k.serve(t, filepath.Join(programs, "kube-apiserver"), "--etcd-servers", etcd, "--secure-port", port,
		"--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1", "--endpoint-reconciler-type", "none",
		"--cert-dir", k.dir, "--token-auth-file", k.path("tokens.csv"), "--authorization-mode", "RBAC",
		"--service-cluster-ip-range", "127.1.0.0/24", "--service-account-issuer", "https://127.0.0.1:"+port,
		"--service-account-key-file", k.path("sa.key"), "--service-account-signing-key-file", k.path("sa.key"),
		"--disable-admission-plugins", "ServiceAccount", "--kubelet-preferred-address-types", "InternalIP")
	Eventually(t, "the API server is ready", func() bool {
		select {
		case <-stopped:
			log, _ := os.ReadFile(k.path("kube-apiserver.log"))
			t.Fatalf("the API server has stopped:\n%s", log)
		default:
		}
		return k.request("GET", "/readyz", "", nil) == nil
	})
	k.serve(t, filepath.Join(programs, "kube-controller-manager"), "--kubeconfig", k.path("kubeconfig"),
		"--controllers", "cronjob,job,garbagecollector,clusterrole-aggregation", "--leader-elect=false", "--secure-port", "0")
	return k
}

func (k *Kubernetes) path(name string) string { return filepath.Join(k.dir, name) }

func (k *Kubernetes) writeFiles(t testing.TB, programs, port string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	der, err := x509.MarshalECPrivateKey(key)
	if err != nil {
		t.Fatal(err)
	}
	k.server, k.token = "https://127.0.0.1:"+port, rand.Text()
	tester := rand.Text()
	if err := os.Mkdir(k.Bin, 0o700); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"sa.key":     string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: der})),
		"tokens.csv": k.token + ",admin,1,system:masters\n" + tester + ",tester,2\n",
		"kubeconfig": fmt.Sprintf(`apiVersion: v1
kind: Config
current-context: admin
clusters: [{name: c, cluster: {server: %q, certificate-authority: %q}}]
users: [{name: admin, user: {token: %q}}, {name: tester, user: {token: %q}}]
contexts: [{name: admin, context: {cluster: c, user: admin}}, {name: test, context: {cluster: c, user: tester}}]
`, k.server, k.path("apiserver.crt"), k.token, tester),
		// With --kubeconfig, a missing file is an error. The empty environment rules out in-cluster settings.
		"bin/kubectl": fmt.Sprintf("#!/bin/sh\nexec /usr/bin/env -i HOME='%s' '%s/kubectl' \"$@\" --kubeconfig='%s'\n", k.dir, programs, k.path("kubeconfig")),
	} {
		if err := os.WriteFile(k.path(name), []byte(content), 0o700); err != nil {
			t.Fatal(err)
		}
	}
}

// serve runs a server until the test ends. The channel is closed when the server has stopped.
func (k *Kubernetes) serve(t testing.TB, program string, args ...string) <-chan struct{} {
	log, err := os.Create(k.path(filepath.Base(program) + ".log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = []string{"HOME=" + k.dir}, log, log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	stopped := make(chan struct{})
	go func() {
		_ = cmd.Wait() // it only ever ends by being killed
		close(stopped)
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		<-stopped
	})
	return stopped
}

func unusedPorts(t testing.TB, n int) []string {
	var ports []string
	for range n {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close() // only at the end, so that the ports differ
		_, port, _ := net.SplitHostPort(listener.Addr().String())
		ports = append(ports, port)
	}
	return ports
}

// Kubectl runs kubectl as the administrator, and returns its stdout.
func (k *Kubernetes) Kubectl(t testing.TB, input string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(filepath.Join(k.Bin, "kubectl"), args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("kubectl %q: %v: %s", args, err, &stderr)
	}
	return string(out)
}

// NewNamespace makes a namespace in which "tester" has the Role in a file, and no other right.
func (k *Kubernetes) NewNamespace(t testing.TB, name, roleFile string) {
	t.Helper()
	role, err := os.ReadFile(roleFile)
	if err != nil {
		t.Fatal(err)
	}
	k.Kubectl(t, fmt.Sprintf(`apiVersion: v1
kind: Namespace
metadata: {name: %s}
---
%s---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: tester}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: keeptime}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: tester}]
`, name, role), "create", "-n", name, "--validate=false", "-f", "-")
}

// Restrict makes a namespace as a careful administrator would: it enforces the Pod Security level "restricted", and
// "tester" has the built-in role "edit" in place of the example Role.
func (k *Kubernetes) Restrict(t testing.TB, namespace string) {
	t.Helper()
	k.Kubectl(t, "", "label", "namespace", namespace, "pod-security.kubernetes.io/enforce=restricted")
	k.Kubectl(t, "", "-n", namespace, "delete", "rolebinding", "tester")
	k.Kubectl(t, "", "-n", namespace, "create", "rolebinding", "editor", "--clusterrole=edit", "--user=tester")
	Eventually(t, "the controller has filled in the role", func() bool {
		return strings.Contains(k.Kubectl(t, "", "get", "clusterrole", "edit", "-o", "json"), "cronjobs/status")
	})
}

// request calls the API as the administrator, much faster than kubectl. It decodes the answer into result, if given.
func (k *Kubernetes) request(method, path, body string, result any) error {
	certificate, err := os.ReadFile(k.path("apiserver.crt"))
	if err != nil {
		return err
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(certificate)
	client := http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}}
	request, err := http.NewRequest(method, k.server+path, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+k.token)
	request.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/merge-patch+json")
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	switch {
	case response.StatusCode >= 300:
		return fmt.Errorf("%s %s: %s", method, path, answer)
	case err != nil || result == nil:
		return err
	}
	return json.Unmarshal(answer, result)
}
