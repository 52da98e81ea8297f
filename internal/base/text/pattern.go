package text

import (
	"regexp"
	"sync"
)

// Pattern returns a regular expression that is compiled when it is first used. Package variables use it, because cron
// starts these programs every minute, and most starts need none of them.
func Pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
