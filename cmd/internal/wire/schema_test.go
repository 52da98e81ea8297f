package wire

import (
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"

	"keeptime/internal/reconcile/setup"
	"keeptime/internal/workspace"
)

func compileSchema(t *testing.T) *jsonschema.Schema {
	schema, err := jsonschema.NewCompiler().Compile("../../../keeptime.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func loaderVerdict(t *testing.T, source []byte) error {
	dir := workspace.Dir(t.TempDir())
	if err := os.WriteFile(dir.ConfigFile(), source, 0o600); err != nil {
		t.Fatal(err)
	}
	settings, err := LoadSettings(dir)
	if err != nil {
		return err
	}
	return settings.EmptyJobs
}

// The loader answers a key or value that is like none it knows by listing those that it does. So the test puts one at
// each place in the schema, and compares the lists.
func TestSchemaHasTheLoadersKeysAndChoices(t *testing.T) {
	const stranger = "zzzzzzzz"
	offer := regexp.MustCompile(stranger + `(?:: unknown key|"); use one of (.*)`)
	type place func(value any) any // makes a document with the value at that place

	compare := func(at place, probe any, inSchema []string) {
		source, _ := json.Marshal(at(probe))
		var inLoader []string
		if err := loaderVerdict(t, source); err != nil && offer.MatchString(err.Error()) {
			inLoader = strings.Split(offer.FindStringSubmatch(err.Error())[1], ", ")
		}
		slices.Sort(inLoader)
		if slices.Sort(inSchema); !slices.Equal(inLoader, inSchema) {
			t.Errorf("at %s\nthe loader knows %q\nthe schema knows %q", source, inLoader, inSchema)
		}
	}
	var walk func(s *jsonschema.Schema, at place)
	walk = func(s *jsonschema.Schema, at place) {
		with := func(key string, value any) any {
			mapping := map[string]any{key: value}
			if kind := s.Properties["type"]; kind != nil { // a channel's keys depend on it
				mapping["type"] = *kind.Const
			}
			return mapping
		}
		if s.Ref != nil {
			walk(s.Ref, at)
		}
		for _, alternative := range slices.Concat(s.AllOf, s.AnyOf, s.OneOf) {
			walk(alternative, at)
		}
		if s.Enum != nil {
			var choices []string
			for _, choice := range s.Enum.Values {
				choices = append(choices, choice.(string))
			}
			compare(at, stranger, choices)
		}
		if named, ok := s.AdditionalProperties.(*jsonschema.Schema); ok {
			walk(named, func(value any) any { return at(with("name", value)) })
		}
		if len(s.Properties) > 0 {
			compare(at, with(stranger, 1), slices.Collect(maps.Keys(s.Properties)))
			if s.AdditionalProperties != false {
				t.Errorf("%s allows unknown keys", s.Location)
			}
		}
		for key, property := range s.Properties {
			walk(property, func(value any) any { return at(with(key, value)) })
		}
	}
	walk(compileSchema(t), func(value any) any { return value })
}

func TestSchemaAndLoaderJudgeAlike(t *testing.T) {
	example, err := os.ReadFile("../../../examples/keeptime.yaml")
	if err != nil {
		t.Fatal(err)
	}
	fresh, err := setup.Init(t.Context(), workspace.Dir(t.TempDir()), setup.Choices{Host: "crontab"}, true, nil)
	if err != nil {
		t.Fatal(err)
	}
	job := func(keys string) string { return "jobs: {a: {" + keys + "}}" }
	hourly := func(keys string) string { return job("command: [date], every: 1h, " + keys) }
	valid := []string{
		string(example), fresh.Draft, "version: 1", "jobs: {}", "pulse:", "{agent: 7, namespace: a.b-c_d, host: openclaw}",
		"path: ~/bin", "path: [/opt/bin, tools]", "crontab: {file: tab}",
		"openclaw: {command: openclaw, url: 'wss://gateway.example', token_file: token}",
		"owner: {channels: ['telegram:-12']}", "owner: {channels: 'telegram:12'}",
		"heartbeat: {verify_agent: off, ping_url: 'https://ping.example/1'}",
		"obligations: {skill_command: [claude, -p, '/{skill} {args}']}",
		"jira: {url: 'https://jira.example', email: me@example.org, token_file: token, command: search}",
		"pulse: {onedrive: a, home: b, handle: ann, teammates: {bob: c}, answers: manual}", "pulse: {answers: command, answer_command: [answer]}",
		"channels: {a: {type: telegram, token_file: t, api_root: 'http://bot.example'}, b: {type: webhook, url_file: u}, c: {type: command, command: cat}}",
		job("run: heartbeat, every: 2 hours, deliver: none"), job("run: pulse-poll, cron: '@daily', deliver: owner"),
		job("prompt: Tidy up, model: small, every: PT2H"), job("command: true, every: 1h"), job("command: [sleep, 1], every: 1h"),
		hourly("timeout: 1h30m, catch_up: 0, enabled: false, dir: /srv, timezone: Asia/Tokyo"), hourly("env: {A: 1, _b: text, C: true, D: }"),
		hourly("deliver: {channel: telegram, to: 12345, account: work}"), hourly("env: {A: {literal: $B}}, dir: {literal: /$C}"),
		hourly("alert: owner, alert_after: 3, retries: 20, retry_wait: 1m, ping_url: 'https://ping.example/1', background: keep"),
		hourly("alert: {channel: team}, ping_url_file: u, retries: 0"), "defaults:", "defaults: {alert: owner, model: small, retries: 2}",
		"defaults: {every: 1h}\n" + job("command: date"), "defaults: {every: 1h}\n" + job("command: date, cron: '@daily'"),
		"defaults: {command: date}\n" + job("every: 1h"), "defaults: {command: date, every: 1h}\n" + job(""),
		"defaults: {prompt: Hi}\n" + job("every: 1h, model: small"), "defaults: {retries: 2, dir: /srv}\n" + job("prompt: Hi, every: 1h"),
		"{x-a: &a {every: 1h}, crontab: {x-b: 1}, channels: {a: {type: command, command: cat, x-c: 1}}, jobs: {a: {<<: *a, command: date, x-d: []}}}",
		hourly("dir: ~, timeout: none, kill_after: 1m, ok_exit: [1, 24], mail: output, stdin: text, env_file: [a.env], description: Why"), "path: [~]",
		"defaults: {deliver: owner}\n" + job("run: heartbeat, every: 2h"),
		"channels: {a: {type: shoutrrr, url: 'ntfy://ntfy.example/a', max_length: 500}, b: {type: shoutrrr, url_file: u}}",
		"channels: {a: {type: telegram, token_file: t, max_length: 1}, b: {type: command, command: cat, max_length: 80}}",
	}
	invalid := []string{
		"", "[a]", "version: 0", "version: 2", "job: {}", "host: launchd", "agent: two words", "namespace: " + strings.Repeat("a", 65),
		"jobs:", "jobs: [a]", "jobs: {a: }", "path: {a: b}", "crontab: tab", "timezone: [UTC]", "openclaw: {url: 'https://gateway.example'}",
		"owner: {channels: [telegram]}", "owner: {channels: ['telegram:']}", "heartbeat: {verify_agent: maybe}", "heartbeat: {ping_url: ping.example}",
		"obligations: {skill_command: claude -p}", "obligations: {skill_command: []}", "jira: {token: secret}",
		"pulse: {answers: command}", "pulse: {answer_command: answer}", "pulse: {answers: auto, answer_command: answer}", "pulse: {teammates: {bob: }}",
		"channels: {a: {token_file: t}}", "channels: {a: {type: mail}}", "channels: {a: {type: telegram}}", "channels: {a: {type: command}}",
		"channels: {a: {type: webhook}}", "channels: {a: {type: webhook, url: 'https://hook.example', url_file: u}}",
		"channels: {a: {type: command, command: cat, token_file: t}}", "channels: {a b: {type: command, command: cat}}",
		"jobs: {owner-reminder: {command: date, every: 1h}}", "jobs: {-a: {command: date, every: 1h}}",
		job("every: 1h"), job("command: date"), job("command: [], every: 1h"), job("command: '', every: 1h"), job("run: remind, every: 1h"),
		job("command: date, every: 15"), job("command: date, every: 1M"), job("run: heartbeat, every: 2h, deliver: owner"),
		job("prompt: Hi, every: 1h, dir: /srv"), job("prompt: Hi, every: 1h, env: {A: b}"),
		hourly("run: heartbeat"), hourly("cron: '@daily'"), hourly("model: small"), hourly("timeout: soon"), hourly("enabled: maybe"),
		hourly("env: {1A: b}"), hourly("env: {KEEPTIME_JOB: b}"), hourly("env: {A: [b]}"), hourly("deliver: me"), hourly("deliver: {to: 1}"),
		hourly("alert: me"), hourly("alert_after: 0"), hourly("retries: 21"), hourly("retries: -1"), hourly("retry_wait: soon"),
		hourly("background: maybe"), hourly("ping_url: ping.example"), hourly("ping_url: 'https://ping.example', ping_url_file: u"),
		job("prompt: Hi, every: 1h, retries: 1"), "defaults: [a]", "defaults: {retry: 1}", "defaults: {alert_after: 0}",
		"defaults: {every: 1h}\n" + job("timeout: 1m"), "defaults: {command: date}\n" + job("timeout: 1m"), "defaults:\n" + job("every: 1h"),
		"defaults: {prompt: Hi}\n" + job("command: date, every: 1h, model: small"),
		"channels: {a: {type: shoutrrr}}", "channels: {a: {type: shoutrrr, url: 'https://hook.example'}}",
		"channels: {a: {type: shoutrrr, url: 'logger://'}}", "channels: {a: {type: shoutrrr, url: 'ntfy://ntfy.example/a', url_file: u}}",
		"channels: {a: {type: webhook, url_file: u, max_length: 0}}", "channels: {a: {type: webhook, url_file: u, max_length: long}}",
	}
	schema := compileSchema(t)
	for _, source := range slices.Concat(valid, invalid) {
		var document any
		if err := yaml.Unmarshal([]byte(source), &document); err != nil {
			t.Fatalf("%s: %v", source, err)
		}
		for judge, err := range map[string]error{"loader": loaderVerdict(t, []byte(source)), "schema": schema.Validate(document)} {
			if want := slices.Contains(valid, source); want != (err == nil) {
				t.Errorf("%s\nvalid is %t, but the %s says: %v", source, want, judge, err)
			}
		}
	}
}
