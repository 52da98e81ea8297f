package testhost

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// NeedRunc ends a test on a machine that cannot run containers.
func NeedRunc(t testing.TB) {
	t.Helper()
	NeedMounts(t)
	if _, err := exec.LookPath("runc"); err != nil {
		Missing(t, "runc", "sudo apt-get install runc")
	}
}

// containers runs Pods with runc, all from one image.
type containers struct {
	dir    string
	claims map[string]string // a folder for each PersistentVolumeClaim
	image  struct {
		User, WorkingDir string
		Env              []string
	}
}

// StartContainers runs the Pods of a namespace with runc, from the image in an OCI layout. They get no network, no
// capabilities and no seccomp profile. claims has a scratch folder for each PersistentVolumeClaim. Call NeedRunc first.
func (k *Kubernetes) StartContainers(t testing.TB, namespace, layout string, claims map[string]string) {
	t.Helper()
	c := &containers{dir: t.TempDir(), claims: claims}
	if err := c.unpack(layout); err != nil {
		t.Fatal(err)
	}
	k.startNode(t, namespace, c.start)
}

func (c *containers) unpack(layout string) error {
	type descriptor struct{ Digest string }
	blob := func(d descriptor) string {
		return filepath.Join(layout, "blobs", strings.Replace(d.Digest, ":", "/", 1))
	}
	var index struct{ Manifests [1]descriptor }
	var manifest struct {
		Config descriptor
		Layers []descriptor
	}
	var config struct{ Config json.RawMessage }
	root := filepath.Join(c.dir, "root")
	err := errors.Join(
		readJSON(filepath.Join(layout, "index.json"), &index), readJSON(blob(index.Manifests[0]), &manifest),
		readJSON(blob(manifest.Config), &config), json.Unmarshal(config.Config, &c.image), os.Mkdir(root, 0o700), os.Chmod(root, 0o755),
	)
	for _, layer := range manifest.Layers {
		if out, tarErr := exec.Command("tar", "-xpf", blob(layer), "-C", root).CombinedOutput(); tarErr != nil {
			return fmt.Errorf("%w: %s", tarErr, out)
		}
	}
	return err
}

func readJSON(path string, into any) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(content, into)
}

type mount struct {
	Destination string   `json:"destination"`
	Type        string   `json:"type"`
	Source      string   `json:"source"`
	Options     []string `json:"options"`
}

func (c *containers) mounts(pod pendingPod) []mount {
	mounts := []mount{{"/proc", "proc", "proc", nil}, {"/dev", "tmpfs", "tmpfs", []string{"mode=755"}}}
	for _, wanted := range pod.Spec.Containers[0].VolumeMounts {
		for _, volume := range pod.Spec.Volumes {
			switch claim := volume.PersistentVolumeClaim; {
			case volume.Name != wanted.Name:
			case claim != nil:
				mounts = append(mounts, mount{wanted.MountPath, "bind", c.claims[claim.ClaimName], []string{"bind"}})
			default:
				mounts = append(mounts, mount{wanted.MountPath, "tmpfs", "tmpfs", []string{"mode=777"}})
			}
		}
	}
	return mounts
}

// start turns a Pod into a bundle, as a container runtime does.
func (c *containers) start(ctx context.Context, pod pendingPod) (*exec.Cmd, error) {
	container, security := pod.Spec.Containers[0], pod.Spec.SecurityContext
	var uid, gid int
	_, _ = fmt.Sscanf(c.image.User, "%d:%d", &uid, &gid) // an image that names no user has root
	env, argv := container.expanded()
	text := func(words []string) []byte {
		encoded, _ := json.Marshal(words)
		return encoded
	}
	mounts, _ := json.Marshal(c.mounts(pod))
	config := fmt.Appendf(nil, `{"ociVersion": "1.0.2", "root": {"path": "root", "readonly": %t}, "mounts": %s,
		"process": {"user": {"uid": %d, "gid": %d}, "args": %s, "env": %s, "cwd": %q, "noNewPrivileges": %t, "capabilities": {}},
		"linux": {"namespaces": [{"type": "pid"}, {"type": "network"}, {"type": "ipc"}, {"type": "uts"}, {"type": "mount"}]}}`,
		container.SecurityContext.ReadOnlyRootFilesystem, mounts, *cmp.Or(security.RunAsUser, &uid), *cmp.Or(security.RunAsGroup, &gid),
		text(argv), text(slices.Concat(c.image.Env, env)), cmp.Or(container.WorkingDir, c.image.WorkingDir, "/"),
		!container.SecurityContext.AllowPrivilegeEscalation)
	state, name := "--root="+filepath.Join(c.dir, "state"), pod.Metadata.Name
	cmd := exec.CommandContext(ctx, "runc", state, "run", "--bundle", c.dir, name)
	cmd.Cancel = func() error { return exec.Command("runc", state, "delete", "--force", name).Run() }
	return cmd, os.WriteFile(filepath.Join(c.dir, "config.json"), config, 0o600)
}
