package owner

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"keeptime/internal/config"
	"keeptime/internal/workspace"
)

func TestAProfileWithNoStatusIsNotTakenForANewOne(t *testing.T) {
	for content, fails := range map[string]bool{
		`{}`: false, `null`: true, `{"owner_reminder": null}`: true, `{"owner_reminder": {"cron": "0 9 * * *"}}`: true,
	} {
		if _, _, p, err := parseProfile(workspace.Dir(t.TempDir()), []byte(content)); (err != nil) != fails {
			t.Errorf("%s: got %+v, %v", content, p, err)
		}
	}
}

func TestAQuietWindowMayHaveAStartAndAnEnd(t *testing.T) {
	cfg := confirmedWorkspace(t)
	rewrite(t, profilePath(cfg.Dir), `"22:00-09:00"`, `{"start": "22:00", "end": "09:00"}`)
	if p, err := LoadProfile(cfg.Dir); err != nil || p != confirmed() {
		t.Errorf("got %+v, %v", p, err)
	}
}

func TestANewProfileGetsTheRemindersKey(t *testing.T) {
	cfg := &config.Config{Dir: workspace.Dir(t.TempDir())}
	_, err := EditProfile(t.Context(), cfg, false, func(p *Profile) error { p.SetStatus(Deferred); return nil })
	must(t, err)
	if p, err := LoadProfile(cfg.Dir); err != nil || p.Key != cfg.Prefix()+config.ReminderName {
		t.Errorf("got %+v, %v", p, err)
	}
}

func TestAProfileAsJSONHasADestinationAndABlockOnlyIfTheyAreSet(t *testing.T) {
	for _, value := range []string{"", "x"} {
		p := confirmed()
		p.To, p.Blocked = value, value
		data, err := json.Marshal(p)
		for _, key := range []string{"delivery_target", "blocked"} {
			if err != nil || strings.Contains(string(data), `"`+key+`":"`+value+`"`) != (value != "") {
				t.Errorf("%s: got %s, %v", key, data, err)
			}
		}
	}
}

func TestAnEditWritesOnlyWhatItChanges(t *testing.T) {
	cfg := confirmedWorkspace(t)
	rewrite(t, profilePath(cfg.Dir), `"22:00-09:00"`, `{"start": "22:00", "end": "09:00"}`)
	rewrite(t, profilePath(cfg.Dir), "keeptime:main:", "earlier:")
	p, err := EditProfile(t.Context(), cfg, false, func(p *Profile) error { p.Language = "en"; return nil })
	data, _ := os.ReadFile(profilePath(cfg.Dir))
	if got := string(data); err != nil || p.Key != "earlier:owner-reminder" || !strings.Contains(got, `"start"`) || strings.Contains(got, `"scheduling"`) {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAnyWordsMayDescribeARhythmThatFitsNoOneWord(t *testing.T) {
	p := confirmed()
	p.Cron, p.Cadence = "0 9,17 * * *", "twice a day"
	p.Validate(func(key string, err error) { t.Errorf("%s: %v", key, err) })
	if p.Cadence != "twice a day" {
		t.Errorf("got %q", p.Cadence)
	}
}
