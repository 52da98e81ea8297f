// Package page makes one self-contained web page from the `status --json` of one or more machines.
package page

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/schedule"
)

var (
	//go:embed page.css
	style markup
	//go:embed page.js
	script markup
)

const opening = `<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="generator" content="Keeptime">`

// IsPage reports whether a file's content is a page that this package has made.
func IsPage(content []byte) bool { return bytes.HasPrefix(content, []byte(opening)) }

// Page is all that a page is made from.
type Page struct {
	Made, StaleAt time.Time
	Machines      []Machine

	zone *time.Location // of every time that is shown
}

// SetStaleAfter gives the page and each machine's news the same time to live.
func (p *Page) SetStaleAfter(life time.Duration) {
	p.StaleAt = p.Made.Add(life)
	for i, m := range p.Machines {
		if !m.Made.IsZero() {
			p.Machines[i].StaleAt = m.Made.Add(life)
		}
	}
}

// HTML renders the page. Its policy lets the browser load nothing, and run no script but the page's own.
func (p Page) HTML() []byte {
	p.Machines = slices.Clone(p.Machines)
	zone, jobs, names := "", 0, map[string]int{}
	for i := range p.Machines {
		m := &p.Machines[i]
		if names[m.Name]++; names[m.Name] > 1 { // two workspaces on one machine
			m.Name += fmt.Sprintf(" (%d)", names[m.Name])
		}
		zone, m.Jobs = cmp.Or(zone, m.Zone), inChainOrder(m.Jobs)
		markHeldUp(m.Jobs)
		for n := range m.Jobs {
			jobs++
			m.Jobs[n].id = h("job-%d", jobs)
		}
	}
	p.zone = schedule.ZoneOrUTC(zone)
	where := text.Count(len(p.Machines), "machine")
	if len(p.Machines) == 1 {
		where = p.Machines[0].Name
	}
	digest := sha256.Sum256([]byte(script))
	return []byte(h(opening+`
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-%s'">
<meta name="viewport" content="width=device-width, initial-scale=1"><meta name="robots" content="noindex"><link rel="icon" href="data:,">
<title>%s · %s · Keeptime</title><style>%s</style></head><body>
<p id="stale" role="alert" data-made="%s" data-stale="%s" hidden><b>This page is out of date.</b> It was made <span></span>, and jobs may have failed since.</p>
<header><p class="brand"><b>Keeptime</b> %s on %s</p><h1>%s</h1>
<p class="dim">Made %s<span id="age"></span>, and good until %s. Times are in %s.</p></header>
<main>%s</main><script>%s</script></body></html>
`, base64.StdEncoding.EncodeToString(digest[:]), p.Verdict(), where, style, p.Made.UnixMilli(), p.StaleAt.UnixMilli(),
		text.Count(jobs, "job"), where, p.Verdict(), p.Made.In(p.zone).Format("Monday 2 January 2006 at 15:04"), p.time(p.StaleAt), p.zone,
		p.attention()+p.machines()+when(jobs > 0, p.timelines()+p.jobs())+p.obligations()+p.messages(), script))
}

func (p Page) hasSeveral() bool { return len(p.Machines) > 1 }

func (p Page) machineTag(name string) markup {
	return when(p.hasSeveral(), h(`<span class="tag">%s</span> `, name))
}

// byMachine joins the rows of each machine, under its name if there are several.
func (p Page) byMachine(rows func(Machine) markup) markup {
	return each(p.Machines, func(m Machine) markup {
		body := rows(m)
		quiet := when(p.isQuiet(m), h(` <span class="tag bad">quiet since %s</span>`, p.time(m.Made)))
		return when(body != "", when(p.hasSeveral() || quiet != "", h(`<h3>%s%s</h3>`, m.Name, quiet))+body)
	})
}

