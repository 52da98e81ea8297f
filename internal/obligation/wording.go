package obligation

import (
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/language"
)

// The messages that `add` words are stored in English, since other agents read the file and the owner may change
// language. This file knows them again when they are told. A text that it does not know is the owner's, and stays.

var (
	sayReminder = language.NewPhrase("Reminder: ", "Напоминание: ")
	sayAnd      = language.NewPhrase(" and ", " и ")
)

var wholeMessages = []language.Phrase{
	language.NewPhrase("{count} sprint tickets still in To Do. Consider swarming them.", "Задач спринта всё ещё в To Do: {count}. Возможно, стоит взяться за них вместе."),
	language.NewPhrase("{count} sprint tickets are in %s.", "Задач спринта в статусе %s: {count}."),
	language.NewPhrase("{count} sprint tickets are not in %s.", "Задач спринта не в статусе %s: {count}."),
	language.NewPhrase("Open handoff for %s — external motion detected. Resume the session?", "По переданной задаче %s есть движение. Возобновить сессию?"),
}

// stateWords follow the name of a pull request, an issue or a ticket.
var stateWords = []language.Phrase{
	language.NewPhrase("has been reviewed", "прошёл ревью"),
	language.NewPhrase("still waiting for review. Nudge reviewer?", "всё ещё ждёт ревью. Напомнить ревьюеру?"),
	language.NewPhrase("is waiting for review", "ждёт ревью"),
	language.NewPhrase("has been approved", "одобрен"),
	language.NewPhrase("is still not approved", "всё ещё не одобрен"),
	language.NewPhrase("is not approved", "не одобрен"),
	language.NewPhrase("has changes requested", "получил запрос изменений"),
	language.NewPhrase("has no changes requested", "не имеет запросов изменений"),
	language.NewPhrase("has been reviewed by you", "прошёл ваше ревью"),
	language.NewPhrase("is still waiting for a review by you", "всё ещё ждёт вашего ревью"),
	language.NewPhrase("is waiting for a review by you", "ждёт вашего ревью"),
	language.NewPhrase("has been approved by you", "одобрен вами"),
	language.NewPhrase("is still not approved by you", "всё ещё не одобрен вами"),
	language.NewPhrase("is not approved by you", "не одобрен вами"),
	language.NewPhrase("has changes requested by you", "получил ваш запрос изменений"),
	language.NewPhrase("has no changes requested by you", "не имеет ваших запросов изменений"),
	language.NewPhrase("has been merged", "влит"),
	language.NewPhrase("is still not merged", "всё ещё не влит"),
	language.NewPhrase("is not merged", "не влит"),
	language.NewPhrase("has been closed", "закрыт"),
	language.NewPhrase("has been closed without a merge", "закрыт без слияния"),
	language.NewPhrase("has been reopened", "открыт заново"),
	language.NewPhrase("is still open", "всё ещё открыт"),
	language.NewPhrase("is open", "открыт"),
	language.NewPhrase("has failing checks", "не проходит проверки"),
	language.NewPhrase("has no failing checks", "не имеет упавших проверок"),
	language.NewPhrase("has passed its checks", "прошёл проверки"),
	language.NewPhrase("has not passed its checks", "не прошёл проверки"),
	language.NewPhrase("has finished its checks", "завершил проверки"),
	language.NewPhrase("has not finished its checks", "не завершил проверки"),
	language.NewPhrase("has merge conflicts", "имеет конфликты слияния"),
	language.NewPhrase("has no merge conflicts", "не имеет конфликтов слияния"),
	language.NewPhrase("is ready for review", "готов к ревью"),
	language.NewPhrase("is still a draft", "всё ещё черновик"),
	language.NewPhrase("is a draft", "в черновиках"),
	language.NewPhrase("is a draft again", "снова черновик"),
	language.NewPhrase("is ready to merge", "готов к слиянию"),
	language.NewPhrase("is still not ready to merge", "всё ещё не готов к слиянию"),
	language.NewPhrase("is not ready to merge", "не готов к слиянию"),
	language.NewPhrase("is still unassigned", "всё ещё без исполнителя"),
	language.NewPhrase("is unassigned", "без исполнителя"),
	language.NewPhrase("is still not assigned", "всё ещё без исполнителя"),
	language.NewPhrase("is no longer assigned", "остался без исполнителя"),
	language.NewPhrase("is assigned to you", "назначен вам"),
	language.NewPhrase("is not assigned to you", "не назначен вам"),
	language.NewPhrase("is still not assigned to you", "всё ещё не назначен вам"),
	language.NewPhrase("is no longer assigned to you", "больше не назначен вам"),
	language.NewPhrase("is now assigned to nobody", "остался без исполнителя"),
	language.NewPhrase("is now merged", "влит"),
	language.NewPhrase("is now closed", "закрыт"),
	language.NewPhrase("is now open", "открыт"),
	language.NewPhrase("has new commits", "получил новые коммиты"),
	language.NewPhrase("has a new comment", "получил новый комментарий"),
	language.NewPhrase("has different labels", "сменил метки"),
	language.NewPhrase("has been edited", "отредактирован"),
	language.NewPhrase("has been updated", "обновлён"),
	language.NewPhrase("has changed", "изменился"),
	language.NewPhrase("has been moved to %s", "переведён в статус %s"),
	language.NewPhrase("{changes}", "{changes}"),
}

