package config

import (
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/base/yamlfile"
)

const (
	defaultRetryWait = 10 * time.Second
	mostRetries      = 20
)

// readSupervision leaves a setting at zero if it would have no effect, so that it is not written to the host.
func (c *Config) readSupervision(m yamlfile.Mapping) adapters.Supervision {
	s := adapters.Supervision{
		Alert:       readDestination(m.Get("alert")),
		AlertAfter:  m.Get("alert_after").Int(1),
		Retries:     m.Get("retries").Int(0),
		RetryWait:   m.Get("retry_wait").Duration(defaultRetryWait),
		PingURL:     ReadURL(m.Get("ping_url"), "https", "http"),
		PingURLFile: ReadPath(c.Dir, m.Get("ping_url_file")),
		KillAfter:   m.Get("kill_after").Duration(0),
		MailOutput:  yamlfile.Choose(m.Get("mail"), "failure", "failure", "output") == "output",
	}
	s.NoAlert = !m.Get("alert").Missing() && s.Alert == adapters.Delivery{}
	for _, file := range m.Get("env_file").List() {
		if path := ReadPath(c.Dir, file); path != "" {
			s.EnvFiles = append(s.EnvFiles, path)
		}
	}
	for _, item := range m.Get("ok_exit").List() {
		if code := item.Int(0); code > 255 {
			item.Failf("an exit code is at most 255")
		} else if code != 0 {
			s.OKExit = append(s.OKExit, code)
		}
	}
	if !m.Get("kill_after").Missing() && s.KillAfter < time.Millisecond {
		s.KillAfter = time.Millisecond // 0 would mean the default
	}
	if s.AlertAfter < 1 {
		m.Get("alert_after").Failf("must be at least 1; for no alert, write `alert: none`")
	}
	if s.Retries > mostRetries {
		m.Get("retries").Failf("must be at most %d", mostRetries)
	}
	if s.RetryWait > text.Day {
		m.Get("retry_wait").Failf("must be at most 1d")
	}
	if s.PingURL != "" && s.PingURLFile != "" {
		m.Get("ping_url_file").Failf("cannot stand beside ping_url; keep one")
	}
	if s.AlertAfter == 1 || s.NoAlert {
		s.AlertAfter = 0
	}
	if s.Retries == 0 {
		s.RetryWait = 0
	}
	return s
}
