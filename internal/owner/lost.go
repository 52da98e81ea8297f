package owner

import (
	"errors"
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// ErrLost marks a workspace whose owner once confirmed a rhythm, and whose profile no longer holds it. That happens
// when agent-state/ is deleted, or when a contract comes from git without its profile.
var ErrLost = errors.New("the owner's profile is lost")

// LostReminder is the error for an installed reminder that the profile does not account for.
func LostReminder(dir workspace.Dir) error { return lost(dir, "a reminder is installed") }

// Unanswered reports whether neither the profile nor the last apply knows of an answer from the owner. No reminder
// should be installed then, so one that is shows that the profile is lost.
func Unanswered(dir workspace.Dir, p Profile) bool {
	return (p.Status == NeedsQuestion || p.Status == AwaitingOwner) && state.LastRoute(dir) == nil
}

// checkMissing is for a workspace with no owner_reminder. It fails if another file shows that there was one.
func checkMissing(dir workspace.Dir) error {
	if state.LastRoute(dir) != nil {
		return lost(dir, "the last apply knew of one")
	}
	if recorded, _ := readContract(dir); recorded.Status == Configured {
		return lost(dir, "INTERACTION_CONTRACT.md says `configured` (if git brought it from another machine, nothing is lost: on that machine, "+
			"run `git rm --cached INTERACTION_CONTRACT.md`, add that name to .gitignore, and commit; then pull here)")
	}
	return nil
}

// IsReminder reports whether a key is that of the reminder's job. No declared job may have that name.
func IsReminder(key string) bool { return strings.HasSuffix(key, ":"+config.ReminderName) }

func lost(dir workspace.Dir, evidence string) error {
	recorded, _ := readContract(dir) // without one, the command has only placeholders
	return fmt.Errorf("%w: %s no longer holds the owner_reminder that was confirmed, though %s. "+
		"Restore that file from a backup, or run `%s`, or end the reminder with `remind setup disable`",
		ErrLost, profilePath(dir), evidence, recorded.confirmCommand())
}

// confirmCommand confirms the terms again. It has a word in capitals for each value that they lack.
func (t terms) confirmCommand() string {
	word := func(value, placeholder string) string {
		if value == "" {
			return placeholder
		}
		return shellescape.Quote(text.OneLine(value))
	}
	return fmt.Sprintf("remind setup confirm --cron %s --timezone %s --channel %s --to DESTINATION --quiet %s --language %s",
		word(t.Cron, "'EXPRESSION'"), word(t.Zone, "ZONE"), word(t.Channel, "CHANNEL"), word(t.Quiet, "WINDOW"), word(t.Language, "LANGUAGE"))
}
