package hosts

import (
	"fmt"
	"slices"

	"keeptime/adapters/crontab"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// This file is about --crontab-file, the one flag that belongs to a single host.

// WithCrontabFile returns the place to use when --crontab-file names a file. With "" it is the declared place.
func WithCrontabFile(dir workspace.Dir, declared state.Place, file string) (state.Place, error) {
	name := crontab.Kind().Name
	switch {
	case file == "" || file == CrontabFile(declared):
		return declared, nil
	case declared.Host == name:
		return state.Place{Host: name, Settings: map[string]string{crontab.FileSetting: file}, Prefix: declared.Prefix, ByFlag: true}, nil
	case slices.ContainsFunc(state.LastApply(dir).Places, func(p state.Place) bool { return CrontabFile(p) == file }):
		return declared, nil // the jobs are moving away from this file, and the script that applies them still names it
	}
	// A script that names a file expects to touch nothing else.
	return declared, fmt.Errorf("--crontab-file needs `host: %s`, and %s says %s", name, dir.ConfigFile(), declared.Host)
}

// CrontabFile is the file that stands in for the user's crontab at a place, or "".
func CrontabFile(place state.Place) string {
	if place.Host != crontab.Kind().Name {
		return ""
	}
	return place.Settings[crontab.FileSetting]
}

// CrontabFileLine is the line of keeptime.yaml that declares such a file.
func CrontabFileLine(file string) string {
	return fmt.Sprintf("%s: {%s: %q}  # in place of the user's crontab", crontab.Kind().Name, crontab.FileSetting, file)
}
