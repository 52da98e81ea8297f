package watch

import (
	"strings"

	"keeptime/internal/english/sentence"
	"keeptime/internal/language"
	"keeptime/internal/obligation/condition"
	"keeptime/internal/obligation/predicate"
)

const sprintQuery = "assignee = currentUser() AND sprint in openSprints()"

var unstarted = sentence.Test{State: sentence.InStatus, Value: "To Do"}

var (
	sayAssignedTo = say("assigned to %s", "назначен на %s")
	sayUnstarted  = say("{count} sprint tickets still in To Do. Consider swarming them.", "Задач спринта всё ещё в To Do: {count}. Возможно, стоит взяться за них вместе.")
)

// jiraTest returns a test as a JQL term or else as a predicate, and what it says of the ticket after "is".
func jiraTest(test sentence.Test) (term, check string, words language.Text) {
	either := func(is, isNot string) string {
		if test.Not {
			return isNot
		}
		return is
	}
	value := predicate.Quote(test.Value)
	switch {
	case test.State == sentence.InStatus:
		return either("status = ", "status != ") + value, "", say("%s", "в статусе %s").With(test.Value)
	case test.State == sentence.Closed:
		return either("statusCategory = Done", "statusCategory != Done"), "", say("finished", "в конечном статусе").With()
	case test.State == sentence.Labelled:
		return "", either("", "NOT ") + "labels contains " + value, say("labelled %s", "отмечен меткой %s").With(test.Value)
	case test.Value == "" && test.Not:
		return "", "assignee is null", say("assigned", "назначен").With()
	case test.Value == "":
		return "", "assignee is not null", sayAssignedTo.With("{assignee}")
	case test.Value == sentence.Me:
		return either("assignee = currentUser()", "(assignee != currentUser() OR assignee is EMPTY)"), "", sayAssignedTo.With(person(test.Value))
	}
	return "", either("", "NOT ") + "assignee contains " + value, sayAssignedTo.With(either("{assignee}", test.Value))
}

// jiraProbe asks whether all the tests hold.
func jiraProbe(target sentence.Target, tests []sentence.Test, event bool, l language.Language) probe {
	terms := []string{"key = " + target.ID}
	var predicates, words []string
	for _, test := range tests {
		term, check, said := jiraTest(test)
		if term != "" {
			terms = append(terms, term)
		} else {
			predicates = append(predicates, check)
		}
		phrase := say("is %s", "%s")
		if test.Not && event {
			phrase = say("is no longer %s", "больше не %s")
		} else if test.Not {
			phrase = say("is still not %s", "всё ещё не %s")
		}
		words = append(words, l.Say(phrase, said))
	}
	p := probe{kind: condition.Jira, predicate: joinPredicates(predicates, "AND"), opposite: "result_count == 0", says: statement(target, l.And(words...))}
	if p.predicate != "" {
		p.opposite += " OR NOT (" + p.predicate + ")"
	}
	if target.Kind == sentence.Sprint {
		terms[0], p.says = sprintQuery, sprintStatement(tests, l)
	}
	p.query = strings.Join(terms, " AND ")
	return p
}

// sprintStatement says what some of the sprint's tickets are.
func sprintStatement(tests []sentence.Test, l language.Language) string {
	if tests[0] == unstarted {
		return l.Say(sayUnstarted)
	}
	var words []string
	for _, test := range tests {
		_, _, said := jiraTest(test)
		if test.State == sentence.InStatus && !strings.HasPrefix(test.Value, "In ") {
			said = say("in %s", "%s").With(said)
		}
		if test.Not {
			said = say("not %s", "не %s").With(said)
		}
		words = append(words, said.In(l))
	}
	return l.Say(say("{count} sprint tickets are %s.", "Задач спринта %s: {count}."), l.And(words...))
}
