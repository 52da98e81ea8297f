package pulse

import (
	"strings"
	"testing"
	"time"

	"keeptime/internal/base/clock"
	"keeptime/internal/base/safefile"
	"keeptime/internal/workspace"
)

func TestAnswersFromProjectFiles(t *testing.T) {
	const acme = "project: Acme\nstatus: active\nsummary: Moving the billing.\n"
	for name, c := range map[string]struct {
		files        map[string]string
		id, question string
		has, lacks   string
	}{
		"a marker as an item of its own": {
			files: map[string]string{"acme": acme + "commitments:\n- what: Agree terms\n- share: false\n"},
			id:    "acme", question: "Status and commitments?", has: "Status of Acme", lacks: "terms",
		},
		"an opinion after the status": {
			files: map[string]string{"acme": "status: on hold - we would rather drop them\nrisk_level: high, two sites are late\n"},
			id:    "acme", question: "Status?", has: "on hold (risk high, two sites are late)", lacks: "drop",
		},
		"finished commitments": {
			files: map[string]string{"acme": acme + `commitments: [{what: Plan, due: 2020-01-01, status: Done.}, {what: Demo, due: 2020-01-01, done: true},
				{what: Audit, status: done (sent Monday)}, {what: Runbook, due: 2020-01-01, status: not done}]`},
			id: "acme", question: "What is open?", has: "answered: Open commitment: Runbook (due 2020-01-01, overdue)\nStatus",
		},
		"a renamed copy from a machine in lower case": {
			files: map[string]string{"acme": acme, "acme-laptop": "project: Acme Billing\nsummary: Moving the billing.\nshare: false\n"},
			id:    "acme", question: "Status?", has: "declined", lacks: "billing",
		},
		"a private project with a longer slug": {
			files: map[string]string{"acme": acme, "acme-renewal": "project: Acme Renewal\nsummary: New terms.\nshare: false\n"},
			id:    "acme", question: "Status?", has: "Moving the billing",
		},
		"another project with capitals in its slug": {
			files: map[string]string{"acme": acme, "acme-EU": "project: Acme Europe\nsummary: Opening in Lyon.\n"},
			id:    "acme-EU", question: "Status?", has: "Lyon", lacks: "billing",
		},
		"a private name in the question": {
			files:    map[string]string{"berger-disciplinary": "share: false\n"},
			question: "How is the Berger disciplinary going?", has: noProjectText,
		},
		"a name that only says it is private": {
			files: map[string]string{"secret-plan": "share: false\n"},
			id:    "secret-plan", question: "Status?", has: "declined",
		},
		"a private name as the id": {
			files: map[string]string{"berger-disciplinary": "status: active\n"},
			id:    "berger-disciplinary", question: "Status?", has: noProjectText,
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := &Pulse{Config: &workspace.Config{}, Clock: clock.Clock{Fixed: time.Date(2027, 1, 13, 12, 0, 0, 0, time.UTC)}, home: t.TempDir(), handle: "ann"}
			for slug, content := range c.files {
				if err := safefile.Write(p.path("projects", slug+".yaml"), []byte(content)); err != nil {
					t.Fatal(err)
				}
			}
			folder, err := p.listProjects()
			if err != nil {
				t.Fatal(err)
			}
			d, err := p.draftAnswer(t.Context(), folder, message{ProjectID: c.id, Task: c.question})
			got := string(d.Status) + ": " + d.Result
			if err != nil || !strings.Contains(got, c.has) || c.lacks != "" && strings.Contains(got, c.lacks) {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
}
