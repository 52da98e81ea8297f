package reconciletest

import (
	"os"
	"path/filepath"
	"testing"

	"keeptime/internal/base/safefile"
	"keeptime/internal/config"
	"keeptime/internal/delivery/sender"
	"keeptime/internal/reconcile"
	"keeptime/internal/workspace"
)

// Profile is that of an owner who has confirmed a daily reminder on the channel "chat".
const Profile = `{"version": 1, "managed_by": "keeptime", "owner_reminder": {
	"setup_status": "configured", "configured": true, "declaration_key": "keeptime:main:owner-reminder",
	"cadence": "daily", "cron": "0 9 * * *", "timezone": "UTC", "channel": "chat", "delivery_target": "1",
	"quiet_window": "22:00-07:00", "language": "en", "confirmation_ref": "m1", "confirmed_at": "2026-12-01T10:00:00Z"}}`

// SetProfile stores the owner's profile, and adds the program that their reminder needs.
func SetProfile(t *testing.T, r *reconcile.Reconciler, profile string) {
	t.Helper()
	if err := safefile.Write(r.Config.Dir.State("managed-scheduling.json"), []byte(profile)); err != nil {
		t.Fatal(err)
	}
	AddProgram(t, r, workspace.Remind)
}

// AddProgram puts an empty stand-in for one of Keeptime's programs on the workspace's path.
func AddProgram(t *testing.T, r *reconcile.Reconciler, program workspace.Program) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(r.Config.Path[0], string(program)), nil, 0o700); err != nil {
		t.Fatal(err)
	}
}

// ReadChannels gives a workspace the channels of its keeptime.yaml, which Open leaves out.
func ReadChannels(t *testing.T, r *reconcile.Reconciler) {
	t.Helper()
	file, err := config.Open(r.Config.Dir)
	if err != nil {
		t.Fatal(err)
	}
	r.Channels = sender.ReadChannels(file, r.Config)
	if err := file.Err(); err != nil {
		t.Fatal(err)
	}
}
