// Package clock tells the time, which a caller may fix in order to see what would happen at another moment.
package clock

import "time"

// Clock gives the real time, unless Fixed is set.
type Clock struct{ Fixed time.Time }

// Now returns the time to act at.
func (c Clock) Now() time.Time {
	if c.Fixed.IsZero() {
		return time.Now()
	}
	return c.Fixed
}
