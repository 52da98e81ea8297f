package config

import (
	"testing"
	"time"

	"keeptime/adapters"
)

func TestWithTodaysDefaults(t *testing.T) {
	cfg := &Config{Namespace: "k", Agent: "a", Jobs: []Job{
		{Job: adapters.Job{Key: "k:a:plain", Unlimited: true, Supervision: adapters.Supervision{KeepBackground: true}}},
		{Job: adapters.Job{Key: "k:a:strict", Timeout: earlierTimeout, Supervision: adapters.Supervision{NoAlert: true}}},
	}}
	for _, c := range []struct {
		config           *Config
		name             string
		isEarlier        bool
		limit, wantLimit time.Duration
		wantAlertAndKeep bool
	}{
		{cfg, "plain", true, earlierTimeout, 0, true},
		{cfg, "plain", true, time.Hour, time.Hour, true}, // that limit was declared once, and waits for an apply
		{cfg, "plain", false, earlierTimeout, earlierTimeout, false},
		{cfg, "strict", true, earlierTimeout, earlierTimeout, false},
		{cfg, ReminderName, true, earlierTimeout, earlierTimeout, false},
		{nil, "strict", true, earlierTimeout, 0, true},
	} {
		job := adapters.Job{Key: "k:a:" + c.name, Timeout: c.limit, EarlierDefaults: c.isEarlier, Supervision: adapters.Supervision{NoAlert: true}}
		got := c.config.WithTodaysDefaults(job)
		if got.Timeout != c.wantLimit || got.Unlimited != (c.wantLimit == 0) || got.KeepBackground != c.wantAlertAndKeep || got.NoAlert == (c.wantAlertAndKeep && c.config != nil) {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}
