package text

import "regexp"

// unsteady lists the parts of an error that change from one attempt to the next, with what replaces each.
var unsteady = []struct {
	part func() *regexp.Regexp
	with string
}{
	// Our own end of a connection, as in "read tcp 10.0.0.2:51234->10.0.0.9:443".
	{Pattern(`\b((?:tcp|udp)[46]? )\S+:\d+->`), "${1}"},
	{Pattern(`\b\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?`), "…"},
	{Pattern(`(^|[\s\[(])\d\d:\d\d:\d\d(?:[.,]\d+)?\b`), "${1}…"},
	{Pattern(`(?i)\b((?:request|trace|correlation|stream)[ _-]?id"?[:= ]+"?)[\w:-]*\d[\w-]*(?::[\w-]+)*`), "${1}…"},
	{Pattern(`(?i)\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b`), "…"},
	// Measured durations and countdowns. A whole number of seconds is otherwise kept, since it is usually a limit.
	{Pattern(`\b(?:\d+h)?(?:\d+m)?\d+\.\d+ ?(?:s|seconds)\b|\b\d+(?:\.\d+)? ?(?:ms|µs|milliseconds)\b`), "…"},
	{Pattern(`(?i)\b((?:retry|retrying|again|resets?) (?:in|after) )(?:\d+ ?(?:hours?|minutes?|seconds?|[hms]))+\b`), "${1}…"},
}

// Steady leaves ports, times, durations and request ids out of another program's error. One lasting cause then always
// reads the same, so the owner is not told of it as news at every attempt.
func Steady(message string) string {
	for _, u := range unsteady {
		message = u.part().ReplaceAllString(message, u.with)
	}
	return message
}
