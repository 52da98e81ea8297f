package english

import (
	"fmt"
	"slices"
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/english/grammar"
)

var (
	monthNames = []grammar.Entry[time.Month]{
		{"january|jan", 1}, {"february|feb", 2}, {"march|mar", 3}, {"april|apr", 4}, {"may", 5}, {"june?", 6}, {"july?", 7}, {"august|aug", 8},
		{"september|sept?", 9}, {"october|oct", 10}, {"november|nov", 11}, {"december|dec", 12},
	}
	// holidays have their month and their day.
	holidays = []grammar.Entry[[2]int]{
		{"christmas eve", [2]int{12, 24}}, {"christmas day", [2]int{12, 25}}, {"new year's eve", [2]int{12, 31}},
		{"new year's day", [2]int{1, 1}}, {"halloween", [2]int{10, 31}}, {"valentine's day", [2]int{2, 14}},
	}
	isoDate   = text.Pattern(`^(\d{4})[-/](\d\d?)[-/](\d\d?)(?:t(\d\d):(\d\d)(?::00)?)?$`)
	slashDate = text.Pattern(`^(\d\d?)/(\d\d?)(?:/(\d{4}|\d\d))?$`)
	dotDate   = text.Pattern(`^(\d\d?)\.(\d\d?)\.(\d{4})$`)
)

func addDates(g rules) {
	grammar.AddTable(g, "month name", monthNames, func(r *reader, month time.Month) bool { return inMonth(month)(r) })
	g.Rule("month", "<month name> [<year>]")
	g.Rule("year", "[in|of] <digits>", func(r *reader) bool { return r.number >= 2020 && r.number < 2100 && grammar.Set(&r.year, r.number) })
	g.Rule("year", "this year", func(r *reader) bool { return grammar.Set(&r.year, r.now.Year()) })
	g.Rule("year", "next year", func(r *reader) bool { return grammar.Set(&r.year, r.now.Year()+1) })

	g.Rule("month date", "<month> [the] <day number> [<year>] !(am|pm|times)")
	g.Rule("month date", "[the] <day number> [of] <month> !(<digit ordinal>|<digits> !(am|pm))") // in "room 12 March 3", 12 is no date
	g.Rule("day number", "<ordinal>|<number>", func(r *reader) bool { return r.number > 0 && r.number < 100 && onDate(r.number)(r) })
	g.Word("digit date", (*reader).readDigitDate)
	g.Rule("holiday", "<holiday name> [<year>]")
	grammar.AddTable(g, "holiday name", holidays, func(r *reader, day [2]int) bool { return inMonth(time.Month(day[0]))(r) && onDate(day[1])(r) })

	// "The 23rd", "the 1st and 15th of every month" and "the last day of March".
	g.Rule("dates", "<date list> [day] (<of month>|<if monthly>)")
	g.Rule("dates", "<date list> !day", func(r *reader) bool { return !slices.Contains(r.dates, last) })
	g.Rule("date list", "<places>", func(r *reader) bool { return len(r.dates)+len(r.places) == 0 && grammar.Set(&r.dates, r.placeList) })
	g.Rule("of month", "[of|in] the month", func(r *reader) bool { return grammar.Set(&r.anyMonth, true) })
	g.Rule("of month", "[of|in] (<month>|<stretch>|<rhythm> <if monthly>)")

	g.Rule("places", "<first place> {[and] <next place>}")
	g.Rule("first place", "<place>", func(r *reader) bool { return grammar.Set(&r.placeList, []int{r.number}) })
	g.Rule("next place", "<place>", func(r *reader) bool { return grammar.Push(&r.placeList, r.number) })
	g.Rule("place", "[the] <ordinal>", func(r *reader) bool { return r.number > 0 })
	g.Rule("place", "[the] (last|final)", func(r *reader) bool { return grammar.Set(&r.number, last) })
}

func onDate(day int) action {
	return func(r *reader) bool { return len(r.dates) == 0 && grammar.Set(&r.dates, []int{day}) }
}

func inMonth(month time.Month) action {
	return func(r *reader) bool { return grammar.SetOnce(&r.month, month) }
}

// readDigitDate reads 2026-04-16, 16.4.2026, and 4/16 or 16/4.
func (r *reader) readDigitDate(word string) bool {
	var year, month, day int
	if match := isoDate().FindStringSubmatch(word); match != nil {
		year, month, day = atoi(match[1]), atoi(match[2]), atoi(match[3])
		r.isISO = true
		if match[4] != "" {
			r.clocks = []clock{exactly(atoi(match[4])*hour + atoi(match[5]))}
		}
	} else if match := dotDate().FindStringSubmatch(word); match != nil {
		day, month, year = atoi(match[1]), atoi(match[2]), atoi(match[3])
	} else if match := slashDate().FindStringSubmatch(word); match != nil && word != "24/7" {
		month, day, year = atoi(match[1]), atoi(match[2]), atoi(match[3])
		if len(match[3]) == 2 {
			year += 2000
		}
		if month > 12 {
			month, day = day, month
		} else if day <= 12 && day != month {
			r.fault = &fault{"could have the day or the month first", fmt.Sprintf("on %s %d", time.Month(max(1, month)), max(1, day))}
		}
	} else {
		return false
	}
	if month < 1 || month > 12 {
		r.fault = &fault{"is not a date", "on April 16"}
	}
	r.year, r.month = year, time.Month(month)
	return onDate(day)(r)
}
