package obligation

import (
	"keeptime/internal/language"
)

var say = language.NewPhrase

// The fixed words of notices. Errors from gh, Jira and skills are quoted as they come.
var (
	sayAsk         = say("%s\nRun the skill %s?", "%s\nЗапустить навык %s?")
	sayRan         = say("%s\nRan the skill %s.", "%s\nВыполнен навык %s.")
	sayInterrupted = say(
		"The action of %s was interrupted, and may not have finished. It will not be run again for this fire.",
		"Действие обязательства %s было прервано и могло не завершиться. Для этого срабатывания оно не будет повторено.")

	sayExpired         = say("%s is expired", "Срок обязательства %s истёк")
	sayResolved        = say("%s is resolved", "Обязательство %s закрыто")
	saySent            = say("%s was sent", "%s отправлено")
	sayNeverFired      = say(" It ended without having fired.", " Оно так и не сработало.")
	sayOwnText         = say(" Your text: “%s”", " Ваш текст: «%s»")
	sayLastCheckFailed = say("its last check failed, as %s", "последняя проверка не удалась: %s")
	sayTooLateToRun    = say("its condition holds, but it is too late to run the skill %s", "условие выполнено, но запускать навык %s уже поздно")
	sayNoMore          = say(
		" It will not remind you again; `obligations-check add --every` makes a reminder with no end.",
		" Больше напоминаний не будет; бессрочное создаёт `obligations-check add --every`.")
	sayNoMoreReply = say(
		" It will not remind you again; to go on, reply with how often, such as “repeat that every day”.",
		" Больше напоминаний не будет; чтобы продолжить, ответьте, как часто, например «повторяй каждый день».")
	sayExpiredWaiting   = say("Obligation %s (%s) expired while it waited for approval.", "Срок обязательства %s (%s) истёк в ожидании одобрения.")
	sayExpiredUnchecked = say("Obligation %s (%s) expired without ever having been evaluated.", "Срок обязательства %s (%s) истёк, а оно ни разу не проверялось.")

	sayLate    = say(" (late: it was due on %s)", " (с опозданием: срок был %s)")
	sayMissed  = say(" (due on %[1]s; %[2]s missed before that)", " (срок был %[1]s; до этого пропущено: %[3]d)")
	sayLastOne = say(" (this is the last one)", " (это последнее)")

	sayCannotCheck   = say("Keeptime cannot check %s: %s.", "Keeptime не может проверить %s: %s.")
	sayCanCheckAgain = say("Keeptime can check %s again.", "Keeptime снова может проверять %s.")
	sayMore          = say("%d more", "ещё %d")

	sayCannotEvaluate = say("Could not evaluate obligation %s: %s", "Не удалось проверить обязательство %s: %s")
	sayCannotRun      = say("Could not run the action of obligation %s: %s", "Не удалось выполнить действие обязательства %s: %s")
	sayCannotTrack    = say("Could not note which stores hold obligations: %v", "Не удалось записать, в каких файлах есть обязательства: %v")
	sayStoreGone      = say(
		"%s held active obligations, and is now gone. If that was not meant, restore it or add them again.",
		"В %s были действующие обязательства, а теперь файла нет. Если так не задумано, восстановите его или добавьте их заново.")
	sayStoreEmpty = say(
		"%s held active obligations, and is now empty. If that was not meant, restore it or add them again.",
		"В %s были действующие обязательства, а теперь файл пуст. Если так не задумано, восстановите его или добавьте их заново.")
)
