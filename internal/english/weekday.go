package english

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"time"

	"keeptime/internal/english/grammar"
)

type weekdaySet uint8

const (
	weekend  weekdaySet = 1<<time.Saturday | 1<<time.Sunday
	allWeek  weekdaySet = 1<<7 - 1
	workweek            = allWeek &^ weekend
)

func (s weekdaySet) has(day time.Weekday) bool { return s&(1<<day) != 0 }

func (s weekdaySet) count() int { return bits.OnesCount8(uint8(s)) }

// String names the days, as in "Monday and Thursday".
func (s weekdaySet) String() string {
	var names []string
	for i := range 7 {
		if day := time.Weekday((i + 1) % 7); s.has(day) {
			names = append(names, day.String())
		}
	}
	return joinWords(names)
}

// weekdayList is a list of days of the week, with how it was said.
type weekdayList struct {
	set            weekdaySet
	plural, hasAnd bool
}

// repeats reports whether the list means every week. A plural or a range does. So does a timetable's "mon, wed, fri",
// while "Monday, Tuesday and Wednesday" may be this week's.
func (l weekdayList) repeats() bool { return l.plural || l.set.count() > 2 && !l.hasAnd }

var (
	weekdayNames = []grammar.Entry[time.Weekday]{
		{"sunday|sun", 0}, {"monday|mon", 1}, {"tuesday|tues?", 2}, {"wednesday|weds?", 3},
		{"thursday|thu|thurs?", 4}, {"friday|fri", 5}, {"saturday|sat", 6},
	}
	// initials name a day only in a timetable, such as "Tu/Th" or "M-F".
	initials      = []grammar.Entry[time.Weekday]{{"su", 0}, {"mo?", 1}, {"tu", 2}, {"we?", 3}, {"th", 4}, {"fr?", 5}, {"sa", 6}}
	weekdayGroups = []grammar.Entry[weekdayList]{
		{"weekdays|workdays|(business|working|work|week) days", weekdayList{set: workweek, plural: true}},
		{"weekends", weekdayList{set: weekend, plural: true}},
		{"<workday> (<if repeating>|&<plural part>)", weekdayList{set: workweek}},
		{"(weekend [day]|the weekend) (<if repeating>|&<plural part>)", weekdayList{set: weekend}},
	}
)

func addWeekdays(g rules) {
	g.Rule("weekdays", "<weekday list> [<after next>]", func(r *reader) bool {
		r.repeats = r.repeats || r.dayList.repeats()
		return grammar.SetOnce(&r.weekdays, r.dayList.set)
	})
	g.Rule("after next", "after next", doubt("could be in either of two weeks", "a week from Friday"))
	g.Rule("weekday list", "<weekday> {[<and weekday>] <weekday>}")
	g.Rule("and weekday", "and [on|every]", func(r *reader) bool { return grammar.Set(&r.dayList.hasAnd, true) })
	g.Rule("workday", "weekday|workday|(business|working|work|week) day")
	grammar.AddTable(g, "weekday", weekdayGroups, (*reader).addToList)
	g.Word("weekday", func(r *reader, word string) bool { return r.addToList(weekdaysOfWord(word)) })
	g.Scan("weekday", func(r *reader, words grammar.Words) int {
		if len(words) > 2 && words[1:].Starts("to|through|thru|-") && r.addToList(weekdayRange(words[0].Plain, words[2].Plain, weekdayNames)) {
			return 3
		}
		return 0
	})

	// "The first Monday of the month".
	g.Rule("placed weekday", "<weekday places> <workday> [<of month>]", onWeekday(time.Monday),
		doubt("depends on weekends and public holidays", "on the last Friday of every month"))
	g.Rule("placed weekday", "<weekday places> <weekdays> (<of month>|<if monthly>)")
	g.Rule("placed weekday", "<weekday places> <weekdays> <if repeating>", func(r *reader) bool {
		return len(r.places) > 1 || r.places[0] <= 1 || doubt("could count weeks or the days of a month", "on the second Tuesday of every month")(r)
	})
	g.Rule("weekday places", "!<if day> <places>", func(r *reader) bool {
		r.places = r.placeList
		return slices.Max(r.places) <= 5 || doubt("is not in any month", "on the first Monday of every month")(r)
	})
}

func onWeekday(day time.Weekday) action {
	return func(r *reader) bool { return grammar.Set(&r.weekdays, 1<<day) }
}

func (r *reader) addToList(more weekdayList) bool {
	r.dayList.set |= more.set
	r.dayList.plural = r.dayList.plural || more.plural
	return more.set != 0
}

// weekdaysOfWord reads "fri", "sundays", "sat/sun" or "mon-fri". The list is empty for any other word.
func weekdaysOfWord(word string) weekdayList {
	names := weekdayNames
	if strings.ContainsAny(word, "/-") {
		names = slices.Concat(names, initials)
	}
	if from, to, isRange := strings.Cut(strings.ReplaceAll(word, "–", "-"), "-"); isRange {
		return weekdayRange(from, to, names)
	}
	var list weekdayList
	for name := range strings.SplitSeq(strings.ReplaceAll(word, ",", "/"), "/") {
		day, ok := grammar.Find(names, strings.Replace(name, "days", "day", 1))
		if !ok {
			return weekdayList{}
		}
		list.set |= 1 << day
		list.plural = list.plural || strings.HasSuffix(name, "days")
	}
	return list
}

func weekdayRange(from, to string, names []grammar.Entry[time.Weekday]) weekdayList {
	day, fromKnown := grammar.Find(names, from)
	end, toKnown := grammar.Find(names, to)
	if !fromKnown || !toKnown {
		return weekdayList{}
	}
	list := weekdayList{set: 1 << end, plural: true}
	for ; day != end; day = (day + 1) % 7 {
		list.set |= 1 << day
	}
	return list
}

// ParseWeekday reads a day's English name, or its first three letters or more.
func ParseWeekday(s string) (time.Weekday, error) {
	name := strings.ToLower(strings.TrimSpace(s))
	for day := time.Sunday; day <= time.Saturday; day++ {
		if full := strings.ToLower(day.String()); len(name) >= 3 && strings.HasPrefix(full+"s", name) {
			return day, nil
		}
	}
	return 0, fmt.Errorf("%q is not a day of the week; write it like mon or Monday", s)
}