// openWords would fit much that an owner writes, so they count only where Keeptime is known to have chosen the words.
var openWords = []language.Phrase{
	language.NewPhrase("has a new comment by %s", "получил новый комментарий от %s"),
	language.NewPhrase("has been reviewed by %s", "прошёл ревью у %s"),
	language.NewPhrase("is still waiting for a review by %s", "всё ещё ждёт ревью от %s"),
	language.NewPhrase("is waiting for a review by %s", "ждёт ревью от %s"),
	language.NewPhrase("has been approved by %s", "получил одобрение от %s"),
	language.NewPhrase("is still not approved by %s", "всё ещё не получил одобрения от %s"),
	language.NewPhrase("is not approved by %s", "не имеет одобрения от %s"),
	language.NewPhrase("has changes requested by %s", "получил запрос изменений от %s"),
	language.NewPhrase("has no changes requested by %s", "не имеет запросов изменений от %s"),
	language.NewPhrase("has been merged into %s", "влит в %s"),
	language.NewPhrase("is still not merged into %s", "всё ещё не влит в %s"),
	language.NewPhrase("is not merged into %s", "не влит в %s"),
	language.NewPhrase("has merge conflicts with %s", "имеет конфликты слияния с %s"),
	language.NewPhrase("has no merge conflicts with %s", "не имеет конфликтов слияния с %s"),
	language.NewPhrase("has the label %s", "имеет метку %s"),
	language.NewPhrase("does not have the label %s", "не имеет метки %s"),
	language.NewPhrase("is labelled %s", "имеет метку %s"),
	language.NewPhrase("is still not labelled %s", "всё ещё не имеет метки %s"),
	language.NewPhrase("is no longer labelled %s", "больше не имеет метки %s"),
	language.NewPhrase("is assigned to %s", "назначен на %s"),
	language.NewPhrase("is now assigned to %s", "теперь назначен на %s"),
	language.NewPhrase("is not assigned to %s", "не назначен на %s"),
	language.NewPhrase("is still not assigned to %s", "всё ещё не назначен на %s"),
	language.NewPhrase("is no longer assigned to %s", "больше не назначен на %s"),
	language.NewPhrase("is still not %s", "всё ещё не в статусе %s"),
	language.NewPhrase("is no longer %s", "больше не в статусе %s"),
	language.NewPhrase("is now %s", "теперь в статусе %s"),
	language.NewPhrase("is %s", "в статусе %s"),
}

var endings = []language.Phrase{
	language.NewPhrase("the pull request is merged", "пул-реквест влит"),
	language.NewPhrase("the pull request is merged into %s", "пул-реквест влит в %s"),
	language.NewPhrase("the pull request is closed", "пул-реквест закрыт"),
	language.NewPhrase("the issue is closed", "задача закрыта"),
}

// statementPattern matches the owner's own reminder if there is one, a target, what is said of it, a stop, and the
// placeholder with which Keeptime ends its statements.
var statementPattern = text.Pattern(`(?s)^(Reminder: .*\. )?((?:PR |Issue )?#\d+|[A-Z][A-Z0-9_]*-\d+) (.+?)([.!]?)( \{about\})?$`)

// translateMessage returns a stored message with Keeptime's own words in the language.
func translateMessage(l language.Language, message string) string {
	if whole, found := l.Translate(message, wholeMessages); found {
		return whole
	}
	if match := statementPattern().FindStringSubmatch(message); match != nil {
		own, target, said, stop, about := match[1], match[2], match[3], match[4], match[5]
		if words, found := translateStates(l, strings.Split(said, " and "), about != ""); found {
			message = own + target + " " + words + stop + about
		}
	}
	if own, found := strings.CutPrefix(message, language.English.Say(sayReminder)); found {
		return l.Say(sayReminder) + own
	}
	return message
}

// translateStates joins what is said of a target, and reports whether it knew all of it.
func translateStates(l language.Language, states []string, ours bool) (words string, found bool) {
	known := stateWords
	if ours {
		known = slices.Concat(stateWords, openWords)
	}
	var translated []string
	found = true
	for _, state := range states {
		said, ok := l.Translate(state, known)
		translated = append(translated, said)
		found = found && ok
	}
	return strings.Join(translated, l.Say(sayAnd)), found
}

// translateEnding words why a watch is over.
func translateEnding(l language.Language, why string) string {
	if ending, found := l.Translate(why, endings); found {
		return ending
	}
	return strings.TrimSuffix(translateMessage(l, why+" {about}"), " {about}")
}
