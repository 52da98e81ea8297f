// Package calendar writes the reminders as an iCalendar file (RFC 5545). It stands apart from package command, because
// its library slows the start of every program that links it.
package calendar

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	ics "github.com/arran4/golang-ical"
	"github.com/google/uuid"

	"keeptime/internal/base/text"
	"keeptime/internal/language"
	"keeptime/internal/obligation"
	"keeptime/internal/obligation/store"
)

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

// File is the result of Render.
type File struct {
	Content  string   `json:"calendar"`
	Events   int      `json:"-"`
	Warnings []string `json:"-"`
}

// Render returns the coming reminders. It leaves out watches, since nobody knows when those will fire.
func Render(checker obligation.Checker) (File, error) {
	files, err := checker.Read(checker.Stores...)
	if err != nil { // a calendar that lacked a store would delete its events from the phone
		return File{}, err
	}
	c := calendar{Calendar: ics.NewCalendarFor("Keeptime"), now: checker.Now(), zones: map[string]time.Time{}}
	c.SetMethod(ics.MethodPublish)
	c.SetXWRCalName("Keeptime")
	c.SetXPublishedTTL("PT1H")
	var report obligation.Report
	for _, f := range files {
		for _, o := range f.Active() {
			if o.Err != nil {
				report.CannotEvaluate(o, o.Err, language.English)
			} else if !o.Condition.HasQuery() && o.Newer == nil {
				c.add(o, uidOf(f.Store, o))
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.zones)) {
		c.addZone(c.zones[name])
	}
	return File{c.Serialize(ics.WithNewLineWindows), len(c.Events()), report.Warnings}, nil
}

// uidOf names an obligation's event, by what no edit, snooze or move to another machine changes.
func uidOf(s store.Store, o *store.Obligation) string {
	identity := fmt.Sprintf("keeptime:%q/%q/%d", cmp.Or(s.Project, filepath.Base(s.Path)), cmp.Or(o.ID, o.Preview()), o.Created.Unix())
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte(identity)).String()
}

type calendar struct {
	*ics.Calendar
	now   time.Time
	zones map[string]time.Time // by name, the earliest time that is written in each
}

// add writes an obligation's events. One that is overdue stays at the time when it was due.
func (c calendar) add(o *store.Obligation, uid string) {
	next := o.NextFiring(c.now)
	switch {
	case next.IsZero():
	case o.Repeat == nil:
		c.addSingle(o, uid, cmp.Or(o.DueTime(c.now), next))
	case o.IsSnoozed():
		c.addSingle(o, uid+"-snoozed", o.SnoozedUntil)
		c.add(o.FiredAt(o.SnoozedUntil), uid)
	default:
		c.addSeries(o, uid, cmp.Or(o.DueTime(c.now), next))
	}
}

// addSeries writes one repeating event, or else the coming slots one by one.
func (c calendar) addSeries(o *store.Obligation, uid string, first time.Time) {
	rule, at := o.Repeat.PlainRule()
	if rule == "" {
		for _, slot := range o.NextFirings(first, mostSingleEvents) {
			c.addSingle(o, uid+"-"+slot.UTC().Format(icsUTC), slot)
		}
		return
	}
	if o.MaxFires != nil || o.Expiry.Kind == store.ByDate || !o.Repeat.End().IsZero() {
		if count := len(o.NextFirings(first, mostCounted)); count < mostCounted {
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

func (c calendar) addSingle(o *store.Obligation, uid string, at time.Time) {
	c.addEvent(o, uid).SetStartAt(at)
}

func (c calendar) addEvent(o *store.Obligation, uid string) *ics.VEvent {
	event := c.AddEvent(uid)
	event.SetDtStampTime(c.now)
	event.SetSummary(text.OneLine(text.Printable(cmp.Or(o.Preview(), o.Label()))))
	event.SetDescription(text.OneLine(text.Printable("Keeptime obligation " + o.ID)))
	event.SetTimeTransparency(ics.TransparencyTransparent)
	return event
}

// addZone describes the zone of from: its offset shortly before then, and each change after that.
func (c calendar) addZone(from time.Time) {
	zone := ics.NewTimezone(from.Location().String())
	stop := store.Later(from, c.now).AddDate(zoneYears, 0, 0)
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
