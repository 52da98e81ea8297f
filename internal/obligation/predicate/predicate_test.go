package predicate

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"
)

const pulls = `[
 {"n": 1, "state": "OPEN", "review": "", "draft": true, "title": "Fix it AND more", "author": {"login": "ann"}, "labels": [], "at": "2026-04-13T09:00:00.000+0900"},
 {"n": 20, "state": "MERGED", "review": "APPROVED", "draft": false, "title": "it's", "author": null, "labels": [{"name": "bug"}, {"name": "ui"}], "at": null}]`

func evaluate(t testing.TB, source, data string) string {
	t.Helper()
	var decoded any
	if err := json.Unmarshal([]byte(data), &decoded); err != nil {
		t.Fatal(err)
	}
	p, err := parse(source)
	if err != nil {
		return err.Error()
	}
	_, holds, err := p.Match(FromJSON(decoded))
	if err != nil {
		return err.Error()
	}
	return strconv.FormatBool(holds)
}

var cases = map[string]string{
	`review == 'REVIEW_REQUIRED' OR review is null`: "true", `review IS NOT NULL and n == 1`: "false", `review == ""`: "true",
	`state == "OPEN" AND review == 'APPROVED'`: "false", `state = ‘merged’ && n >= 20`: "true", `NOT state == 'OPEN' AND n < 5`: "false",
	`not (n > 0 or draft)`: "false", `n == 20 or n == 1 and n == 2`: "true", `draft and !(n != 1)`: "true", `draft == false AND n <= 3`: "false",
	`n > 3 and n < 100.5`: "true", `n in (2, 3)`: "false", `state in ['CLOSED', "MERGED"]`: "true", `state not in ('OPEN', 'MERGED')`: "false",
	`title contains 'it and MORE'`: "true", `title == 'it\'s'`: "true", `labels contains 'bug'`: "true", `labels.name contains 'bu'`: "false",
	`'ui' in labels.name`: "true", `labels is empty AND n == 1`: "true", `labels.0.name == 'bug'`: "true", `author.login == 'ann'`: "true",
	`author.login is null`: "true", `result_count == 2`: "true", `at < '2026-04-13T00:00:01Z'`: "true", `at > '2026-04-13 01:00'`: "false",
	`n > 0 OR stat == 'x'`: `field "stat"; did you mean "state"`, `author.nam == 'x'`: "does not return", `state == OPEN`: `field "OPEN"`,
	`state > 5`: "no order", `at > 2026-04-13`: "in quotes", `n ==`: "ends where", `(n == 1`: "brackets", `n == 1 n == 2`: "brackets",
	`title == 'open`: "not closed", `n + 1 == 2`: "stands where", `len(title) > 0`: "stands where", ``: "brackets",
	`n == 1)`: "brackets", `n == 1 and`: "brackets", `()`: "brackets", `n > 0 or state > 5`: "true", `n < 0 and state > 5`: "false",
}

func TestPredicates(t *testing.T) {
	for source, want := range cases {
		if got := evaluate(t, source, pulls); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
}

func TestNoRowSatisfiesAFieldOfAnEmptyList(t *testing.T) {
	for source, want := range map[string]string{
		`review is null`: "false", `NOT state == 'OPEN'`: "false", `result_count == 0`: "true", `result_count == 0 OR state == 'OPEN'`: "true",
	} {
		if got := evaluate(t, source, "[]"); got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
}

func FuzzPredicate(f *testing.F) {
	for source := range cases {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		got := evaluate(t, source, pulls)
		if strings.Contains(got, "runtime error") || strings.Contains(got, "reflect") {
			t.Fatalf("%q: %s", source, got)
		}
		if (got == "true" || got == "false") && len(source) < maxLength/2 && evaluate(t, "NOT NOT ("+source+")", pulls) != got {
			t.Fatalf("%q changes its meaning in brackets", source)
		}
	})
}

func TestAListThatWasCutOff(t *testing.T) {
	for _, c := range []struct {
		source  string
		history bool
		want    string
	}{
		{"result_count > 0", false, "true"},
		{"result_count == 0", false, "false"},
		{"result_count > 1000", true, "error"},
		{"result_count == 1500", true, "error"},
		{"state == 'OPEN'", false, "true"},
		{"state == 'MERGED'", false, "error"},
		{"state == 'MERGED'", true, "false"},
	} {
		p, err := Parse(c.source)
		if err != nil {
			t.Fatal(err)
		}
		_, holds, err := p.Match(Result{Rows: []Row{{"state": "OPEN"}}, Count: 1000, Cut: true, History: c.history})
		got := strconv.FormatBool(holds)
		if err != nil {
			got = "error"
		}
		if got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
