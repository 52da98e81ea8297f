package kubernetes

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
)

// A Pod meets the Pod Security level "restricted", unless its user is root.

// account is whom a container runs as. An id that is unset is left to the image, or to the cluster.
type account struct{ uid, gid int }

const (
	unset = -1
	// nonRoot is the user of a job that names none. Many images have root, with which the Pod would not start.
	nonRoot = 65532
)

func (a account) isRoot() bool { return a.uid == 0 }

// parseUser reads a job's `user`.
func parseUser(user string) (account, error) {
	switch user {
	case "":
		return account{nonRoot, nonRoot}, nil
	case "image":
		return account{unset, unset}, nil
	}
	ids := [2]int{unset, unset}
	for i, written := range strings.SplitN(user, ":", 2) {
		id, err := strconv.ParseUint(written, 10, 31)
		if err != nil {
			return account{nonRoot, nonRoot}, fmt.Errorf("user: %q is not UID, UID:GID or `image`; Kubernetes takes only numbers, and root is 0", user)
		}
		ids[i] = int(id)
	}
	return account{ids[0], ids[1]}, nil
}

// accountOf returns whom a job runs as. With a volume that is the owner of the workspace's state, whose files are
// private: no other user could read them, and the owner could not read that user's.
func (c *cluster) accountOf(job adapters.Job) (account, error) {
	named, err := parseUser(job.Container.User)
	if c.volume == "" {
		return named, err
	}
	owner := account{os.Geteuid(), os.Getegid()} // who is about to make the folder
	if info, err := os.Stat(c.stateDir); err == nil {
		owner.uid, owner.gid = safefile.Owner(info)
	}
	switch {
	case err != nil || job.Container.User == "":
	case named.uid != owner.uid:
		err = fmt.Errorf("with kubernetes.volume a job runs as the workspace's owner, user %d, so that each can read the other's files; remove `user`", owner.uid)
	case named.gid != unset:
		owner.gid = named.gid
	}
	return owner, err
}

func (a account) podSecurity() object {
	context := object{"runAsNonRoot": !a.isRoot(), "runAsUser": nil, "runAsGroup": nil, "seccompProfile": object{"type": "RuntimeDefault"}}
	for field, id := range map[string]int{"runAsUser": a.uid, "runAsGroup": a.gid} {
		if id != unset {
			context[field] = id
		}
	}
	return context
}

// containerSecurity leaves root the capabilities that it has in any container.
func (a account) containerSecurity(writable bool) object {
	dropped := object{"drop": []string{"ALL"}}
	if a.isRoot() {
		dropped = object{"drop": nil}
	}
	return object{"readOnlyRootFilesystem": !writable, "allowPrivilegeEscalation": a.isRoot(), "capabilities": dropped}
}

// refusedAsRoot says by key which jobs the namespace would admit as CronJobs, and then give no Pod.
func (c *cluster) refusedAsRoot(ctx context.Context, jobs []adapters.Job) map[string]string {
	reason := "the namespace " + c.api.namespace + " enforces the Pod Security level restricted, which starts no Pod as root; "
	if c.volume == "" {
		reason += "remove `user`"
	} else {
		reason += "Pods run as the workspace's owner, so give the workspace to another user, and apply as that user"
	}
	refused := map[string]string{}
	for _, job := range jobs {
		if user, _ := c.accountOf(job); user.isRoot() {
			refused[job.Key] = reason
		}
	}
	if len(refused) > 0 {
		// If the namespace cannot be read, the first Job shows the refusal.
		namespace, _ := get[struct{ Metadata metadata }](ctx, c.api, c.api.namespacePath())
		if namespace.Metadata.Labels["pod-security.kubernetes.io/enforce"] != "restricted" {
			clear(refused)
		}
	}
	return refused
}
