package remind

import (
	"fmt"
	"strings"
	"time"

	"keeptime/internal/owner"
)

// phrase is one thing that is said to the owner, in each language.
type phrase struct{ en, ru string }

var (
	sayRequests    = phrase{"Open requests: %d.", "Открытых запросов: %d."}
	sayUrgent      = phrase{"Most urgent (%s, %s): %s", "Самый срочный (%s, %s): %s"}
	sayBlocks      = phrase{"Blocks: %s", "Блокирует: %s"}
	sayDue         = phrase{"Due: %s", "Срок: %s"}
	sayRecommend   = phrase{"Recommendation: %s", "Рекомендация: %s"}
	sayConsequence = phrase{"Consequence: %s", "Последствие: %s"}
	sayNotices     = phrase{"Notices: %d.", "Уведомлений: %d."}
	sayDegraded    = phrase{"Warning: system health is degraded: %s", "Внимание: система работает со сбоями: %s"}
	sayStale       = phrase{"Warning: the health snapshot is stale; the last check was at %s.", "Внимание: сведения о состоянии системы устарели; последняя проверка была %s."}
	sayNeverRan    = phrase{"Warning: the heartbeat is installed but has never run.", "Внимание: проверка состояния настроена, но ни разу не выполнялась."}
	sayBroken      = phrase{"Warning: this reminder may be incomplete: %s", "Внимание: это напоминание может быть неполным: %s"}
	sayTest        = phrase{"This is a test from Keeptime. Reminders will arrive here.", "Это проверка Keeptime. Напоминания будут приходить сюда."}

	sayMirror = phrase{
		"I check system health silently every two hours and remind you about open work %s, %s; %s.",
		"Я молча проверяю состояние системы каждые два часа и напоминаю об открытых делах %s, %s; %s.",
	}
	sayQuiet    = phrase{"I do not send reminders during %s", "в период %s напоминаний не отправляю"}
	sayNoQuiet  = phrase{"there is no quiet window", "тихих часов нет"}
	sayDaily    = phrase{"daily at %s", "ежедневно в %s"}
	sayWeekdays = phrase{"on weekdays at %s", "по будням в %s"}
	sayWeekly   = phrase{"weekly on %s at %s", "еженедельно %s в %s"}
	sayCustom   = phrase{"on the schedule `%s`", "по расписанию `%s`"}
	sayWeekday  = map[time.Weekday]phrase{
		time.Monday: {"Monday", "по понедельникам"}, time.Tuesday: {"Tuesday", "по вторникам"}, time.Wednesday: {"Wednesday", "по средам"},
		time.Thursday: {"Thursday", "по четвергам"}, time.Friday: {"Friday", "по пятницам"}, time.Saturday: {"Saturday", "по субботам"},
		time.Sunday: {"Sunday", "по воскресеньям"},
	}
)

// language is a column of the table.
type language string

const (
	english language = "en"
	russian language = "ru"
)

// languageOf reads a code such as ru-RU, or a name. It falls back on English.
func languageOf(name string) (l language, known bool) {
	code, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(name), "_", "-"), "-")
	switch code {
	case "ru", "rus", "russian", "русский":
		return russian, true
	case "en", "eng", "english":
		return english, true
	}
	return english, false
}

func (l language) say(p phrase, args ...any) string {
	if l == russian {
		return fmt.Sprintf(p.ru, args...)
	}
	return fmt.Sprintf(p.en, args...)
}

// describeRhythm is the sentence that repeats the confirmed rhythm back to the owner.
func describeRhythm(p owner.Profile) string {
	l, _ := languageOf(p.Language)
	when, quiet := l.say(sayCustom, p.Cron), l.say(sayQuiet, p.Quiet)
	switch r := p.Rhythm(); r.Cadence {
	case owner.Daily:
		when = l.say(sayDaily, r.At)
	case owner.Weekdays:
		when = l.say(sayWeekdays, r.At)
	case owner.Weekly:
		when = l.say(sayWeekly, l.say(sayWeekday[r.Day]), r.At)
	}
	if p.Quiet == "none" {
		quiet = l.say(sayNoQuiet)
	}
	return l.say(sayMirror, when, p.Zone, quiet)
}
