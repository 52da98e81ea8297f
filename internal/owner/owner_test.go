package owner

import (
	"cmp"
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
	"keeptime/internal/base/safefile"
	"keeptime/internal/config"
	"keeptime/internal/schedule"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

var noon = time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)

func confirmed() Profile {
	p := Profile{Key: "keeptime:main:owner-reminder", Cadence: "daily", Cron: "0 9 * * *", Language: "ru", Ref: "m1", ConfirmedAt: "2027-01-04T08:00:00Z"}
	p.Zone, p.Channel, p.To, p.Quiet = "Europe/Berlin", "telegram", "12345", "22:00-09:00"
	p.SetStatus(Configured)
	return p
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func store(t *testing.T, cfg *config.Config, p Profile) error {
	_, err := EditProfile(t.Context(), cfg, false, func(stored *Profile) error { *stored = p; return nil })
	return err
}

func confirmedWorkspace(t *testing.T) *config.Config {
	cfg := &config.Config{Dir: workspace.Dir(t.TempDir())}
	must(t, store(t, cfg, confirmed()))
	return cfg
}

func rewrite(t *testing.T, path, pattern, with string) {
	data, err := os.ReadFile(path)
	must(t, err)
	must(t, os.WriteFile(path, regexp.MustCompile(pattern).ReplaceAll(data, []byte(with)), 0o600))
}

func TestValidate(t *testing.T) {
	for want, change := range map[string]func(*Profile){
		"":             func(p *Profile) { p.To, p.Zone = "", "europe/berlin" },
		"cron":         func(p *Profile) { p.Cron = "often" },
		"timezone":     func(p *Profile) { p.Zone = "Mars" },
		"language":     func(p *Profile) { p.Language = "" },
		"account_id":   func(p *Profile) { p.Account = "two\nlines" },
		"cadence":      func(p *Profile) { p.Cadence = "often" },
		"quiet_window": func(p *Profile) { p.Quiet = "08:00-10:00" },
	} {
		p, got := confirmed(), ""
		change(&p)
		p.Validate(func(key string, _ error) { got += key })
		if got != want || want == "" && p.Zone != "Europe/Berlin" {
			t.Errorf("%+v: got %q, want %q", p, got, want)
		}
	}
}

func TestOnlyAllThreeFieldsConfirm(t *testing.T) {
	for _, p := range []Profile{{Status: Configured}, {Status: Configured, Configured: true, RequiresConfirmation: true}, {Status: Deferred, Configured: true}} {
		if p.Confirmed() {
			t.Errorf("%+v is confirmed", p)
		}
	}
}

func TestAHandEditIsValidated(t *testing.T) {
	cfg := confirmedWorkspace(t)
	if p, err := LoadProfile(cfg.Dir); err != nil || p != confirmed() {
		t.Errorf("got %+v, %v", p, err)
	}
	rewrite(t, profilePath(cfg.Dir), "22:00-09:00", "08:00-10:00")
	if p, err := LoadProfile(cfg.Dir); err == nil || p.Confirmed() {
		t.Errorf("got %+v, %v", p, err)
	}
}

func TestTheContractShowsALostProfile(t *testing.T) {
	for name, edit := range map[string][2]string{
		"as written":            {"^", ""},
		"in other words":        {`(?m)^- .*`, "- ..."},
		"of an earlier release": {`<!-- keeptime:terms .*\n`, ""},
	} {
		cfg := confirmedWorkspace(t)
		rewrite(t, cfg.Dir.ContractFile(), edit[0], edit[1])
		other := confirmed()
		other.Quiet = "none"
		if CheckContract(cfg.Dir, confirmed()) != nil || CheckContract(cfg.Dir, other) == nil {
			t.Errorf("%s: the contract is not checked against the profile", name)
		}
		must(t, os.Remove(profilePath(cfg.Dir)))
		_, err := LoadProfile(cfg.Dir)
		if !errors.Is(err, ErrLost) || !strings.Contains(err.Error(), "--cron '0 9 * * *' --timezone Europe/Berlin --channel telegram --to DESTINATION --quiet 22:00-09:00 --language ru") {
			t.Errorf("%s: got %v", name, err)
		}
		if !errors.Is(store(t, cfg, Profile{Status: Deferred}), ErrLost) || store(t, cfg, Profile{Status: Disabled}) != nil {
			t.Errorf("%s: a lost profile may be disabled, and not deferred", name)
		}
	}
}

func TestARunOfTheReminderShowsALostProfile(t *testing.T) {
	for job, want := range map[string]error{"keeptime:main:sync": nil, "keeptime:main:owner-reminder": ErrLost} {
		t.Setenv(workspace.EnvJob, job)
		if _, err := LoadProfile(workspace.Dir(t.TempDir())); !errors.Is(err, want) {
			t.Errorf("%s: got %v", job, err)
		}
	}
}

func TestTheContractKeepsNotesAndHidesTheAddress(t *testing.T) {
	cfg := confirmedWorkspace(t)
	rewrite(t, cfg.Dir.ContractFile(), `(?s)(.+)`, "Above.\n${1}Below.\n")
	must(t, SetBlocked(t.Context(), cfg, "no sender", noon))
	data, err := os.ReadFile(cfg.Dir.ContractFile())
	if got := string(data); err != nil || !regexp.MustCompile(`(?s)^Above.*blocked: no sender.*Below.\n$`).MatchString(got) || strings.Count(got, contractBegin) != 1 || strings.Contains(got, "12345") {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestBlockedOpensOneRequest(t *testing.T) {
	cfg := confirmedWorkspace(t)
	for _, lacks := range []string{"a sender", "a token", ""} {
		must(t, SetBlocked(t.Context(), cfg, lacks, noon))
		list, _ := Requests(cfg.Dir).Load()
		if p, _ := LoadProfile(cfg.Dir); p.Blocked != lacks || len(list.Open()) != min(1, len(lacks)) {
			t.Errorf("%q: got %+v and %+v", lacks, p, list)
		}
	}
}

func TestWhereTheOwnerIsReached(t *testing.T) {
	cfg, night := confirmedWorkspace(t), noon.Add(11*time.Hour)
	expect := func(when, channel string, isQuiet bool) {
		t.Helper()
		route, err := CurrentRoute(cfg.Dir)
		if got := cmp.Or(route, &state.Route{}).Channel; err != nil || got != channel || HasChannel(cfg.Dir) != (channel != "") || IsQuiet(cfg.Dir, night) != isQuiet || IsQuiet(cfg.Dir, noon) {
			t.Errorf("%s: got %+v, %v", when, route, err)
		}
	}
	expect("confirmed", "telegram", true)
	disabled := confirmed()
	disabled.SetStatus(Disabled)
	must(t, store(t, cfg, disabled))
	expect("disabled", "", true)
	must(t, SetAlertRoute(cfg.Dir, state.Route{Delivery: adapters.Delivery{Channel: "phone"}, Quiet: state.NoQuietWindow}))
	expect("with alerts", "phone", false)
	must(t, store(t, cfg, confirmed()))
	expect("confirmed again", "telegram", true)
	rewrite(t, profilePath(cfg.Dir), `"keeptime",`, `"other",`)
	expect("managed by another package", "phone", false)
}

func TestAForeignProfileChangesOnlyByTakeover(t *testing.T) {
	cfg := confirmedWorkspace(t)
	if LoadForeign(cfg.Dir) != nil {
		t.Error("our own profile is foreign")
	}
	rewrite(t, profilePath(cfg.Dir), `"keeptime",`, `"other",`)
	if err := store(t, cfg, Profile{Status: Disabled}); !errors.Is(err, ErrForeign) {
		t.Errorf("an edit gave %v", err)
	}
	stale, backup := LoadForeign(cfg.Dir), cfg.Dir.State("backup.json")
	rewrite(t, profilePath(cfg.Dir), `"configured",`, `"deferred",`)
	if _, err := LoadForeign(cfg.Dir).AsOurs(cfg); !errors.Is(err, ErrUnconfirmed) || stale.TakeOver(t.Context(), cfg, backup) == nil {
		t.Errorf("an unconfirmed rhythm can be taken over: %v", err)
	}
	rewrite(t, profilePath(cfg.Dir), `"deferred",`, `"configured",`)
	must(t, LoadForeign(cfg.Dir).TakeOver(t.Context(), cfg, backup))
	if p, err := LoadProfile(cfg.Dir); !p.Confirmed() || !safefile.Exists(backup) {
		t.Errorf("got %+v, %v", p, err)
	}
}

func TestRhythmAndCronAgree(t *testing.T) {
	for cron, want := range map[string]Cadence{"0 9,17 * * *": Daily, "30 8 * * 1-5": Weekdays, "0 9 * * 1,4": Weekly, "0 9 1 * *": Custom, "0 * * * *": Custom} {
		r := Profile{Cron: cron}.Rhythm()
		if back, err := r.Cron(); r.Cadence != want || want != Custom && (err != nil || back != cron) {
			t.Errorf("%s: got %+v, and back %q, %v", cron, r, back, err)
		}
	}
	if cron, err := (Rhythm{Cadence: Daily, Times: []schedule.TimeOfDay{9 * 60, 17*60 + 30}}).Cron(); err == nil {
		t.Errorf("09:00 and 17:30 gave %q", cron)
	}
	tooMany := Rhythm{Cadence: Daily}
	for minute := range mostTimes + 1 {
		tooMany.Times = append(tooMany.Times, schedule.TimeOfDay(minute))
	}
	if cron, err := tooMany.Cron(); err == nil {
		t.Errorf("more times than can be read back gave %q", cron)
	}
}

func TestMostUrgentFirst(t *testing.T) {
	var list RequestList
	list.Add(Request{Prompt: "asked"}, noon)
	list.Add(Request{Prompt: "due", Due: noon.Add(-time.Hour)}, noon)
	list.Add(Request{Prompt: "closed"}, noon).Close(Answered, noon)
	list.Add(Request{Prompt: "blocking", Blocks: "work"}, noon.Add(time.Hour))
	var got []string
	for _, r := range list.Open(Request{Prompt: "undated", Status: Open}) {
		got = append(got, r.Prompt)
	}
	if want := []string{"blocking", "due", "asked", "undated"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestOnlyClosedRequestsAreForgotten(t *testing.T) {
	var list RequestList
	list.Add(Request{}, noon)
	for range keptClosedRequests + 5 {
		list.Add(Request{}, noon).Close(Cancelled, noon)
	}
	last := list.Add(Request{}, noon)
	if len(list.Requests) != keptClosedRequests+2 || list.Find("REQ-001") == nil || list.Find("req-002") != nil || last.ID != "req-207" {
		t.Errorf("%d are kept, and the last is %s", len(list.Requests), last.ID)
	}
}

func TestParseExternal(t *testing.T) {
	for printed, want := range map[string]string{
		``: "",
		`[{"prompt": "a"}, {"prompt": "b", "status": "Done"}, {"id": 7, "prompt": "c", "status": "odd"}]`:   "external-1: 7: ",
		`{"requests": [{"request_id": "r", "prompt": "a", "blocks_json": "{\"blocks\": [\"x\", \"y\"]}"}]}`: "r:x, y ",
		`[{"id": "r", "prompt": "a", "due": "soonish"}]`:                                                    "r: error",
		`[{"id": "r", "prompt": "a", "blocks": ["x", " ", null, "y"]}]`:                                     "r:x, y ",
		`[{"id": "r", "prompt": "a", "blocks_json": "[\"x\"]"}]`:                                            "r:x ",
		`[{"id": "r"}]`: "error",
		`{"ok": false}`: "error",
	} {
		requests, err := parseExternal([]byte(printed))
		got := ""
		for _, r := range requests {
			got += r.ID + ":" + r.Blocks + " "
		}
		if err != nil {
			got += "error"
		}
		if got != want {
			t.Errorf("%s: got %q, %v", printed, got, err)
		}
	}
}

func TestAHalfEditedConfigDoesNotHideTheSource(t *testing.T) {
	for content, fails := range map[string]bool{"jobs: [\nrequests: {command: [cat]}\n": true, "jobs: [\n": false} {
		dir := workspace.Dir(t.TempDir())
		must(t, os.WriteFile(dir.ConfigFile(), []byte(content), 0o600))
		if _, err := FindSource(dir, nil).Read(t.Context()); (err != nil) != fails {
			t.Errorf("%q: got %v", content, err)
		}
	}
}

func TestTheLastApplyShowsALostProfile(t *testing.T) {
	dir := workspace.Dir(t.TempDir())
	must(t, state.InstalledFile(dir).Save(state.Installed{Owner: new(confirmed().Route)}))
	route, err := CurrentRoute(dir)
	if !errors.Is(err, ErrLost) || route == nil || route.To != "12345" || Unanswered(dir, Profile{Status: NeedsQuestion}) {
		t.Errorf("got %+v, %v", route, err)
	}
}
