package english

import "strings"

var (
	// spellings are short forms and common slips that mean nothing else in English.
	spellings = table[string]{
		{"tmrw tmr tmw tmrrw tomm tomorow tommorow tommorrow tomoz 2moro 2morrow 2mrw 2mro", "tomorrow"}, {"tonite 2nite 2night", "tonight"},
		{"nite", "night"}, {"morn mornin", "morning"}, {"aftn", "afternoon"}, {"nxt", "next"}, {"evry", "every"}, {"othr", "other"}, {"b4", "before"}, {"+", "and"},
		{"untill unitl 'til", "until"}, {"exept excpt excl", "except"},
		{"wk", "week"}, {"wknd wkend", "weekend"}, {"wknds wkends", "weekends"}, {"wkday", "weekday"}, {"wkdays", "weekdays"},
		{"mth", "month"}, {"mths", "months"}, {"dialy", "daily"}, {"wkly", "weekly"}, {"mthly", "monthly"},
		{"wensday wendsday", "wednesday"}, {"mons", "mondays"}, {"fris", "fridays"}, {"mwf", "mon/wed/fri"}, {"tth tuth", "tue/thu"},
	}
	// initials name a weekday only in a timetable, such as "Tu/Th" or "M-F".
	initials = table[string]{{"m mo", "mon"}, {"tu", "tue"}, {"w we", "wed"}, {"th", "thu"}, {"f fr", "fri"}, {"sa", "sat"}, {"su", "sun"}}
)

// Respell returns the spelling of a word that this package reads: "next" for "nxt", and "tue/thu" for "tu/th".
func Respell(word string) string {
	if usual, ok := spellings.find(word); ok {
		return usual
	}
	separator := "/"
	if !strings.Contains(word, separator) {
		separator = "-"
	}
	names := strings.Split(word, separator)
	if len(names) == 1 {
		return word
	}
	for i, name := range names {
		if day, ok := initials.find(name); ok {
			names[i] = day
		} else if _, ok := weekdayNames.find(name); !ok {
			return word
		}
	}
	return strings.Join(names, separator)
}
