package crontab

import (
	"path/filepath"

	"keeptime/adapters"
)

// FileSetting names a file to manage in place of the user's crontab.
const FileSetting = "file"

// Kind describes `host: crontab`.
func Kind() adapters.Kind {
	return adapters.Kind{
		Name:     "crontab",
		Settings: []adapters.Setting{{Key: FileSetting, Type: adapters.PathSetting, Locates: true}},
		Programs: []string{"crontab"},
		Open: func(setup adapters.Setup) (adapters.Host, error) {
			backups := filepath.Join(setup.StateDir, "crontab-backups")
			return New(Options{File: setup.Settings[FileSetting], Program: setup.Reconcile, Backups: backups}), nil
		},
	}
}
