package openclaw

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
)

// Kind describes `host: openclaw`.
func Kind() adapters.Kind {
	return adapters.Kind{
		Name: "openclaw",
		Settings: []adapters.Setting{
			{Key: "command", Type: adapters.ProgramSetting},
			{Key: "url", Type: adapters.URLSetting, Schemes: []string{"ws", "wss"}, Locates: true},
			{Key: "token_file", Type: adapters.PathSetting},
		},
		Open:       openFromSetup,
		GlobalIDs:  true,
		ReadsSaved: true,
		Detect:     detect,
		Programs:   []string{"openclaw", "node"},
		FindAgent:  findLocalAgent,
	}
}

func openFromSetup(setup adapters.Setup) (adapters.Host, error) {
	_, agent, _ := splitKey(setup.Prefix)
	options := Options{
		Agent:      agent,
		Command:    setup.Settings["command"],
		URL:        setup.Settings["url"],
		DeviceFile: filepath.Join(setup.StateDir, "openclaw-device.json"),
		Reconcile:  setup.Reconcile,
		ReadOnly:   setup.ReadOnly,
		Path:       setup.Path,
		Progress:   setup.Progress,
		Exec:       setup.Ticker,
		Saved:      setup.Saved,
	}
	// A URL or a command may lead to a gateway other than the one that is configured here. And unless the user has asked
	// for a direct connection, a command that only reads does not create the key that one needs.
	if len(setup.Settings) == 0 && (!setup.ReadOnly || safefile.Exists(options.DeviceFile)) {
		options.LocalToken = localToken()
	}
	if file := setup.Settings["token_file"]; file != "" && setup.Saved == nil {
		token, err := readToken(file)
		if err != nil {
			return New(options), fmt.Errorf("openclaw.token_file: %w", err)
		}
		options.Token = token
	}
	return New(options), nil
}

// detect is always true on Windows, which has no cron to fall back on.
func detect() bool {
	_, err := exec.LookPath("openclaw")
	return err == nil || runtime.GOOS == "windows"
}
