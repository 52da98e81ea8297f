package clock

import "time"

// skew is how far ahead a stamp may be and still be believed. It covers a small correction of the clock, and a stamp
// that another run wrote after this one read the time.
const skew = 10 * time.Minute

// InFuture reports whether a stored stamp lies ahead of now. The clock was then wrong when it was written, so it says
// nothing about how much time has passed.
func InFuture(stamp, now time.Time) bool { return stamp.Sub(now) > skew }

// IsRecent reports whether a stored stamp lies less than age in the past. One in the future does not.
func IsRecent(stamp, now time.Time, age time.Duration) bool {
	return !InFuture(stamp, now) && now.Sub(stamp) < age
}
