package schedule

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/adhocore/gronx"
)

func newRandom() *rand.Rand { return rand.New(rand.NewPCG(3, 4)) }

// randomField makes up a field together with its meaning, so that the meaning depends on no parser.
func randomField(random *rand.Rand, f field) (written string, matches func(time.Time) bool) {
	if random.IntN(3) == 0 {
		return "*", func(time.Time) bool { return true }
	}
	pick := func(from, to int) int { return from + random.IntN(to-from+1) }
	spell := func(value int) string {
		if name := f.nameOf(value); name != "" && value <= f.top() && random.IntN(2) == 0 {
			return name[:3]
		}
		return fmt.Sprint(value)
	}
	var items []string
	var tests []func(value int, at time.Time) bool
	for range pick(1, 3) {
		first := pick(f.min, f.max)
		last, step, nth := pick(first, f.max), pick(1, 6), pick(1, 5)
		item := fmt.Sprintf("%s-%s/%d", spell(first), spell(last), step)
		onDate := func(time.Time) bool { return true }
		switch kind := random.IntN(6); {
		case kind == 0:
			item, last = spell(first), first
		case kind == 1:
			item, step = spell(first)+"-"+spell(last), 1
		case kind == 2 && len(items) > 0: // at the start of a day field, * is refused
			item, first, last = fmt.Sprint("*/", step), f.min, f.top()
		case kind == 3 && f == dayField:
			item, first, last, step = "L", 1, 31, 1
			onDate = func(at time.Time) bool { return at.AddDate(0, 0, 1).Day() == 1 }
		case kind == 3 && f == weekdayField:
			item, last = spell(first)+"L", first
			onDate = func(at time.Time) bool { return at.AddDate(0, 0, 7).Month() != at.Month() }
		case kind == 4 && f == weekdayField:
			item, last = fmt.Sprint(spell(first), "#", nth), first
			onDate = func(at time.Time) bool { return (at.Day()+6)/7 == nth }
		}
		items = append(items, item)
		tests = append(tests, func(value int, at time.Time) bool {
			return first <= value && value <= last && (value-first)%step == 0 && onDate(at)
		})
	}
	return strings.Join(items, ","), func(at time.Time) bool {
		value := []int{0, at.Minute(), at.Hour(), at.Day(), int(at.Month()), int(at.Weekday())}[f.position]
		return slices.ContainsFunc(tests, func(test func(int, time.Time) bool) bool {
			return test(value, at) || f == weekdayField && value == 0 && test(7, at)
		})
	}
}

// randomDays makes up the last three fields of an expression, with their meaning.
func randomDays(random *rand.Rand) (written string, matches func(time.Time) bool) {
	dates, onDate := randomField(random, dayField)
	months, inMonth := randomField(random, monthField)
	weekdays, onWeekday := randomField(random, weekdayField)
	return dates + " " + months + " " + weekdays, func(at time.Time) bool {
		if dates != "*" && weekdays != "*" {
			return inMonth(at) && (onDate(at) || onWeekday(at))
		}
		return inMonth(at) && onDate(at) && onWeekday(at)
	}
}

func TestRandomFieldsMatchWhatTheyWereMadeFrom(t *testing.T) {
	random := newRandom()
	for range 400 {
		minutes, onMinute := randomField(random, minuteField)
		hours, inHour := randomField(random, hourField)
		days, onDay := randomDays(random)
		cron, err := ParseCron(minutes + " " + hours + " " + days)
		if err != nil && !strings.Contains(err.Error(), "never fires") {
			t.Fatal(err)
		}
		var times []TimeOfDay
		for i := range minutesInDay {
			if at := time.Unix(int64(i)*60, 0).UTC(); onMinute(at) && inHour(at) {
				times = append(times, TimeOfDay(i))
			}
			if day := time.Date(2027, 1, 1+i, 0, 0, 0, 0, time.UTC); i < 731 && onDay(day) != (err == nil && cron.firesOn(day)) {
				t.Fatalf("%q is wrong about %s (%v)", days, day, err)
			}
		}
		if err == nil && !slices.Equal(cron.Times(), times) {
			t.Fatalf("%s fires at %v, want %v", cron, cron.Times(), times)
		}
	}
}

func TestFieldsAllowWhatGronxMatches(t *testing.T) {
	random := newRandom()
	for range 200 {
		minutes, _ := randomField(random, minuteField)
		hours, _ := randomField(random, hourField)
		cron, err := ParseCron(minutes + " " + hours + " * * *")
		if err != nil {
			t.Fatal(err)
		}
		at := time.Date(2027, 1, 4, random.IntN(24), random.IntN(60), 0, 0, time.UTC)
		if due, _ := gronx.New().IsDue(cron.String(), at); due != (Schedule{Cron: cron, Zone: time.UTC}).IsSlot(at) {
			t.Fatalf("gronx says %t of %s at %s", due, cron, at)
		}
	}
}

func TestWeekdays(t *testing.T) {
	for expr, want := range map[string]string{
		"0 9 * * 5-7": "[Sunday Friday Saturday]", "0 9 1 * 1": "[]", "0 9 * 1 1": "[]", "0 9 * * 1,2#1": "[]", "0 9 * * 5L": "[]", "@every 7d": "[]",
	} {
		if cron, _ := ParseCron(expr); fmt.Sprint(cron.Weekdays()) != want {
			t.Errorf("%s: got %v", expr, cron.Weekdays())
		}
	}
}
