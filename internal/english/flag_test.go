package english

import (
	"testing"
	"time"
)

func TestWhatAValueSaysOfTheTimeOfDay(t *testing.T) {
	for _, c := range []struct {
		value, reminder string
		bare, stated    bool
	}{
		{"2026-02-01", "02-01 09:00", true, false}, {"2026-02-01T00:00", "02-01 00:00", false, true}, {"2026-02-01 3PM", "02-01 15:00", false, true},
		{"friday", "01-16 09:00", true, false}, {"friday evening", "01-16 18:00", false, true}, {"in 2 weeks on friday", "01-30 09:00", true, false},
		{"+3d", "01-17 10:30", false, false}, {"+2h", "01-14 12:30", false, true},
		{"in 3 days", "01-17 10:30", false, false}, {"in 2 hours", "01-14 12:30", false, true}, {"now", "01-14 10:30", false, false},
	} {
		at, err := ParseReminderTime(c.value, wednesday)
		if bare, stated := IsBareDay(c.value, wednesday), StatesTimeOfDay(c.value, wednesday); err != nil || show(at) != c.reminder || bare != c.bare || stated != c.stated {
			t.Errorf("%s: got %s, %v; bare is %t and stated is %t", c.value, at, err, bare, stated)
		}
	}
	for _, value := range []string{"friday or so to speak", "friday 3 times", "fridays", "forever"} {
		if at, err := ParseWhen(value, wednesday); err == nil {
			t.Errorf("%s was read as %s", value, at)
		}
	}
}

func TestFlagsRefuseAGuess(t *testing.T) {
	for value, want := range map[string][2]bool{ // by CheckHour, and by CheckOneReading
		"tomorrow at 3": {false, false}, "tomorrow at 4": {true, true}, "tomorrow at 7": {false, true}, "at 6": {false, false},
		"today at 9": {false, false}, "next friday": {false, true}, "2026-02-01 9:00": {false, false},
	} {
		if got := [2]bool{CheckHour(value, wednesday) != nil, CheckOneReading(value, wednesday) != nil}; got != want {
			t.Errorf("%s: got %v, want %v", value, got, want)
		}
	}
}

func TestParseEvery(t *testing.T) {
	for value, want := range map[string]string{
		"monday at 9": "0 9 * * 1", "weekday at 9:45": "45 9 * * 1-5", "2 weeks on friday": "0 9 * * 5 /2 weeks", "2h": "each 2h0m0s",
		"1d": "0 9 * * *", "daily at 5": "0 17 * * *", "month on the 1st": "0 9 1 * *", "blue moon": "", "": "", "day or so": "",
	} {
		got, err := ParseEvery(value, time.Time{}, wednesday)
		if showRequest(got) != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %s, %v; want %s", value, showRequest(got), err, want)
		}
	}
}

func TestARhythmTakesWhatItLeavesOpenFromItsStart(t *testing.T) {
	friday := time.Date(2026, 1, 16, 15, 10, 0, 0, berlin)
	for _, c := range []struct {
		value, want string
		timeOpen    bool
	}{
		{"week", "01-16 15:10 10 15 * * 5", true}, {"month at 8am", "01-16 15:10 0 8 16 * *", false},
		{"week starting monday", "01-19 00:00 0 9 * * 1", true}, {"hour from 9 to 11am", "0 9-11 * * *", false},
		{"day next week", "01-19 00:00 0 9 * * * until 01-26 00:00", true},
	} {
		if got, err := ParseEvery(c.value, friday, wednesday); err != nil || showRequest(got) != c.want || got.TimeOpen != c.timeOpen {
			t.Errorf("%q: got %s, %t, %v; want %s", c.value, showRequest(got), got.TimeOpen, err, c.want)
		}
	}
}
