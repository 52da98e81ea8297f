package owner

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"keeptime/internal/base/safefile"
	"keeptime/internal/base/text"
	"keeptime/internal/config"
	"keeptime/internal/state"
	"keeptime/internal/workspace"
)

// ErrLost marks a workspace whose owner once confirmed a rhythm, and whose profile no longer holds it. That happens
// when agent-state/ is deleted, or when the workspace comes from git.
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
	switch {
	case state.LastRoute(dir) != nil:
		return lost(dir, "the last apply knew of one")
	case configuredLine().MatchString(readTerms(dir)):
		return lost(dir, "INTERACTION_CONTRACT.md says `configured`")
	}
	return nil
}

// startedAsReminder reports whether a host started this process as the reminder job, which is therefore installed.
func startedAsReminder() bool {
	return strings.HasSuffix(os.Getenv(workspace.EnvJob), ":"+config.ReminderName)
}

func lost(dir workspace.Dir, evidence string) error {
	return fmt.Errorf("%w: %s no longer holds the owner_reminder that was confirmed, though %s. "+
		"Restore that file from a backup, or run `%s`, or end the reminder with `remind setup disable`",
		ErrLost, profilePath(dir), evidence, confirmCommand(readTerms(dir)))
}

var configuredLine = text.Pattern(`(?m)^- Setup status: configured\s*$`)

// readTerms returns Keeptime's part of the contract, or "" if there is none that can be read.
func readTerms(dir workspace.Dir) string {
	data, _ := safefile.Read(dir.ContractFile(), safefile.StoreLimit)
	content, _, _ := text.Decode(data)
	begin := strings.LastIndex(content, "<!-- keeptime:begin ")
	if begin < 0 {
		return ""
	}
	terms, _, _ := strings.Cut(content[begin:], strings.TrimSpace(contractEnd))
	return terms
}

// confirmCommand returns the command that confirms the terms again, with a word in capitals for each value that they
// lack. People paste it into a shell, so the patterns match only characters that are harmless there.
func confirmCommand(terms string) string {
	value := func(pattern, placeholder string) string {
		if match := regexp.MustCompile(`(?m)^- ` + pattern + `\s*$`).FindStringSubmatch(terms); match != nil {
			return match[1]
		}
		return placeholder
	}
	return fmt.Sprintf("remind setup confirm --cron '%s' --timezone %s --channel %s --to DESTINATION --quiet %s --language %s",
		value("Reminder: .*\\(`([\\w */,@-]+)`\\), .*", "EXPRESSION"),
		value(`Reminder: .*\), ([\w/+-]+)`, "ZONE"),
		value(`Channel: ([\w.-]+)`, "CHANNEL"),
		value(`Quiet window: ([\w:-]+)`, "WINDOW"),
		value(`Language: ([\w-]+)`, "LANGUAGE"))
}