func (p Page) machines() markup {
	return when(p.hasSeveral(), h(`<section id="machines" aria-label="Machines"><ul>%s</ul></section>`, each(p.Machines, func(m Machine) markup {
		concerns := p.concernsOf(m)
		state, words := well, text.Count(len(m.Jobs), "job")
		switch {
		case len(m.Errors) > 0:
			state, words = failing, "could not be read in full"
		case p.isQuiet(m):
			state, words = failing, "gone quiet"
		case problemsAmong(concerns) > 0:
			state, words = failing, words+", "+text.Count(problemsAmong(concerns), "problem")
		case len(concerns) > 0:
			state, words = warned, words+", "+text.Count(len(concerns), "warning")
		}
		return h(`<li class="card">%s<div><b>%s</b> %s<small>%s</small></div></li>`, state.icon(), m.Name, words,
			when(!m.Made.IsZero(), "Reported "+p.time(m.Made)))
	})))
}

func (p Page) obligations() markup {
	rows := p.byMachine(func(m Machine) markup {
		return each(m.Obligations, func(o obligation) markup {
			next := h("%s", o.NextEval)
			if o.NextFiring.After(m.Made) {
				next = p.time(o.NextFiring)
			}
			what := h("%s", o.Name)
			if o.Message != "" { // which is not true yet
				what = h(`<span class="dim">Will say</span> “%s”`, o.Message)
			}
			return h(`<div class="item"><div>%s%s<small>%s</small>%s</div><span class="dim">%s</span></div>`,
				what, when(o.Pending, ` <span class="tag">waits for approval</span>`), cmp.Or(o.When, o.Condition),
				when(o.Failure != "", h(`<small class="bad">Cannot be checked: %s</small>`, prose(o.Failure))), next)
		})
	})
	return h(`<section id="obligations"><h2>Reminders and watches</h2><div class="card">%s</div></section>`, cmp.Or(rows, none))
}

const none markup = `<p class="item dim">None.</p>`

func (p Page) messages() markup {
	const shown = 50
	rows := p.byMachine(func(m Machine) markup {
		return each(m.Messages[:min(shown, len(m.Messages))], func(msg message) markup {
			return h(`<div class="item"><div><span class="said">%s</span><small>%s%s, to %s</small>%s</div><span class="dim">%s</span></div>`,
				msg.Text, msg.Name, when(msg.Job != "", h(" from %s", msg.Job)), msg.Channel,
				when(msg.Error != "", h(`<small class="bad">Not delivered: %s</small>`, msg.Error)), p.time(msg.Queued))
		}) + when(len(m.Messages) > shown, h(`<p class="item dim">And %d more.</p>`, len(m.Messages)-shown))
	})
	return h(`<section id="messages"><h2>Unsent messages</h2><div class="card">%s</div></section>`, cmp.Or(rows, none))
}

// time writes a moment so that it stays true however late the page is read.
func (p Page) time(t time.Time) markup {
	return h("%s", p.date(t, "Mon 2 Jan")+t.In(p.zone).Format(", 15:04"))
}

// date adds the year to a layout, if it is not that of the page.
func (p Page) date(t time.Time, layout string) string {
	if t.In(p.zone).Year() != p.Made.In(p.zone).Year() {
		layout += " 2006"
	}
	return t.In(p.zone).Format(layout)
}

// roughly writes a duration with about two significant parts.
func roughly(d time.Duration) string {
	switch {
	case d >= 2*text.Day:
		return text.Count(int(d/text.Day), "day")
	case d >= 10*time.Minute:
		d = d.Round(time.Minute)
	case d >= 10*time.Second:
		d = d.Round(time.Second)
	case d >= time.Second:
		d = d.Round(100 * time.Millisecond)
	}
	return text.Duration(d)
}

func took(ms int64) string { return roughly(time.Duration(ms) * time.Millisecond) }

func capitalized(s string) string {
	if s == "" || s[0] < 'a' || s[0] > 'z' {
		return s
	}
	return strings.ToUpper(s[:1]) + s[1:]
}
