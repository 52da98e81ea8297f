package mcp

// effect says what a tool can do. Its hints follow from that, and whether the owner has to allow it.
type effect int

const (
	adds       effect = 1 << iota // it writes, and takes nothing away
	overwrites                    // it may replace or end something, or run a command that does
	goesOut                       // it deals with GitHub, Jira or teammates
	gated                         // it is absent unless --allow names it

	reads effect = 0
)

func tools() []tool {
	return []tool{
		newTool("list_jobs", reads, listJobs, "Show the scheduled jobs and their health: the last and next run, and any trouble."),
		newTool("job_log", reads, jobLog, "Show a job's latest runs, newest first, with the end of their output."),
		newTool("plan", reads, plan, "Show how the installed jobs differ from keeptime.yaml, and the digest that apply takes."),
		newTool("apply", overwrites|gated, apply, "Install, update and remove jobs as a plan has shown. It refuses if the plan has changed since."),
		newTool("pause", overwrites|gated, pause, "Keep jobs from running on schedule. The runs that they miss are not made up."),
		newTool("resume", overwrites|gated, resume, "Let paused jobs run on schedule again."),

		newTool("add_reminder", adds|goesOut, addReminder, "Set a reminder for a time (at, every or rrule, with message), or a watch on a pull request, "+
			"an issue or Jira (pr, issue, jira or jql, with when, whenever, until or status). Give fields, or a sentence."),
		newTool("list_reminders", reads, listReminders, "List the reminders and watches, with their ids, and warn of what keeps them from reaching the owner."),
		newTool("edit_reminder", overwrites|goesOut, editReminder, "Change a reminder or watch. Only the given fields change, and an empty one goes back to its default."),
		newTool("snooze_reminder", overwrites, snoozeReminder, "Put off a reminder or watch, even one that has just been sent. Its later slots stay."),
		newTool("finish_reminder", overwrites, finishReminder, "End a reminder or watch for good, with all its later slots."),
		newTool("recent_messages", reads, recentMessages, `List what the owner was sent lately, newest first, with ids. Look here to learn what "that" is in their reply.`),

		newTool("list_requests", reads, listRequests, "List what waits for the owner: open requests, and actions that need approval."),
		newTool("open_request", adds, openRequest, "Queue a question for the owner that can wait. Their reminders carry it until it is answered."),
		newTool("answer_request", overwrites, answerRequest, "Close a request with the answer that the owner has given."),
		newTool("approve_action", overwrites|goesOut|gated, approveAction, "Run or decline a skill that waits for approval. Use it only on the owner's word about that action."),

		newTool("read_answers", reads|goesOut, readAnswers, "Read teammates' latest answers, newest first, their questions, the drafts that wait, and who can be asked."),
		newTool("ask_teammate", adds|goesOut|gated, askTeammate, "Send a question to a teammate, or to all. It cannot be taken back. The answer comes later, in read_answers."),
		newTool("answer_teammate", overwrites|goesOut|gated, answerTeammate, "Send a teammate the owner's answer, or a draft that the owner has approved. It cannot be taken back."),
	}
}
