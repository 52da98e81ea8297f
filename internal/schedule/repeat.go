package schedule

// Repeat is a pattern in the calendar, such as "every other Monday at 9:00".
type Repeat struct {
	// Rule is a recurrence rule of RFC 5545. A pattern that has one has no Crons.
	Rule string
	// Crons are expressions for ParseCron. A slot of any of them counts.
	Crons []string
	// Zone is the name of the zone in which they are read, or "" for the owner's.
	Zone string
	// Every and Period keep only the slots in every second, third… day, week or month, counted from the one that holds
	// the first slot. An Every of 0 or 1 keeps them all.
	Every  int
	Period Period
}

// Period is a unit of the calendar. A week starts on Monday.
type Period string

// The periods.
const (
	Days   Period = "days"
	Weeks  Period = "weeks"
	Months Period = "months"
)

// IsZero reports whether there is no pattern.
func (r Repeat) IsZero() bool { return len(r.Crons) == 0 && r.Rule == "" }
