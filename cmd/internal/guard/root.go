package guard

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"keeptime/internal/base/child"
	"keeptime/internal/base/safefile"
	"keeptime/internal/workspace"
)

// refuseRoot fails if root runs the command by hand, and path belongs to someone else. Any other user is kept out by
// the modes of Keeptime's files. named is the value of --workspace, and isInUse says that Keeptime keeps state there.
func refuseRoot(named, what, path string, isInUse bool) error {
	if os.Geteuid() != 0 {
		return nil
	}
	uid := ownerOf(path)
	if uid == 0 || isScheduled(named) {
		return nil
	}
	name, hasAccount := accountName(uid)
	if !hasAccount && !isInUse { // such as a checkout that is mounted into a container
		return nil
	}
	return fmt.Errorf("%s belongs to %s, not to root; run: %s", what, name, sudoLine(named, name, uid))
}

// ownerOf returns the user id of a file, or of the nearest folder above it that exists.
func ownerOf(path string) int {
	for {
		if info, err := os.Stat(path); err == nil {
			uid, _ := safefile.Owner(info)
			return uid
		}
		if filepath.Dir(path) == path {
			return 0
		}
		path = filepath.Dir(path)
	}
}

// accountName returns a user's name, or else sudo's way to write the id.
func accountName(uid int) (name string, found bool) {
	id := strconv.Itoa(uid)
	if account, err := user.LookupId(id); err == nil {
		return account.Username, true
	}
	// Without cgo, Go does not see the users of a directory service such as LDAP.
	if result, err := child.Run(context.Background(), child.Command{Argv: []string{"id", "-nu", id}}); err == nil {
		return strings.TrimSpace(string(result.Stdout)), true
	}
	return "#" + id, false
}

// sudoLine is this command as another user would run it. It spells out what sudo takes from the environment: the
// program's folder, the workspace, and the way to the user's systemd.
func sudoLine(named, name string, uid int) string {
	words := []string{"sudo", "-u", name, "-H"}
	if session := fmt.Sprintf("/run/user/%d", uid); safefile.Exists(session) {
		words = append(words, "env", "XDG_RUNTIME_DIR="+session)
	}
	program := os.Args[0]
	if found, err := exec.LookPath(program); err == nil {
		program = found
	}
	words = append(words, program)
	byFlag := named != os.Getenv(workspace.EnvWorkspace)
	dir, err := workspace.Locate(named)
	inUse := err == nil && (named != "" || dir.Require() == nil) // the default one need not exist
	if inUse && !byFlag && ownerOf(string(dir)) == uid {
		words = append(words, "-w", string(dir))
	}
	return shellescape.QuoteCommand(append(words, os.Args[1:]...))
}
