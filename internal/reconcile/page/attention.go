package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/base/clock"
	"keeptime/internal/base/text"
)

// urgency orders what needs attention.
type urgency int

const (
	unheard urgency = iota // a machine whose news is old or incomplete, and may hide anything
	broken
	seenTo // broken, but muted or acknowledged
	warning
)

// concern is one thing that needs attention. A job is at most one.
type concern struct {
	urgency
	machine string
	job     *job     // nil if it is about no one job
	texts   []string // at least one
}

func (c concern) isProblem() bool { return c.urgency < warning }

// concerns lists those of all machines, the most urgent first.
func (p Page) concerns() (all []concern) {
	for _, m := range p.Machines {
		all = append(all, p.concernsOf(m)...)
	}
	slices.SortStableFunc(all, func(a, b concern) int { return cmp.Compare(a.urgency, b.urgency) })
	return all
}

func (p Page) concernsOf(m Machine) (all []concern) {
	said := map[string]bool{"": true}
	add := func(u urgency, texts ...string) {
		for _, s := range texts {
			if !said[s] {
				said[s], all = true, append(all, concern{u, m.Name, nil, []string{s}})
			}
		}
	}
	add(unheard, p.silence(m))
	add(unheard, m.Errors...)
	if m.Unscheduled != "" {
		add(broken, "Nothing is scheduled to check the reminders and watches: "+m.Unscheduled)
	}
	for _, o := range m.Obligations {
		if o.Failure != "" {
			add(broken, fmt.Sprintf("The watch %s cannot be checked: %s", o.Name, o.Failure))
		}
		if o.Pending {
			add(warning, o.Name+" waits for your approval")
		}
	}
	for i, j := range m.Jobs {
		if texts := j.findings(); len(texts) > 0 {
			all = append(all, concern{j.urgency(), m.Name, &m.Jobs[i], texts})
		}
		for _, s := range j.Troubles { // which the machine's warnings repeat
			said[s] = true
		}
	}
	add(warning, slices.Concat(m.Unread, m.Warnings)...)
	return all
}

// findings are all that is amiss with a job.
func (j job) findings() []string {
	texts := slices.Clone(j.Troubles)
	if j.Unusual != "" {
		texts = append(texts, fmt.Sprintf("%s had an unusually %s run; it usually takes %s", j.Name, j.Unusual, took(j.UsualMS)))
	}
	if !j.InSync {
		texts = append(texts, fmt.Sprintf("%s is not as declared (%s); see `reconcile plan`", j.Name, strings.TrimPrefix(j.Sync, "no: ")))
	}
	return texts
}

func (j job) urgency() urgency {
	switch {
	case len(j.Troubles) == 0:
		return warning
	case j.Acknowledged, !j.MutedUntil.IsZero():
		return seenTo
	}
	return broken
}

func problemsAmong(concerns []concern) (count int) {
	for _, c := range concerns {
		if c.isProblem() {
			count++
		}
	}
	return count
}

func (p Page) isQuiet(m Machine) bool { return !m.StaleAt.IsZero() && p.Made.After(m.StaleAt) }

// silence says that a machine's news cannot be trusted to be fresh, or is "".
func (p Page) silence(m Machine) string {
	switch {
	case p.isQuiet(m):
		return fmt.Sprintf("%s has gone quiet: its last report is %s old", m.Name, roughly(p.Made.Sub(m.Made)))
	case clock.InFuture(m.Made, p.Made):
		return fmt.Sprintf("%s has a clock that is %s ahead, so it could go quiet unnoticed", m.Name, roughly(m.Made.Sub(p.Made)))
	}
	return ""
}

// Quiet has a line for each machine that has gone quiet.
func (p Page) Quiet() (lines []string) {
	for _, m := range p.Machines {
		if line := p.silence(m); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// Verdict sums the page up in a few words.
func (p Page) Verdict() string {
	all := p.concerns()
	switch problems := problemsAmong(all); {
	case problems == 1:
		return "1 problem needs attention"
	case problems > 1:
		return text.Count(problems, "problem") + " need attention"
	case len(all) > 0:
		return "No job is failing, but see " + text.Count(len(all), "warning")
	}
	return "Nothing needs attention"
}

func (p Page) attention() markup {
	const shown = 8
	item := func(c concern) markup {
		what := prose(c.texts[0])
		if c.job != nil {
			if rest, isNamed := strings.CutPrefix(c.texts[0], c.job.Name); isNamed {
				what = h(`<a href="#%s">%s</a>%s`, c.job.id, c.job.Name, prose(rest))
			}
			what += p.tags(*c.job) + each(c.texts[1:], func(s string) markup { return h("<small>%s</small>", prose(s)) })
		}
		state := warned
		if c.isProblem() {
			state = failing
		}
		return h(`<li>%s<span>%s%s</span></li>`, state.icon(), p.machineTag(c.machine), what)
	}
	all := p.concerns()
	first, rest := all[:min(shown, len(all))], all[min(shown, len(all)):]
	return when(len(all) > 0, h(`<section id="attention" class="card" aria-label="Needs attention"><ul>%s</ul>%s</section>`, each(first, item),
		when(len(rest) > 0, h(`<details><summary>%d more</summary><ul>%s</ul></details>`, len(rest), each(rest, item)))))
}
