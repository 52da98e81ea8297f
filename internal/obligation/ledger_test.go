package obligation

import (
	"path/filepath"
	"strings"
	"testing"

	"keeptime/internal/base/yamlfile"
	"keeptime/internal/config"
	"keeptime/internal/obligation/gh"
	"keeptime/internal/obligation/predicate"
)

const entry = "{id: ob-20260413-001, condition: {type: time, after: 2026-04-01}}"

// Each holds one obligation that is due, and some a closed one that is old enough to archive.
var layouts = []string{
	"- " + entry, "[" + entry + "]", "obligations:\n  - " + entry + "\narchive: []\n", "archive:\nobligations:\n- " + entry + "\n...\n",
	"---\n# list\n  - " + entry + "\n  - {id: ob-20200101-001, status: expired}\n# end\n",
	"-\n  id: ob-20260413-001\n  condition:\n    type: time\n    after: 2026-04-01\n  note: |+\n\n    # text\n\n- id: ob-20200101-001\n  status: resolved\n",
	"\uFEFF- status: active\r\n  condition: {type: time,\r\n    after: 2026-04-01}\r\n  expiry: +2w\r\narchive:\r\n- id: a\r\n",
	"- &old {id: ob-20200101-001, status: expired, condition: &c {type: time, after: 2026-04-01}}\n- <<: *old\n  id: ob-20260413-001\n  status: active\n",
	"-   fired_count:\n    last_fired: ~ # never\n    condition: {type: time, after: 2026-04-01}\n    expiry:\n",
	`{"obligations": [{"condition": {"type": "time", "after": "2026-04-01"}}, {"id": "ob-20200101-001", "status": "expired"}]}`,
}

// checkOnce makes a pass in memory, adds an entry, and reads the result again.
func checkOnce(t *testing.T, source string) (r report, before, after *ledger, err error) {
	store := Store{Path: filepath.Join(string(filepath.Separator), "nowhere", "obligations.yaml")}
	before, err = store.parse([]byte(source), monday)
	if err != nil {
		return r, nil, nil, err
	}
	p := pass{Watcher: Watcher{Config: &config.Config{}}, here: func() gh.Checkout { return gh.Checkout{} }}
	r = p.decide(before)
	before.list().Append(yamlfile.Object(given("id", "added"), given("status", "cancelled")))
	data, err := before.file.Bytes()
	if err != nil {
		return r, nil, nil, err
	}
	after, err = store.parse(data, monday)
	if err != nil {
		t.Fatalf("%q became %q: %v", source, data, err)
	}
	if again := p.decide(after); len(after.entries)+len(after.archived) != len(before.entries)+len(before.archived)+1 || again.Failed > r.Failed {
		t.Fatalf("%q became %q", source, data)
	}
	return r, before, after, nil
}

func TestEveryLayoutIsReadAndWritten(t *testing.T) {
	for _, source := range layouts {
		r, _, after, err := checkOnce(t, source)
		if err != nil || r.Fired != 1 || len(after.open()) != 1 || after.open()[0].firedCount != 1 || after.open()[0].expiry.relative {
			t.Errorf("%q: %+v, %v", source, r, err)
		}
	}
	for _, source := range []string{"", "# none yet", "---\n", "[]", "null\n", "{}", "obligations:\n", "archive: []", "[]\narchive:\n- id: a\n"} {
		if _, _, after, err := checkOnce(t, source); err != nil || len(after.entries) != 1 {
			t.Errorf("%q: %v", source, err)
		}
	}
}

func TestSavingTheExpiryKeepsAComment(t *testing.T) {
	_, before, _, err := checkOnce(t, "- condition: {type: time, after: 2026-04-01}\n  expiry: +14d  # until the launch\n")
	if err != nil {
		t.Fatal(err)
	}
	if data, _ := before.file.Bytes(); !strings.Contains(string(data), "  expiry: # until the launch\n") {
		t.Errorf("got:\n%s", data)
	}
}

func TestNeedsClosedPR(t *testing.T) {
	for source, want := range map[string]bool{
		"state == 'MERGED'": true, "state == 'MERGED' AND title contains 'x'": true, "mergedAt is not null": true, "state != 'OPEN'": true,
		"state != 'MERGED'": false, "state == 'OPEN'": false, "result_count > 0": false, "reviewDecision is null": false,
	} {
		if p, _ := predicate.Parse(source); needsClosedPR(p) != want {
			t.Errorf("%s: want %t", source, want)
		}
	}
}

func FuzzStore(f *testing.F) {
	for _, source := range layouts {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) { _, _, _, _ = checkOnce(t, source) })
}
