package page

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"keeptime/adapters"
)

var noon = time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)

func read(t *testing.T, document string) (Machine, error) {
	path := filepath.Join(t.TempDir(), "box.json")
	if err := os.WriteFile(path, []byte(document), 0o600); err != nil {
		t.Fatal(err)
	}
	return ReadFile(path)
}

func TestNoTextOfAMachineBecomesMarkup(t *testing.T) {
	const document = `{"machine":@,"timezone":@,"errors":[@],"warnings":[@],"unread":[@],"unscheduled":@,"most_at_once":{"24h":[-1,5],"7d":[]},
"jobs":[{"name":@,"sync":@,"description":@,"schedule":@,"timezone":@,"single_run":@,"troubles":[@],"unusual_duration":@,"recent":[@],
 "last_failure":{"outcome":@,"output":@,"error":@},"history":{"timelines":{"24h":@},"durations":[{"mean_ms":-5}]}},
 {"name":"b","after":[@,"b"],"waiting_for":[@]}],
"obligations":[{"name":@,"message":@,"condition":@,"failure":@,"next_eval":@}],"messages":[{"name":@,"job":@,"channel":@,"text":@,"error":@}]}`
	m, err := read(t, strings.ReplaceAll(document, "@", "\"\\\"><u>`<u>`%s\\u202e\""))
	html := string(Page{Made: noon, Machines: []Machine{m, m}}.HTML())
	if err != nil || strings.Count(html, "&#34;&gt;&lt;u&gt;") < 40 {
		t.Fatalf("the text is missing: %v\n%s", err, html)
	}
	for _, unwanted := range []string{"<u>", "\u202e", "%!"} {
		if _, after, found := strings.Cut(html, unwanted); found {
			t.Errorf("%q comes before %.80s", unwanted, after)
		}
	}
}

func TestAFileThatIsNoStatusShowsAsAProblem(t *testing.T) {
	for _, document := range []string{"", "null", "[]", "{}", `{"jobs":3}`, `{"jobs":[{"key":"a"}]}`, `{"jobs":[`, "JOB  SCHEDULE"} {
		if m, err := read(t, document); err == nil || m.Name != "box" || len(m.Errors) != 1 {
			t.Errorf("%q gave %+v, %v", document, m, err)
		}
	}
	if _, err := read(t, "\ufeff{\"jobs\":[]}\r\n"); err != nil {
		t.Error(err)
	}
}

func TestVerdict(t *testing.T) {
	well := job{Name: "a", InSync: true}
	for i, c := range []struct {
		machine Machine
		want    string
	}{
		{Machine{Made: noon.Add(-time.Hour), StaleAt: noon, Jobs: []job{well}}, "Nothing needs attention"},
		{Machine{Made: noon.Add(-time.Hour), StaleAt: noon.Add(-time.Second)}, "1 problem needs attention"},
		{Machine{Made: noon.Add(48 * time.Hour)}, "1 problem needs attention"},
		{Machine{Jobs: []job{{InSync: true, Troubles: []string{"a failed"}}}, Warnings: []string{"a failed"}, Errors: []string{"no"}}, "2 problems need attention"},
		{Machine{Obligations: []obligation{{Failure: "502"}}}, "1 problem needs attention"},
		{Machine{Jobs: []job{{Name: "a"}, {InSync: true, Unusual: "short"}}, Unread: []string{"log"}}, "No job is failing, but see 3 warnings"},
		{Machine{Unscheduled: "no job"}, "1 problem needs attention"},
		{Machine{Jobs: []job{{Troubles: []string{"a failed", "a is flapping"}, Acknowledged: true}}}, "1 problem needs attention"},
	} {
		if got := (Page{Made: noon, Machines: []Machine{c.machine}}).Verdict(); got != c.want {
			t.Errorf("case %d: %s", i, got)
		}
	}
}

