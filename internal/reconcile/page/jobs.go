package page

import (
	"cmp"
	"fmt"
	"strings"

	"keeptime/adapters"
	"keeptime/internal/base/text"
	"keeptime/internal/english"
	"keeptime/internal/runlog"
	"keeptime/internal/schedule"
)

// condition is how a job or a machine is doing. Each has a sign of its own, so that none depends on colour.
type condition struct{ class, sign, label markup }

var (
	well    = condition{"ok", "✓", "Well"}
	failing = condition{"bad", "✕", "Problem"}
	warned  = condition{"warn", "!", "Warning"}
	unknown = condition{"off", "?", "Not known"}
	running = condition{"run", "▸", "Running"}
	heldUp  = condition{"warn", "…", "Held up"}
	idle    = condition{"off", "–", "Idle"}
)

func (c condition) icon() markup {
	return h(`<i class="icon %s" role="img" aria-label="%s">%s</i>`, c.class, c.label, c.sign)
}

func (j job) condition() condition {
	switch {
	case len(j.Troubles) > 0:
		return failing
	case len(j.findings()) > 0:
		return warned
	case j.Paused, j.Disabled:
		return idle
	case j.isHeldUp:
		return heldUp
	case j.LastRun == nil:
		return idle
	case j.LastRun.Outcome == adapters.Running:
		return running
	case j.LastRun.Outcome.Bad():
		return failing
	}
	return well
}

func (p Page) jobs() markup {
	rows := p.byMachine(func(m Machine) markup {
		return each(m.Jobs, func(j job) markup {
			state := j.condition()
			if p.isQuiet(m) && state != failing { // what was well then may not be now
				state = unknown
			}
			return p.job(j, state)
		})
	})
	return h(`<section id="jobs"><div class="head"><h2>Jobs</h2><input type="search" id="find" placeholder="Find a job" aria-label="Find a job" hidden></div>
<div class="card"><div class="cols dim" aria-hidden="true"><span>Job</span><span>Next run</span><span>Recent runs</span><span>Durations</span></div>%s</div></section>`, rows)
}

func (p Page) job(j job, state condition) markup {
	last := markup("No run yet")
	if run := j.LastRun; run != nil {
		last = h("Ran %s", p.time(run.Started))
	}
	return h(`
<details class="job" id="%s" data-name="%s"%s><summary class="cols"><span class="name">%s<span><b>%s</b>%s<small>%s</small></span></span><span class="next">%s</span><span>%s<small>%s</small></span><span>%s</span></summary><div class="more">%s</div></details>`,
		j.id, j.Name, when(len(j.Troubles) > 0, " open"), state.icon(), j.Name, p.tags(j), p.scheduleOf(j), p.next(j),
		p.strip(j), last, p.plot(j.History), p.details(j))
}

func (p Page) tags(j job) markup {
	tag := func(applies bool, words markup) markup {
		return when(applies, h(` <span class="tag">%s</span>`, words))
	}
	return tag(!j.InSync, "not in sync") + tag(j.isHeldUp, "held up") + tag(j.Flapping, "flapping") + tag(j.Unusual != "", h("unusually %s", j.Unusual)) +
		tag(j.Acknowledged, "acknowledged") + tag(!j.MutedUntil.IsZero(), "muted until "+p.time(j.MutedUntil))
}

func (p Page) scheduleOf(j job) string {
	if len(j.After) > 0 {
		return "After " + strings.Join(j.After, " and ")
	}
	slots, err := schedule.Parse(j.Schedule, j.Zone)
	if err != nil {
		return j.Schedule
	}
	words := capitalized(english.ScheduleInWords(slots))
	if j.Zone != p.zone.String() {
		words += " (" + j.Zone + ")"
	}
	return words
}

