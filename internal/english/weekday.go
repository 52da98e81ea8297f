package english

import (
	"slices"
	"strings"
)

// readWeekdays reads "Friday", "Mondays and Thursdays", "mon-fri" or "weekdays". A plural or a range repeats. So does
// a timetable's "mon, wed, fri", while "Monday, Tuesday and Wednesday" may be this week's.
func (r *reader) readWeekdays() bool {
	before := r.words
	set, plural := r.weekdayList()
	said := before[:len(before)-len(r.words)]
	timetable := set.count() > 2 && !slices.Contains(said, "and") && !slices.Contains(said, "&")
	free := r.weekdays == 0
	r.weekdays = set
	r.repeats = r.repeats || plural || timetable
	if set != 0 && r.take("after next") {
		r.doubt("could be in either of two weeks", "a week from Friday")
	}
	return set != 0 && free
}

func (r *reader) weekdayList() (set weekdaySet, plural bool) {
	for {
		ahead := *r
		if set != 0 && ahead.take("and", "&") {
			ahead.take("on", "every")
		}
		more, isPlural := ahead.weekdayItem()
		if more == 0 {
			return set, plural
		}
		set |= more
		plural = plural || isPlural
		*r = ahead
	}
}

func (r *reader) weekdayItem() (set weekdaySet, plural bool) {
	_, beforePart := dayParts.find(r.peek(1))
	repeats := r.repeats || beforePart && strings.HasSuffix(r.peek(1), "s") // "weekday mornings"
	switch {
	case r.take("weekdays", "workdays", "business days", "working days", "work days", "week days"):
		return workweek, true
	case r.take("weekends"):
		return weekend, true
	case repeats && r.take("weekday", "workday", "business day", "working day", "work day", "week day"):
		return workweek, false
	case repeats && r.take("weekend day", "weekend", "the weekend"):
		return weekend, false
	}
	used := 1
	from, to, isRange := strings.Cut(strings.ReplaceAll(r.peek(0), "–", "-"), "-")
	if _, ok := weekdayNames.find(r.peek(2)); ok && slices.Contains([]string{"to", "through", "thru", "-"}, r.peek(1)) {
		to = r.peek(2)
		isRange = true
		used = 3
	}
	if isRange {
		day, fromKnown := weekdayNames.find(from)
		end, toKnown := weekdayNames.find(to)
		if !fromKnown || !toKnown {
			return 0, false
		}
		for ; day != end; day = (day + 1) % 7 {
			set |= 1 << day
		}
		return set | 1<<end, r.skip(used)
	}
	for name := range strings.SplitSeq(strings.ReplaceAll(r.peek(0), ",", "/"), "/") {
		if strings.HasSuffix(name, "days") {
			name = strings.TrimSuffix(name, "s")
			plural = true
		}
		day, ok := weekdayNames.find(name)
		if !ok {
			return 0, false
		}
		set |= 1 << day
	}
	r.skip(1)
	return set, plural
}

// placeList takes "the 1st and the 15th" or "the first and last".
func (r *reader) placeList() []int {
	var places []int
	for {
		ahead := *r
		if len(places) > 0 {
			ahead.take("and", "&")
		}
		ahead.take("the")
		n, ok := ahead.ordinal()
		if !ok && ahead.take("last", "final") {
			n = last
		}
		if n == 0 {
			return places
		}
		places = append(places, n)
		*r = ahead
	}
}

// readPlacedWeekday reads "the first Monday of the month".
func (r *reader) readPlacedWeekday() bool {
	if r.hasDay() {
		return false
	}
	r.places = r.placeList()
	if len(r.places) == 0 {
		return false
	}
	if r.take("business day", "working day", "weekday", "workday", "work day") {
		r.weekdays = workweek
		r.first((*reader).readOfMonth)
		return r.doubt("depends on weekends and public holidays", "on the last Friday of every month")
	}
	if !r.readWeekdays() {
		return false
	}
	if slices.Max(r.places) > 5 {
		return r.doubt("is not in any month", "on the first Monday of every month")
	}
	if r.first((*reader).readOfMonth) || r.unit.months > 0 {
		return true
	}
	if r.repeats && len(r.places) == 1 && r.places[0] > 1 {
		return r.doubt("could count weeks or the days of a month", "on the second Tuesday of every month")
	}
	return r.repeats
}
