package predicate

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestConditionsOnAListHoldForOneItem(t *testing.T) {
	const pull = `{"state": "OPEN", "labels": [{"name": "bug"}, {"name": "ui"}], "none": [],
		"reviews": [
			{"author": {"login": "alice"}, "state": "COMMENTED", "n": 1, "edited": false},
			{"author": {"login": "bob"}, "state": "APPROVED", "n": 9, "edited": true},
			{"author": {"login": "cy"}, "state": "APPROVED", "n": 9, "edited": false}],
		"commits": [
			{"oid": "a", "authors": [{"login": "ann", "email": "1"}, {"login": "bob", "email": "2"}]},
			{"oid": "b", "authors": [{"login": "cy", "email": "3"}]}]}`
	for source, want := range map[string]bool{
		`reviews.author == 'alice' AND reviews.state == 'APPROVED'`:                               false,
		`reviews.author.login == 'bob' AND reviews.state == 'APPROVED'`:                           true,
		`reviews.author == 'alice' AND state == 'OPEN' AND reviews.state == 'APPROVED'`:           false,
		`(reviews.author == 'alice' AND state == 'OPEN') AND (reviews.state == 'APPROVED')`:       false,
		`reviews.author == 'alice' AND (reviews.state == 'APPROVED' OR reviews.state == 'X')`:     false,
		`reviews.author == 'bob' AND reviews.state != 'APPROVED'`:                                 false,
		`reviews.author == 'alice' AND reviews.edited`:                                            false,
		`reviews.n > 2 AND reviews.n < 8`:                                                         false,
		`NOT (reviews.author == 'alice' AND reviews.state == 'APPROVED')`:                         true,
		`none.a == 1 AND none.b == 2`:                                                             false,
		`commits.oid == 'a' AND commits.authors.login == 'cy'`:                                    false,
		`commits.authors.login == 'ann' AND commits.authors.email == '2'`:                         false,
		`commits.oid == 'a' AND commits.authors.login == 'bob' AND commits.authors.email == '2'`:  true,
		`reviews.0.author == 'alice' AND reviews.author == 'bob' AND reviews.state == 'APPROVED'`: true,

		// A field that is picked twice is about two items.
		`labels.name == 'bug' AND labels.name == 'ui'`:                                                                               true,
		`labels contains 'bug' AND labels contains 'ui'`:                                                                             true,
		`reviews.state == 'APPROVED' AND reviews.author == 'bob' AND reviews.author == 'cy'`:                                         true,
		`reviews.state == 'APPROVED' AND reviews.author == 'bob' AND reviews.author == 'alice'`:                                      false,
		`(reviews.author == 'bob' AND reviews.state == 'APPROVED') AND (reviews.author == 'alice' AND reviews.state == 'COMMENTED')`: true,
		`reviews.author == 'bob' AND reviews.state == 'COMMENTED' AND reviews.author == 'alice' AND reviews.state == 'APPROVED'`:     false,

		// A negation is about every item.
		`reviews.author == 'bob' AND reviews.n == 9 AND NOT reviews.state == 'COMMENTED'`:   false,
		`reviews.author == 'bob' AND reviews.n == 9 AND reviews.state not in ('COMMENTED')`: false,
		`reviews.author == 'bob' AND reviews.state not in ('DISMISSED')`:                    true,
	} {
		if got := evaluate(t, source, pull); got != strconv.FormatBool(want) {
			t.Errorf("%s: got %s", source, got)
		}
	}
}

// A list inside a row gives the same verdict as its items do when they are rows of their own.
func TestAListInARowIsJudgedLikeRows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var items, conditions []string
		for range 1 + random.IntN(4) {
			items = append(items, fmt.Sprintf(`{"a": %d, "b": %d, "c": %d}`, random.IntN(3), random.IntN(3), random.IntN(3)))
		}
		for _, field := range []string{"a", "b", "c"}[:1+random.IntN(3)] {
			conditions = append(conditions, fmt.Sprint("list.", field, []string{" == ", " != ", " < ", " >= "}[random.IntN(4)], 1+random.IntN(2)))
		}
		list, source := "["+strings.Join(items, ",")+"]", strings.Join(conditions, " AND ")
		if got, want := evaluate(t, source, `{"list": `+list+`}`), evaluate(t, strings.ReplaceAll(source, "list.", ""), list); got != want {
			t.Fatalf("%s on %s: got %s, want %s", source, list, got, want)
		}
	}
}
