package config

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"keeptime/adapters"
	"keeptime/internal/workspace"
)

func readOne(t *testing.T, source string) (*Config, Job, error) {
	dir := workspace.Dir(t.TempDir())
	if err := os.WriteFile(dir.ConfigFile(), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	cfg, err := Load(dir)
	if err != nil {
		return nil, Job{}, err
	}
	return cfg, cfg.Jobs[0], nil
}

// used spells out the fields that a job uses, but for those that every job of these tests has.
func used(job Job) string {
	var words []string
	for _, field := range AllFields() {
		if value := field.Text(&job); value != "" && !slices.Contains([]string{"cron", "timezone", "workspace"}, field.Key) && value != job.Workspace {
			words = append(words, field.Key+"="+value)
		}
	}
	return strings.Join(words, " ")
}

func TestReadingAJob(t *testing.T) {
	for _, c := range []struct{ defaults, job, want string }{
		{"", "command: date", "timeout=none background=keep"},
		{"", "command: date, timeout: 90s, background: stop, ok_exit: [0, 1, 24], kill_after: 0", "timeout=1m30s kill_after=1ms ok_exit=1,24"},
		{"", "command: date, inherit: true", "inherit=true"},
		{"", "run: heartbeat", "timeout=10m catch_up=24h"},
		{"", "run: pulse-poll", "timeout=10m deliver=owner"},
		{"", "run: pulse-poll, deliver: none, retry_wait: 1m, alert: none, alert_after: 3", "timeout=10m alert=none"},
		{"", "run: heartbeat, catch_up: 0, retries: 2, alert_after: 3", "timeout=10m alert_after=3 retries=2 retry_wait=10s"},
		{"", "prompt: Hi, deliver: last, tools: [], wake: now", "prompt=Hi timeout=none deliver.channel=last deliver.last_chat=true tools=[]"},
		{"", "event: Hi, failure_alert: {cooldown: 0s}", "timeout=none event=Hi failure_alert=on failure_alert.cooldown=0s"},
		{"retries: 2, model: small, tools: [read]", "prompt: Hi", `prompt=Hi model=small timeout=none tools=["read"]`},
		{"model: small, tools: [read], deliver: owner, alert: {channel: Team}", "run: heartbeat", "timeout=10m catch_up=24h alert.channel=team"},
		{"ping_url_file: /u, retries: 2", "run: pulse-poll, ping_url: 'https://p.example', retries: ", "timeout=10m deliver=owner ping_url=https://p.example"},

		{"", "prompt: Hi, retries: 1", "retries: means nothing beside `prompt`"},
		{"", "command: date, model: small", "model: means nothing beside `command`"},
		{"", "command: date, retries: 21", "at most 20"},
		{"", "command: date, catch_up: 367d", "at most 366d"},
		{"", "command: date, timeout: 0", "longer than 0"},
		{"", "command: date, alert: {to: 1}", "needs a channel"},
		{"", "command: date, deliver: {channel: a, too: 1}", "unknown key"},
		{"", "command: date, offset: 1m", "unknown key"},
		{"", "command: [date], shell: bash", "goes through a shell"},
		{"", "run: heartbeat, deliver: owner", "never delivers"},
		{"", "run: pulse-poll, deliver: last", "cannot deliver"},
		{"", "command: date, only_on: []", "must name a machine"},
	} {
		_, job, err := readOne(t, "defaults: {"+c.defaults+"}\njobs: {a: {every: 1h, "+c.job+"}}")
		if err != nil && !strings.Contains(err.Error(), c.want) || err == nil && used(job) != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.job, used(job), err, c.want)
		}
	}
}

func TestAWrittenJobReadsBackTheSame(t *testing.T) {
	for _, keys := range []string{
		`command: [a, "b c"], cron: "1 2 * * *", timezone: Asia/Tokyo, dir: /srv, env: {A: {literal: $B}}, env_file: a.env, stdin: " x", mail: output, enabled: false`,
		"command: a | b, shell: /bin/bash, every: 2h, from: 2027-01-01T00:00:00Z, inherit: true, timeout: none, jitter: 1m, output_limit: 9",
		"prompt: Hi, at: 2027-01-01T00:00:00Z, deliver: last, tools: [], fallbacks: [a], pacing: {min: 1m}, failure_alert: {}, description: Why",
		"script: x, every: 1h, deliver: {channel: a, to: '1', thread: '2'}, failure_alert: {after: 2, include_skipped: false, cooldown: 0s}",
	} {
		_, job, err := readOne(t, "jobs: {a: {"+keys+"}}")
		if err != nil {
			t.Fatal(err)
		}
		cfg, _, _ := readOne(t, "defaults: {retries: 3, model: big, catch_up: 1h}\njobs: {b: {command: b, every: 1h}}")
		cfg.Dir = workspace.Dir(job.Workspace)
		again, err := cfg.ParseEntry(Entry{Name: "a", YAML: cfg.JobYAML(job.Job, false)})
		if differences := Compare(job.Job, again.Job); err != nil || len(differences) > 0 {
			t.Errorf("%s: %+v, %v", keys, differences, err)
		}
	}
}

func TestPrivateValuesAreNeverShown(t *testing.T) {
	_, job, err := readOne(t, `jobs: {a: {command: date, every: 1h, env: {API_TOKEN: hush1}, ping_url: "https://p.example/hush2", session: "session:hush3",
		session_key: hush4, deliver: {channel: a, to: hush5, thread: hush6, webhook: "https://hush7.example"}, alert: {channel: a, to: hush8},
		failure_alert: {to: hush9}}}`)
	shown := fmt.Sprint(Compare(adapters.Job{}, job.Job), Compare(job.Job, adapters.Job{}), job.Settings())
	if err != nil || strings.Contains(shown, "hush") {
		t.Errorf("%s, %v", shown, err)
	}
}

func TestEveryPathOfAJobFollowsAMove(t *testing.T) {
	cfg, job, err := readOne(t, "jobs: {a: {every: 1h, command: date, description: text, dir: app, env_file: [a, b], ping_url_file: ping}}")
	if err != nil {
		t.Fatal(err)
	}
	here, before := string(cfg.Dir), used(job)
	moved := Job{Job: MovePaths(job.Job, func(path string) string { return strings.Replace(path, here, "THERE", 1) })}
	if want := strings.ReplaceAll(before, here, "THERE"); used(moved) != want || moved.Workspace != "THERE" || used(job) != before {
		t.Errorf("got %s, want %s", used(moved), want)
	}
	if !IsPathKey("env_file") || IsPathKey("description") {
		t.Error("IsPathKey does not follow the table")
	}
}
