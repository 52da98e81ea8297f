package remind

import (
	"time"

	"keeptime/internal/language"
)

var (
	sayRequests    = language.NewPhrase("Open requests: %d.", "Открытых запросов: %d.")
	sayUrgent      = language.NewPhrase("Most urgent (%s, %s): %s", "Самый срочный (%s, %s): %s")
	sayBlocks      = language.NewPhrase("Blocks: %s", "Блокирует: %s")
	sayDue         = language.NewPhrase("Due: %s", "Срок: %s")
	sayRecommend   = language.NewPhrase("Recommendation: %s", "Рекомендация: %s")
	sayConsequence = language.NewPhrase("Consequence: %s", "Последствие: %s")
	sayOverdue     = language.NewPhrase("Overdue: %d.", "Просрочено: %d.")
	sayOverdueOne  = language.NewPhrase("%s, due %s: %s", "%s, срок %s: %s")
	sayApprovals   = language.NewPhrase("Pending approvals: %d.", "Ждут одобрения: %d.")
	sayApproval    = language.NewPhrase("[%s] %s: run the skill %s? %s", "[%s] %s: запустить навык %s? %s")
	sayMore        = language.NewPhrase("And %d more.", "И ещё %d.")
	sayNotices     = language.NewPhrase("Notices: %d.", "Уведомлений: %d.")
	sayDegraded    = language.NewPhrase("Warning: system health is degraded: %s", "Внимание: система работает со сбоями: %s")
	sayStale       = language.NewPhrase("Warning: the health snapshot is stale; the last check was at %s.", "Внимание: сведения о состоянии системы устарели; последняя проверка была %s.")
	sayNeverRan    = language.NewPhrase("Warning: the heartbeat is installed but has never run.", "Внимание: проверка состояния настроена, но ни разу не выполнялась.")
	sayBroken      = language.NewPhrase("Warning: this reminder may be incomplete: %s", "Внимание: это напоминание может быть неполным: %s")
	sayTest        = language.NewPhrase("This is a test from Keeptime. Reminders will arrive here.", "Это проверка Keeptime. Напоминания будут приходить сюда.")
	sayAlertTest   = language.NewPhrase("This is a test from Keeptime. Alerts will arrive here.", "Это проверка Keeptime. Оповещения будут приходить сюда.")

	sayMirror = language.NewPhrase(
		"I check system health silently %s and remind you about open work %s, %s; %s.",
		"Я молча проверяю состояние системы %s и напоминаю об открытых делах %s, %s; %s.",
	)
	sayMirrorUnchecked = language.NewPhrase(
		"I remind you about open work %s, %s; %s. I do not check system health, because no heartbeat job is running.",
		"Я напоминаю об открытых делах %s, %s; %s. Состояние системы я не проверяю: задание heartbeat не работает.",
	)
	sayToGroup   = language.NewPhrase("Reminders and alerts go to a group on %s, whose members can read them.", "Напоминания и оповещения приходят в группу в %s, и их видят её участники.")
	sayMoved     = language.NewPhrase("Reminders and alerts go to a new destination, on %s.", "Напоминания и оповещения приходят по новому адресу, в %s.")
	sayTwoHourly = language.NewPhrase("every two hours", "каждые два часа")
	sayQuiet     = language.NewPhrase("I do not send reminders during %s", "в период %s напоминаний не отправляю")
	sayNoQuiet   = language.NewPhrase("there is no quiet window", "тихих часов нет")
	sayDaily     = language.NewPhrase("daily at %s", "ежедневно в %s")
	sayWeekdays  = language.NewPhrase("on weekdays at %s", "по будням в %s")
	sayWeekly    = language.NewPhrase("weekly on %s at %s", "еженедельно %s в %s")
	sayAnd       = language.NewPhrase("%s and %s", "%s и %s")
	sayCustom    = language.NewPhrase("on the schedule `%s`", "по расписанию `%s`")
	sayWeekday   = map[time.Weekday]language.Phrase{
		time.Monday:    language.NewPhrase("Monday", "по понедельникам"),
		time.Tuesday:   language.NewPhrase("Tuesday", "по вторникам"),
		time.Wednesday: language.NewPhrase("Wednesday", "по средам"),
		time.Thursday:  language.NewPhrase("Thursday", "по четвергам"),
		time.Friday:    language.NewPhrase("Friday", "по пятницам"),
		time.Saturday:  language.NewPhrase("Saturday", "по субботам"),
		time.Sunday:    language.NewPhrase("Sunday", "по воскресеньям"),
	}
)
