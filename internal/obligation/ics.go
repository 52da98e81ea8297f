package obligation

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"
	"github.com/google/uuid"

	"keeptime/internal/base/text"
	"keeptime/internal/cli"
)

// This file writes the reminders as an iCalendar file (RFC 5545).

const (
	icsClock = "20060102T150405"
	icsUTC   = icsClock + "Z"
	// mostSingleEvents is how many slots are written out for a pattern that no plain rule describes.
	mostSingleEvents = 200
	// mostCounted is the number of slots from which a series is shown with no end.
	mostCounted = 1000
	// zoneYears is how far ahead the calendar lists a zone's clock changes.
	zoneYears = 10
)

// Calendar shows the coming reminders as a calendar. It leaves out watches, since nobody knows when those will fire.
func (w Watcher) Calendar() (cli.Result, error) {
	ledgers, err := w.load()
	if err != nil { // a calendar that lacked a store would delete its events from the phone
		return cli.Result{}, err
	}
	c := calendar{Calendar: ics.NewCalendarFor("Keeptime"), now: w.now(), zones: map[string]time.Time{}}
	c.SetMethod(ics.MethodPublish)
	c.SetXWRCalName("Keeptime")
	c.SetXPublishedTTL("PT1H")
	var r report
	for _, l := range ledgers {
		newest := l.newest()
		for _, o := range l.open() {
			switch newer := newest[o.dedupKey]; {
			case o.err != nil:
				r.cannotEvaluate(o, o.err)
			case !o.condition.hasQuery() && (newer == nil || newer == o):
				c.add(o, l.uid(o))
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.zones)) {
		c.addZone(c.zones[name])
	}
	content := c.Serialize(ics.WithNewLineWindows)
	result := cli.Result{Summary: text.Count(len(c.Events()), "event") + ".", Warnings: r.warnings, File: content, Data: struct {
		Calendar string `json:"calendar"`
	}{content}}
	if len(r.warnings) > 0 {
		result.Stderr = new(strings.Join(r.warnings, "\n") + "\n")
	}
	return result, nil
}

// uid names an obligation's event, by what no edit, snooze or move to another machine changes.
func (l *ledger) uid(o *obligation) string {
	identity := fmt.Sprintf("keeptime:%q/%q/%d", cmp.Or(l.Project, filepath.Base(l.Path)), cmp.Or(o.id, o.preview()), o.created.Unix())
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte(identity)).String()
}

type calendar struct {
	*ics.Calendar
	now   time.Time
	zones map[string]time.Time // by name, the earliest time that is written in each
}

// add writes an obligation's events. One that is overdue stays at the time when it was due.
func (c calendar) add(o *obligation, uid string) {
	next := o.nextFiring(c.now)
	switch {
	case next.IsZero():
	case o.repeat == nil:
		c.addSingle(o, uid, cmp.Or(o.dueTime(c.now), next))
	case o.isSnoozed():
		c.addSingle(o, uid+"-snoozed", o.snoozedUntil)
		afterwards := *o
		afterwards.firedCount++
		afterwards.lastFired = o.snoozedUntil
		c.add(&afterwards, uid)
	default:
		c.addSeries(o, uid, cmp.Or(o.dueTime(c.now), next))
	}
}

// addSeries writes one repeating event, or else the coming slots one by one.
func (c calendar) addSeries(o *obligation, uid string, first time.Time) {
	rule, at := o.repeat.PlainRule()
	if rule == "" {
		for _, slot := range o.nextFirings(first, mostSingleEvents) {
			c.addSingle(o, uid+"-"+slot.UTC().Format(icsUTC), slot)
		}
		return
	}
	if o.maxFires != nil || o.expiry.kind == byDate || !o.repeat.End().IsZero() {
		if count := len(o.nextFirings(first, mostCounted)); count < mostCounted {
			rule += fmt.Sprint(";COUNT=", count)
		}
	}
	zone := first.Location().String()
	start := time.Date(first.Year(), first.Month(), first.Day(), 0, int(at), 0, 0, time.UTC)
	event := c.addEvent(o, uid)
	event.SetProperty(ics.ComponentPropertyDtStart, start.Format(icsClock), ics.WithTZID(zone))
	event.AddRrule(rule)
	if earliest, known := c.zones[zone]; !known || first.Before(earliest) {
		c.zones[zone] = first
	}
}

func (c calendar) addSingle(o *obligation, uid string, at time.Time) {
	c.addEvent(o, uid).SetStartAt(at)
}

func (c calendar) addEvent(o *obligation, uid string) *ics.VEvent {
	event := c.AddEvent(uid)
	event.SetDtStampTime(c.now)
	event.SetSummary(text.OneLine(text.Printable(cmp.Or(o.preview(), o.label()))))
	event.SetDescription(text.OneLine(text.Printable("Keeptime obligation " + o.id)))
	event.SetTimeTransparency(ics.TransparencyTransparent)
	return event
}

// addZone describes the zone of from: its offset shortly before then, and each change after that.
func (c calendar) addZone(from time.Time) {
	zone := ics.NewTimezone(from.Location().String())
	stop := later(from, c.now).AddDate(zoneYears, 0, 0)
	for at := from.Add(-text.Day); !at.IsZero() && at.Before(stop); {
		before := at.Add(-time.Second)
		_, offset := before.Zone()
		var period ics.ComponentBase
		period.SetProperty(ics.ComponentPropertyDtStart, at.In(time.FixedZone("", offset)).Format(icsClock))
		period.SetProperty(ics.ComponentProperty(ics.PropertyTzoffsetfrom), before.Format("-0700"))
		period.SetProperty(ics.ComponentProperty(ics.PropertyTzoffsetto), at.Format("-0700"))
		if at.IsDST() {
			zone.Components = append(zone.Components, &ics.Daylight{ComponentBase: period})
		} else {
			zone.Components = append(zone.Components, &ics.Standard{ComponentBase: period})
		}
		_, end := at.ZoneBounds()
		if !end.IsZero() && !end.After(at) { // past its table of transitions, Go ends a leap year a day early
			end = at.Add(text.Day)
		}
		at = end
	}
	c.Components = slices.Insert(c.Components, 0, ics.Component(zone))
}
