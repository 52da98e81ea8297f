package page

import (
	"fmt"
	"slices"
	"strings"

	"keeptime/internal/base/clock"
	"keeptime/internal/base/text"
)

// concern is one thing that needs attention.
type concern struct {
	machine  string
	job      *job // nil if it is about no one job
	text     string
	isBroken bool // and not a mere warning
}

// concerns lists the machines that are not heard from, what is broken, and then the warnings.
func (p Page) concerns() []concern {
	var silent, broken, warnings []concern
	for _, m := range p.Machines {
		said := map[string]bool{}
		add := func(to *[]concern, j *job, texts ...string) {
			for _, s := range texts {
				if !said[s] && s != "" {
					said[s], *to = true, append(*to, concern{m.Name, j, s, to != &warnings})
				}
			}
		}
		add(&silent, nil, p.silence(m))
		add(&broken, nil, m.Errors...)
		for i := range m.Jobs {
			j := &m.Jobs[i]
			add(&broken, j, j.Troubles...)
			if j.Flapping && len(j.Troubles) == 0 {
				add(&warnings, j, j.Name+" is flapping: it keeps failing and recovering")
			}
			if j.Unusual != "" {
				add(&warnings, j, fmt.Sprintf("%s had an unusually %s run; it usually takes %s", j.Name, j.Unusual, took(j.UsualMS)))
			}
			if !j.InSync {
				add(&warnings, j, fmt.Sprintf("%s is not as declared (%s); see `reconcile plan`", j.Name, strings.TrimPrefix(j.Sync, "no: ")))
			}
		}
		for _, o := range m.Obligations {
			if o.Failure != "" {
				add(&broken, nil, fmt.Sprintf("The watch %s cannot be checked: %s", o.Name, o.Failure))
			}
			if o.Pending {
				add(&warnings, nil, o.Name+" waits for your approval")
			}
		}
		add(&warnings, nil, slices.Concat(m.Unread, m.Warnings)...)
	}
	return slices.Concat(silent, broken, warnings)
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
	broken := len(slices.DeleteFunc(slices.Clone(all), func(c concern) bool { return !c.isBroken }))
	switch {
	case broken == 1:
		return "1 problem needs attention"
	case broken > 1:
		return text.Count(broken, "problem") + " need attention"
	case len(all) > 0:
		return "No job is failing, but see " + text.Count(len(all), "warning")
	}
	return "Nothing needs attention"
}

func (p Page) attention() markup {
	const shown = 8
	item := func(c concern) markup {
		what := prose(c.text)
		if c.job != nil {
			if rest, isNamed := strings.CutPrefix(c.text, c.job.Name); isNamed {
				what = h(`<a href="#%s">%s</a>%s`, c.job.id, c.job.Name, prose(rest))
			}
		}
		state := warned
		if c.isBroken {
			state = failing
		}
		return h(`<li>%s<span>%s%s</span></li>`, state.icon(), when(!strings.HasPrefix(c.text, c.machine+" has ") || c.job != nil, p.machineTag(c.machine)), what)
	}
	all := p.concerns()
	first, rest := all[:min(shown, len(all))], all[min(shown, len(all)):]
	return when(len(all) > 0, h(`<section id="attention" class="card" aria-label="Needs attention"><ul>%s</ul>%s</section>`, each(first, item),
		when(len(rest) > 0, h(`<details><summary>%d more</summary><ul>%s</ul></details>`, len(rest), each(rest, item)))))
}
