package obligation

import (
	"strings"

	"keeptime/internal/english/sentence"
)

const noTickets = "result_count == 0"

// quoted quotes a text for JQL or for a predicate.
func quoted(s string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(s) + "'"
}

// jiraTest returns a test as a JQL term or as a predicate, and what it says of the ticket after "is".
func jiraTest(test sentence.Test) (term, predicate, words string) {
	either := func(is, isNot string) string {
		if test.Not {
			return isNot
		}
		return is
	}
	switch {
	case test.State == sentence.InStatus:
		return either("status = ", "status != ") + quoted(test.Value), "", test.Value
	case test.State == sentence.Closed:
		return either("statusCategory = Done", "statusCategory != Done"), "", "finished"
	case test.State == sentence.Labelled:
		return "", either("", "NOT ") + "labels contains " + quoted(test.Value), "labelled " + test.Value
	case test.Value == "":
		return "", either("assignee is not null", "assignee is null"), either("assigned to {assignee}", "assigned")
	case test.Value == sentence.Me:
		return either("assignee = currentUser()", "(assignee != currentUser() OR assignee is EMPTY)"), "", "assigned to you"
	}
	return "", either("", "NOT ") + "assignee contains " + quoted(test.Value), "assigned to " + either("{assignee}", test.Value)
}

// jiraProbe asks whether all the tests hold.
func jiraProbe(target sentence.Target, tests []sentence.Test, event bool) probe {
	terms := []string{"key = " + target.ID}
	if target.Kind == sentence.Sprint {
		terms = []string{"assignee = currentUser() AND sprint in openSprints()"}
	}
	var predicates, words, sprintWords []string
	for _, test := range tests {
		term, predicate, said := jiraTest(test)
		if term != "" {
			terms = append(terms, term)
		} else {
			predicates = append(predicates, predicate)
		}
		sprintWords = append(sprintWords, sprintWord(test, said))
		switch {
		case !test.Not:
			words = append(words, "is "+said)
		case event:
			words = append(words, "is no longer "+said)
		default:
			words = append(words, "is still not "+said)
		}
	}
	p := probe{kind: jqlQuery, query: strings.Join(terms, " AND "), predicate: joinPredicates(predicates, "AND"), opposite: noTickets, says: statement(target, words)}
	if p.predicate != "" {
		p.opposite += " OR NOT (" + p.predicate + ")"
	}
	if target.Kind == sentence.Sprint {
		p.says = "{count} sprint tickets are " + strings.Join(sprintWords, " and ") + "."
		if tests[0] == unstartedTest {
			p.says = "{count} sprint tickets still in To Do. Consider swarming them."
		}
	}
	return p
}

var unstartedTest = sentence.Test{State: sentence.InStatus, Value: "To Do"}

// sprintWord says what some of the sprint's tickets are.
func sprintWord(test sentence.Test, said string) string {
	if test.State == sentence.InStatus && !strings.HasPrefix(said, "In ") {
		said = "in " + said
	}
	if test.Not {
		return "not " + said
	}
	return said
}