func TestStaleAt(t *testing.T) {
	for cron, want := range map[string]time.Duration{"": 2 * time.Hour, "@reboot": 2 * time.Hour, "*/5 * * * *": 25 * time.Minute, "0 12 * * *": 24*time.Hour + 20*time.Minute} {
		if got := StaleAt(adapters.Job{Cron: cron, Zone: "UTC"}, noon).Sub(noon); got != want {
			t.Errorf("%q gives %v", cron, got)
		}
	}
}

func TestAChainIsListedInItsOrder(t *testing.T) {
	var got string
	for _, j := range inChainOrder([]job{
		{Name: "compress", After: []string{"dump"}}, {Name: "dump"}, {Name: "loop", After: []string{"loop"}}, {Name: "other"}, {Name: "upload", After: []string{"compress"}},
	}) {
		got += strings.Repeat(">", j.depth) + j.Name + " "
	}
	if got != "dump >compress >>upload other loop " {
		t.Error(got)
	}
}

func TestTheTimelineOfAQuietMachineEndsAtItsLastReport(t *testing.T) {
	m, _ := read(t, `{"made":"2027-01-04T09:00:00Z","jobs":[{"name":"a","sync":"yes","history":{"timelines":{"24h":"`+strings.Repeat(".", 286)+`xx"}}}]}`)
	html := string(Page{Made: noon, Machines: []Machine{m}}.HTML())
	for _, want := range []string{`d="M250 0h2"`, `class="unheard" d="M252 0H288`, "box has gone quiet: its last report is 3h old"} {
		if !strings.Contains(html, want) {
			t.Errorf("no %s", want)
		}
	}
}

func TestWhatIsUnheardComesFirstAndWhatWasSeenToAfterOtherProblems(t *testing.T) {
	var got []string
	for _, c := range (Page{Made: noon, Machines: []Machine{
		{Warnings: []string{"warning"}, Jobs: []job{
			{Troubles: []string{"acknowledged"}, Acknowledged: true}, {Troubles: []string{"muted"}, MutedUntil: noon}, {Troubles: []string{"new"}},
		}},
		{Errors: []string{"unreadable"}},
	}}).concerns() {
		got = append(got, c.texts[0])
	}
	if strings.Join(got, " ") != "unreadable new acknowledged muted warning" {
		t.Error(got)
	}
}

func TestAJobIsHeldUpByOneThatCannotSucceed(t *testing.T) {
	ok := &adapters.Run{Outcome: adapters.OK}
	for want, firsts := range map[condition][]job{
		well:   {{InSync: true, LastRun: ok}},
		heldUp: {{Troubles: []string{"failed"}}, {Paused: true}, {Disabled: true}},
	} {
		for _, first := range firsts {
			first.Name = "dump"
			jobs := []job{{InSync: true, LastRun: ok, WaitingFor: []string{"zip"}}, {Name: "zip", InSync: true, WaitingFor: []string{"dump"}}, first}
			if markHeldUp(jobs); jobs[0].condition() != want {
				t.Errorf("after %+v: %v", first, jobs[0].condition())
			}
		}
	}
}

func TestNothingThatIsAmissLooksWell(t *testing.T) {
	for fields, wants := range map[string][]string{
		`"jobs":[{"name":"a","sync":"no: blocked"}]`:                                    {"<b>box</b> 1 job, 1 warning"},
		`"jobs":[{"name":"a","sync":"yes","in_sync":true,"troubles":["a is overdue"]}]`: {`data-name="a" open`, "<p>a is overdue</p>"},
		`"jobs":[],"obligations":[{"message":"It is merged.","failure":"401","next_eval":"next check","next_firing":"2027-01-04T12:00:00Z"}]`: {
			"<b>box</b> 0 jobs, 1 problem", "Will say</span> “It is merged.”", ">next check<",
		},
	} {
		m, err := read(t, `{"made":"2027-01-04T12:00:00Z",`+fields+"}")
		html := string(Page{Made: noon, Machines: []Machine{m, m}}.HTML())
		for _, want := range wants {
			if err != nil || !strings.Contains(html, want) || strings.Contains(html, `aria-label="Well"`) {
				t.Errorf("%s: no %s, or something is well: %v", fields, want, err)
			}
		}
	}
}
