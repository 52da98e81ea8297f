package systemd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
)

// pair is the two units that are named after one key. Either may be missing, or someone else's.
type pair struct {
	key            string
	service, timer unit
}

// keysIn returns the keys that start with prefix, and that a file in the folder or a running timer is named after.
func keysIn(ctx context.Context, folder, prefix string) ([]string, error) {
	files, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	names, err := activeTimers(ctx, prefix)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		names = append(names, file.Name())
	}
	var keys []string
	for _, name := range names {
		if key, ok := keyOf(name); ok && strings.HasPrefix(key, prefix) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys), nil
}

// readPairs returns the pair of each key, in order.
func readPairs(ctx context.Context, folder string, keys []string) ([]pair, error) {
	var pairs []pair
	var names []string
	for _, key := range keys {
		service, serviceErr := readUnit(folder, key, ".service", "default.target")
		timer, timerErr := readUnit(folder, key, ".timer", "timers.target")
		if err := errors.Join(serviceErr, timerErr); err != nil {
			return nil, err
		}
		pairs = append(pairs, pair{key, service, timer})
		names = append(names, timer.name, service.name) // in this order, the service has heard of any firing that the timer shows
	}
	found, err := states(ctx, names)
	if err != nil {
		return nil, err
	}
	for i := range pairs {
		pairs[i].timer.state = found[2*i]
		pairs[i].service.state = found[2*i+1]
	}
	return pairs, findLacking(ctx, pairs)
}

// findLacking notes for each unit one that it requires, and that the manager cannot load.
func findLacking(ctx context.Context, pairs []pair) error {
	var required []string
	for _, p := range pairs {
		required = slices.Concat(required, p.service.requires, p.timer.requires)
	}
	slices.Sort(required)
	required = slices.Compact(required)
	found, err := states(ctx, required)
	for i, s := range found {
		for j := range pairs {
			for _, u := range []*unit{&pairs[j].service, &pairs[j].timer} {
				if s.load != "loaded" && slices.Contains(u.requires, required[i]) {
					u.lacks = required[i]
				}
			}
		}
	}
	return err
}

// isOurs is true while either file is, so that a job with one file lost or masked can be repaired and removed.
func (p pair) isOurs() bool {
	return p.service.kind == ours || p.timer.kind == ours || p.outlivesItsFiles()
}

// outlivesItsFiles is true of a timer of ours that was deleted but not stopped. It starts the job until the next reload.
func (p pair) outlivesItsFiles() bool {
	t := p.timer
	return t.kind == absent && t.active == "active" && t.source == t.path && t.description == descriptionStart+p.key
}

func (p pair) revision() string {
	if !p.isOurs() {
		return ""
	}
	return fmt.Sprint(p.service.content, p.timer.content, p.service.enabled, p.timer.enabled)
}

// installed reads the job of a pair that is ours. program is the reconcile that it should call.
func (p pair) installed(program string) adapters.Installed {
	launcher, job := parseService(p.service.content)
	job.Key = p.key
	job.Workspace = cmp.Or(job.Workspace, markedWorkspace(p.service.content), markedWorkspace(p.timer.content))
	job.Disabled = !p.service.enabled && !p.timer.enabled

	var found []adapters.Difference
	if launcher != "" && program != "" && safefile.PreferLink(launcher, program) != launcher {
		found = append(found, adapters.Difference{Field: "program", Old: launcher, New: program})
	}
	if want, err := render(launcher, job); err == nil {
		found = append(found, p.deviations(want, job.Disabled)...)
	} else {
		found = append(found, adapters.Difference{Field: "service", Old: p.service.fault("", false), New: asWritten})
	}
	installed := adapters.Installed{Job: job, ID: p.key, Revision: p.revision(), Launcher: launcher, Deviations: found}
	if job.Disabled {
		return installed
	}
	installed.FailedStart = p.failedStart()
	override := p.override()
	failedAsItIs := installed.FailedStart != nil && installed.FailedStart.Started.After(p.service.written) // or else an apply may have mended it
	if dropIns := p.dropIns(); override == "" && failedAsItIs && len(dropIns) > 0 {
		override = fmt.Sprintf("with the drop-in %s, %s", strings.Join(dropIns, " and "), installed.FailedStart.Error)
	}
	if override != "" {
		installed.Deviations = append(installed.Deviations, adapters.Difference{Field: "drop-in", Old: override, New: asWritten})
	}
	return installed
}

const asWritten = "as Keeptime writes it"

func (p pair) deviations(want texts, disabled bool) []adapters.Difference {
	var found []adapters.Difference
	if fault := p.service.fault(want.service, !disabled); fault != "" {
		found = append(found, adapters.Difference{Field: "service", Old: fault, New: asWritten})
	}
	wakes := strings.Join(valuesOf(p.timer.content, "OnCalendar"), "; ")
	wantedWakes := strings.Join(valuesOf(want.timer, "OnCalendar"), "; ")
	shouldRun := !disabled && want.timer != ""
	switch fault := p.timer.fault(want.timer, shouldRun); {
	case p.timer.kind == ours && wakes != wantedWakes:
		found = append(found, adapters.Difference{Field: "wakes", Old: wakes, New: wantedWakes})
	case p.timer.kind == absent && want.timer == "" && p.timer.active != "active":
	case fault != "":
		found = append(found, adapters.Difference{Field: "timer", Old: fault, New: asWritten})
	case shouldRun && p.timer.active != "active":
		found = append(found, adapters.Difference{Field: "timer", Old: "stopped", New: "started"})
	case !shouldRun && p.timer.active == "active":
		found = append(found, adapters.Difference{Field: "timer", Old: "started, though disabled", New: asWritten})
	}
	return found
}

// fault says how the unit differs from one that has this content and is loaded, or is "".
func (u unit) fault(content string, enabled bool) string {
	switch {
	case u.kind == absent:
		return "missing"
	case u.kind == masked || u.load == "masked":
		return "masked"
	case u.foreignFile() != "":
		return "someone else's"
	case u.content != content:
		return "edited by hand"
	case u.needsReload:
		return "changed since it was loaded"
	case u.load != "loaded":
		return "not loaded (" + u.load + ")"
	case enabled && !u.enabled:
		return "disabled"
	}
	return ""
}
