package systemd

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"keeptime/internal/base/child"
)

// systemctl runs one command against the user's manager, and returns what it printed.
func systemctl(ctx context.Context, words ...string) (string, error) {
	out, err := child.Output(ctx, child.Command{Argv: append([]string{"systemctl", "--user"}, words...), Env: append(os.Environ(), "TZ=UTC")})
	if err != nil {
		return "", fmt.Errorf("systemctl --user %s: %w", words[0], err)
	}
	return string(out), nil
}

// forUnits runs a command such as "stop" on the units, if there are any.
func forUnits(ctx context.Context, command string, names []string) error {
	if len(names) == 0 {
		return nil
	}
	_, err := systemctl(ctx, append([]string{command, "--"}, names...)...)
	return err
}

// unitFolder asks the manager where the user's own units go, usually ~/.config/systemd/user. Our environment cannot
// tell, because the manager may have another XDG_CONFIG_HOME.
func unitFolder(ctx context.Context) (string, error) {
	if runtime.GOOS != "linux" {
		return "", errNotLinux
	}
	out, err := systemctl(ctx, "show", "--property=UnitPath", "--value")
	if err != nil {
		if os.Getenv("XDG_RUNTIME_DIR") == "" && !errors.Is(err, child.ErrNotStarted) {
			err = fmt.Errorf("%w; XDG_RUNTIME_DIR is not set, as happens under cron, su and sudo", err)
		}
		return "", fmt.Errorf("cannot reach the user's systemd: %w", err)
	}
	// The search path starts with user.control, which lies beside that folder.
	before, _, found := strings.Cut(strings.TrimPrefix(out, `"`), "/systemd/user.control")
	if !found || !strings.HasPrefix(before, "/") {
		return "", errors.New("the user's systemd does not say where its units are")
	}
	return before + "/systemd/user", nil
}

// activeTimers returns the names of the running timers of keys that start with prefix.
func activeTimers(ctx context.Context, prefix string) ([]string, error) {
	pattern := strings.ReplaceAll(unitName(prefix), `\`, "?") + "*.timer"
	out, err := systemctl(ctx, "list-units", "--state=active", "--plain", "--no-legend", "--full", "--", pattern)
	var names []string
	for line := range strings.Lines(out) {
		name, _, _ := strings.Cut(strings.TrimSpace(line), " ")
		names = append(names, name)
	}
	return names, err
}

// state is what the manager knows of a unit.
type state struct {
	load        string // such as "loaded", "not-found", "masked" or "bad-setting"
	active      string // such as "active", "inactive" or "failed"
	source      string // the file that it was loaded from
	description string
	needsReload bool
	dropIns     []string
	requires    []string  // the units without which it does not start
	changed     time.Time // when it last became active or inactive, or failed

	// Of a timer:
	fired time.Time

	// Of a service:
	hasFailed  bool      // also while it waits to be restarted
	isBusy     bool      // it runs, or is about to
	exitStatus int       // of its last process; 0 if none was started
	lastRan    time.Time // when that process ended, or else started
}

// states returns the state of each unit, in order. A unit that does not exist has one too.
func states(ctx context.Context, names []string) ([]state, error) {
	if len(names) == 0 {
		return nil, nil
	}
	const properties = "--property=LoadState,ActiveState,FragmentPath,Description,NeedDaemonReload,DropInPaths,Requires,Requisite,BindsTo," +
		"StateChangeTimestamp,LastTriggerUSec,SubState,Job,MainPID,ControlPID,ExecMainStatus,ExecMainStartTimestamp,ExecMainExitTimestamp"
	out, err := systemctl(ctx, append([]string{"show", properties, "--"}, names...)...)
	if err != nil {
		return nil, err
	}
	var found []state
	for block := range strings.SplitSeq(strings.TrimSpace(out), "\n\n") {
		found = append(found, parseState(block))
	}
	if len(found) != len(names) || slices.ContainsFunc(found, func(s state) bool { return s.load == "" || s.active == "" }) {
		return nil, errors.New("systemctl --user show did not describe every unit that it was asked about")
	}
	return found, nil
}

func parseState(block string) state {
	shown := maps.Collect(settings(block))
	exitStatus, _ := strconv.Atoi(shown["ExecMainStatus"])
	timeOf := func(property string) time.Time {
		at, _ := time.Parse("Mon 2006-01-02 15:04:05 MST", shown[property]) // one that never came is empty, or n/a
		return at
	}
	isSet := func(property string) bool { return shown[property] != "" && shown[property] != "0" }
	return state{
		load: shown["LoadState"], active: shown["ActiveState"], source: shown["FragmentPath"], description: shown["Description"],
		needsReload: shown["NeedDaemonReload"] == "yes", dropIns: splitWords(shown["DropInPaths"]), exitStatus: exitStatus,
		requires: splitWords(shown["Requires"] + " " + shown["Requisite"] + " " + shown["BindsTo"]),
		changed:  timeOf("StateChangeTimestamp"), fired: timeOf("LastTriggerUSec"),
		hasFailed: shown["ActiveState"] == "failed" || shown["SubState"] == "auto-restart",
		isBusy:    isSet("Job") || isSet("MainPID") || isSet("ControlPID"),
		lastRan:   slices.MaxFunc([]time.Time{timeOf("ExecMainStartTimestamp"), timeOf("ExecMainExitTimestamp")}, time.Time.Compare),
	}
}
