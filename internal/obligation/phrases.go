package obligation

import (
	"time"

	"keeptime/internal/base/text"
	"keeptime/internal/english"
	"keeptime/internal/language"
	"keeptime/internal/schedule"
)

// The fixed words of notices. Errors from gh, Jira and skills are quoted as they come.
var (
	sayAsk         = language.NewPhrase("%s\nRun the skill %s?", "%s\nЗапустить навык %s?")
	sayHowToAnswer = language.NewPhrase("%s Answer with `%s` or `%s`.", "%s Ответьте командой `%s` или `%s`.")
	sayRan         = language.NewPhrase("%s\nRan the skill %s.", "%s\nВыполнен навык %s.")
	sayInRepo      = language.NewPhrase("in %s", "в %s")
	sayInterrupted = language.NewPhrase(
		"The action of %s was interrupted, and may not have finished. It will not be run again for this fire.",
		"Действие обязательства %s было прервано и могло не завершиться. Для этого срабатывания оно не будет повторено.")

	sayClosed = map[status]language.Phrase{
		expired:  language.NewPhrase("%s is expired", "Срок обязательства %s истёк"),
		resolved: language.NewPhrase("%s is resolved", "Обязательство %s закрыто"),
	}
	sayNeverFired      = language.NewPhrase(" It ended without having fired.", " Оно так и не сработало.")
	sayOwnText         = language.NewPhrase(" Your text: “%s”", " Ваш текст: «%s»")
	sayLastCheckFailed = language.NewPhrase("its last check failed, as %s", "последняя проверка не удалась: %s")
	sayTooLateToRun    = language.NewPhrase("its condition holds, but it is too late to run the skill %s", "условие выполнено, но запускать навык %s уже поздно")
	sayNoMore          = language.NewPhrase(
		" It will not remind you again; `obligations-check add --every` makes a reminder with no end.",
		" Больше напоминаний не будет; бессрочное создаёт `obligations-check add --every`.")
	sayExpiredWaiting   = language.NewPhrase("Obligation %s (%s) expired while it waited for approval.", "Срок обязательства %s (%s) истёк в ожидании одобрения.")
	sayExpiredUnchecked = language.NewPhrase("Obligation %s (%s) expired without ever having been evaluated.", "Срок обязательства %s (%s) истёк, а оно ни разу не проверялось.")

	sayLate    = language.NewPhrase(" (late: it was due on %s)", " (с опозданием: срок был %s)")
	sayMissed  = language.NewPhrase(" (due on %[1]s; %[2]s missed before that)", " (срок был %[1]s; до этого пропущено: %[3]d)")
	sayLastOne = language.NewPhrase(" (this is the last one)", " (это последнее)")

	sayCannotCheck   = language.NewPhrase("Keeptime cannot check %s: %s.", "Keeptime не может проверить %s: %s.")
	sayCanCheckAgain = language.NewPhrase("Keeptime can check %s again.", "Keeptime снова может проверять %s.")
	sayMore          = language.NewPhrase("%d more", "ещё %d")

	sayCannotEvaluate = language.NewPhrase("Could not evaluate obligation %s: %s", "Не удалось проверить обязательство %s: %s")
	sayCannotRun      = language.NewPhrase("Could not run the action of obligation %s: %s", "Не удалось выполнить действие обязательства %s: %s")
	sayCannotTrack    = language.NewPhrase("Could not note which stores hold obligations: %v", "Не удалось записать, в каких файлах есть обязательства: %v")
	sayStoreGone      = language.NewPhrase(
		"%s held active obligations, and is now gone. If that was not meant, restore it or add them again.",
		"В %s были действующие обязательства, а теперь файла нет. Если так не задумано, восстановите его или добавьте их заново.")
	sayStoreEmpty = language.NewPhrase(
		"%s held active obligations, and is now empty. If that was not meant, restore it or add them again.",
		"В %s были действующие обязательства, а теперь файл пуст. Если так не задумано, восстановите его или добавьте их заново.")
)

// timeIn writes a time for a notice. Only English has names for days and months.
func timeIn(l language.Language, t, now time.Time) string {
	if l == language.English {
		return english.InWords(t, now)
	}
	return schedule.Show(t, t.Location())
}

func missedNote(l language.Language, due string, missed int) string {
	return l.Say(sayMissed, due, text.Count(missed, "other"), missed)
}