func (p Page) next(j job) markup {
	switch {
	case j.Paused:
		return "Paused" + when(!j.PausedUntil.IsZero(), h("<small>until %s</small>", p.time(j.PausedUntil)))
	case j.Disabled:
		return "Disabled"
	case len(j.WaitingFor) > 0:
		return h("Waiting for %s", strings.Join(j.WaitingFor, " and "))
	case len(j.After) > 0 && j.InSync:
		return "Due"
	case j.Schedule == "@reboot":
		return "At boot"
	case j.NextRun.IsZero():
		return h("%s", cmp.Or(capitalized(j.Single), "–"))
	}
	return `<span class="narrow">Next </span>` + p.time(j.NextRun)
}

func (p Page) details(j job) markup {
	facts := "No run is on record."
	if past := j.History; past.Runs > 0 {
		facts = fmt.Sprintf("%s since %s, of which %d failed.", text.Count(past.Runs, "run"), p.date(past.Since, "2 January"), past.Failed)
	} else if j.LastRun != nil {
		facts = ""
	}
	about := when(j.Description != "", h("<p>%s</p>", j.Description)) + each(j.findings(), func(s string) markup { return h("<p>%s</p>", prose(s)) }) +
		h(`<p class="dim">%s%s</p>`, facts, when(!j.LastSuccess.IsZero(), h(" Last success %s.", p.time(j.LastSuccess))))
	failure := j.LastFailure
	if failure == nil && j.LastRun != nil && j.LastRun.Outcome.Bad() {
		failure = j.LastRun
	}
	if failure == nil {
		return about
	}
	output := strings.Trim(failure.Output, "\r\n")
	return about + h(`<p><b>Last failure</b> %s: %s</p>%s`, p.time(failure.Started), failure.String(),
		when(output != "", h(`<div class="output" tabindex="0"><pre>%s</pre></div>`, output)))
}

// strip has a bar for each of the latest runs. Its height tells the outcome, as its colour does.
func (p Page) strip(j job) markup {
	runs := j.History.Latest
	if len(runs) == 0 { // an earlier release gives only the outcomes
		for _, outcome := range j.Recent {
			runs = append(runs, runlog.Entry{Outcome: outcome})
		}
	}
	failed := 0
	bars := each(runs[max(0, len(runs)-30):], func(run runlog.Entry) markup {
		title := h("%s", run.Outcome)
		if !run.Started.IsZero() {
			title = h("%s: %s%s", p.time(run.Started), title, when(run.DurationMS > 0, h(", %s", took(run.DurationMS))))
		}
		if run.Outcome.Bad() {
			failed++
		}
		return h(`<i class="%s" title="%s"></i>`, classOf(runlog.MarkOf(run.Outcome)), title)
	})
	return h(`<span class="strip" role="img" aria-label="%d of the last %s failed">%s</span>`, failed, text.Count(len(runs), "run"), bars)
}

// plot draws the durations from 0 to the longest: a line for the mean, an area up to the longest, and a dot for failures.
func (p Page) plot(past runlog.Summary) markup {
	const width, height = 240, 60
	points := past.Durations
	if len(points) == 0 {
		return ""
	}
	if len(points) == 1 { // a line needs two ends
		points = append(points, points[0])
	}
	var longest int64
	for _, point := range points {
		longest = max(longest, point.LongestMS, point.MeanMS)
	}
	y := func(ms int64) int { return height - int(height*float64(max(0, ms))/float64(max(1, longest))) }
	var mean, top, failures []byte
	for i, point := range points {
		x := i * width / (len(points) - 1)
		mean, top = fmt.Appendf(mean, " %d,%d", x, y(point.MeanMS)), fmt.Appendf(top, " %d,%d", x, y(point.LongestMS))
		if point.Failed > 0 {
			failures = fmt.Appendf(failures, "M%d %dh.1", x, y(point.MeanMS))
		}
	}
	return h(`<svg class="plot" viewBox="0 0 %d %d" preserveAspectRatio="none" role="img" aria-label="Durations"><path class="area" d="M0,%[2]d%[3]sV%[2]d"/><path class="mean" d="M%[4]s"/><path class="dots" d="%s"/></svg><small class="ends"><span>since %s</span><span>max %s</span></small>`,
		width, height, string(top), string(mean), string(failures), past.Since.In(p.zone).Format("2 Jan"), took(longest))
}
