package schedule

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestSlotsOfLastAndNthDaysAndIntervals(t *testing.T) {
	for _, row := range [][]string{
		{"0 9 L * *", "UTC", "2028-01-31T09:00:00Z", "2028-02-29T09:00:00Z", "2028-03-31T09:00:00Z"},
		{"0 9 15,L 2 *", "UTC", "2027-01-01T00:00:00Z", "2027-02-15T09:00:00Z", "2027-02-28T09:00:00Z"},
		{"0 9 * * friL", "UTC", "2027-01-01T00:00:00Z", "2027-01-29T09:00:00Z", "2027-02-26T09:00:00Z"},
		{"0 9 * * 7#1,4#4", "UTC", "2027-01-04T00:00:00Z", "2027-01-28T09:00:00Z", "2027-02-07T09:00:00Z"},
		{"0 9 * feb mon#5", "UTC", "2073-01-01T00:00:00Z", "2112-02-29T09:00:00Z"},
		{"@every 90m", "Europe/Berlin", "2027-03-28T00:00:00Z", "2027-03-28T01:30:00Z", "2027-03-28T03:00:00Z"},
		{"@every 45s from 2027-01-01T00:00:00.25Z", "UTC", "2026-01-01T00:00:00Z", "2027-01-01T00:00:00.25Z", "2027-01-01T00:00:45.25Z"},
		{"@every 3d", "Europe/Berlin", "1970-01-02T00:00:00Z", "1970-01-03T23:00:00Z", "1970-01-06T23:00:00Z"},
		{"@every 2d from 2027-03-26T02:30:10+01:00", "Europe/Berlin", "2027-03-01T00:00:00Z", "2027-03-26T01:30:10Z", "2027-03-28T01:30:10Z", "2027-03-30T00:30:10Z"},
		{"@every 1d from 2027-10-31T01:30:00Z", "Europe/Berlin", "2027-10-01T00:00:00Z", "2027-10-31T01:30:00Z", "2027-11-01T01:30:00Z"},
		{"@at 2027-01-04T09:00:00+01:00", "UTC", "2027-01-01T00:00:00Z", "2027-01-04T08:00:00Z", "0001-01-01T00:00:00Z"},
		{"@reboot", "UTC", "2027-01-01T00:00:00Z", "0001-01-01T00:00:00Z"},
	} {
		checkSlots(t, row)
		cron, _ := ParseCron(row[0])
		row[0] = cron.String()
		checkSlots(t, row)
	}
}

// offered returns the spelling that a refusal offers, or "".
func offered(err error) string {
	_, spelling, _ := strings.Cut(err.Error(), "; write ")
	return strings.Trim(spelling, `"`)
}

// What was meant is found by walking round the field's values, as round a clock face.
func TestAnOfferedRangeMeansTheSame(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	offers := 0
	for range 5000 {
		f := []field{minuteField, hourField, dayField, monthField, weekdayField}[random.IntN(5)]
		top := f.max
		if f.name == weekdayField.name {
			top = 6
		}
		first, last := f.min+random.IntN(f.max-f.min+1), f.min+random.IntN(top-f.min+1)
		step := 1 + random.IntN(6)
		word := fmt.Sprintf("%d-%d/%d", first, last, step)
		if random.IntN(3) == 0 {
			word, last = fmt.Sprintf("%d/%d", first, step), top
		}
		_, err := f.parse(word)
		if err == nil || offered(err) == "" {
			continue
		}
		offers++
		var want []int
		for i, value := 0, first; ; i, value = i+1, value+1 {
			if value > top {
				value = f.min
			}
			if i%step == 0 {
				want = append(want, value)
			}
			if value == last {
				break
			}
		}
		slices.Sort(want)
		if got, again := f.parse(offered(err)); again != nil || !slices.Equal(got.list(), want) {
			t.Fatalf("%s %s: %v; that means %v, %v; want %v", f.name, word, err, got.list(), again, want)
		}
	}
	if offers < 1000 {
		t.Fatalf("only %d spellings were offered", offers)
	}
}

func TestNothingIsOfferedThatWouldMeanSomethingElse(t *testing.T) {
	for _, expr := range []string{
		"30 0 9 * * *", "*/10 * * * * *", "0 9 * * * 2027", "0 0 9 * * * 2027", "0 0 9 ? * 2", "0 0 9 15W * ?",
		"? 9 * * *", "0 9 * * monkey", "0 9 * * 1/2", "0 9 5,* * mon", "0 0 30 2 *",
	} {
		if _, err := ParseCron(expr); err == nil || offered(err) != "" {
			t.Errorf("%q: got %v", expr, err)
		}
	}
}

func TestCapitalize(t *testing.T) {
	for expr, want := range map[string]string{
		"0 1 l * *": "0 1 L * *", "0 1 1,l jun-jul fril,5l": "0 1 1,L jun-jul friL,5L", "0 1 * Jul *": "0 1 * Jul *", "@daily": "@daily",
	} {
		if got := Capitalize(expr); got != want {
			t.Errorf("%q gave %q, want %q", expr, got, want)
		}
	}
}
