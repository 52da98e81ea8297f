package obligation

import (
	"fmt"
	"strings"

	"keeptime/internal/base/text"
)

// strayKeys warns of each key that is ignored, but looks meant to say when the entry fires. An entry may hold keys of
// its author's own, so these are no errors.
func (o *obligation) strayKeys() []string {
	if o.err != nil || o.status != active || !o.source.Has("condition") { // the last is an entry that flags have just built
		return nil
	}
	var warnings []string
	look := func(prefix, key string) {
		if meant := keyMeant(key); meant != "" && meant != prefix+key {
			warnings = append(warnings, text.Inert(fmt.Sprintf("Obligation %s ignores its key `%s%s`; did you mean `%s`?", o.label(), prefix, key, meant)))
		}
	}
	for key := range o.source.All {
		look("", key)
	}
	for key := range o.source.Get("condition").Mapping().All {
		look("condition.", key)
	}
	return warnings
}

// keyMeant returns the path of the timing key that a key spells or stands for, or "".
func keyMeant(key string) string {
	switch key := strings.ReplaceAll(strings.ToLower(key), "-", "_"); key {
	case "repeat", "repeats", "recurrence":
		return "repeat"
	case "rrule", "cron", "every", "timezone":
		return "repeat." + key
	case "expiry", "expire", "expires", "until":
		return "expiry"
	case "after":
		return "condition.after"
	case "max_fires", "cooldown":
		return key
	}
	return ""
}
