//go:build unix

package obligation

import (
	"slices"
	"strings"
	"testing"

	"keeptime/internal/language"
	"keeptime/internal/obligation/condition"
)

func TestAnApprovalThatCannotBeCarriedOutStaysPending(t *testing.T) {
	for want, test := range map[string]struct {
		change func(*Checker)
		runs   int
	}{
		"no obligations.skill_command": {func(c *Checker) { c.Settings.SkillCommand = nil }, 0},
		"Nothing was written or run":   {func(c *Checker) { c.DryRun = true }, 0},
		"could not be checked again":   {func(c *Checker) { answers(c, "broken") }, 0},
		"out of order":                 {func(*Checker) {}, 1},
	} {
		c, runs := withSkill(t, watched+", action: {type: approve_then_invoke, skill: s}", "echo out of order >&2; exit 1")
		answers(&c, "[{}]")
		scheduled(t, c, language.English, condition.Observation{Holds: true})
		test.change(&c)
		report, err := c.Answer(t.Context(), AnswerRequest{Which: "a", Approve: true})
		var got string
		if err != nil {
			got = err.Error()
		} else if len(report.Events) == 1 {
			got = report.Events[0].Message
		}
		if o := stored(t, c); !strings.Contains(got, want) || (err == nil) != c.DryRun || runs() != test.runs || !o.AwaitsApproval() {
			t.Errorf("want %q; got %q, %d runs, and the notes %+v", want, got, runs(), o.Notes)
		}
	}
}

func TestAnApprovalThatIsNoLongerDueSaysWhy(t *testing.T) {
	for want, change := range map[string][2]string{
		"it is expired":             {"max_fires: 3", "max_fires: 0"},
		"cooling down":              {"max_fires: 3", "last_fired: 2026-04-14T08:00:00Z"},
		"superseded by b":           {"- {id: a,", "- {id: b, created: 2026-04-14T08:00:00Z, status: cancelled, dedup_key: k}\n- {id: a, dedup_key: k,"},
		"not yet begun":             {"04-14 09", "04-15 09"},
		"waiting for its next slot": {"max_fires: 3", "repeat: {cron: '0 9 1 * *'}, last_fired: 2026-04-14T08:00:00Z"},
	} {
		c, runs := withSkill(t, gated+", max_fires: 3, expiry: never", "")
		check(t, c)
		edit(t, c, change[0], change[1])
		report, err := c.Answer(t.Context(), AnswerRequest{Which: "a", Approve: true})
		withdrawn := Event{"a", "x", "", Withdrawn, "Nothing was run: " + want + "."}
		if err != nil || runs() != 0 || !slices.Contains(report.Events, withdrawn) {
			t.Errorf("want %q; got %v, %d runs, %v", want, report.Events, runs(), err)
		}
	}
}

func TestTheQuestionAboutAReplacedActionGivesItsCode(t *testing.T) {
	c, _ := withSkill(t, gated, "")
	first := told(scheduled(t, c, language.English, condition.Observation{}))
	edit(t, c, "deploy", "destroy")
	second := told(scheduled(t, c, language.English, condition.Observation{}))
	if strings.Contains(first, "--code") || !strings.Contains(second, "approve a --code "+stored(t, c).Code()) {
		t.Errorf("the owner was asked %q, then %q", first, second)
	}
}

// Another answer, or an edit, may come between the first reading and the one under the lock.
func TestADeclineThatComesSecondCountsNoFire(t *testing.T) {
	c, _ := withSkill(t, gated, "")
	files, _ := c.Read(c.Stores...)
	for _, id := range []string{"a", "deleted"} {
		d := decision{pass: &pass{Checker: c}, file: files[0]}
		if err := d.dismiss(id, true); err == nil || files[0].Changed() {
			t.Errorf("%s: got %v, %v", id, d.Events, err)
		}
	}
}
