package sentence

import (
	"slices"
	"strings"
)

// The words around the text of a reminder. In each list a phrase comes before any shorter one that it starts with.
var (
	// hesitations come from dictation, and are dropped wherever they stand.
	hesitations = list("um, umm, uh, uhh, uhm, er, erm, hmm")
	courtesies  = slices.Concat(hesitations, list(`please, pls, plz, hey there, hey, hi, hiya, hello, ok, okay, alright, so, also, oh, and, just, kindly, can you, could you,
		would you, will you, can u, i want you to, i need you to, i'd like you to, be sure to, keeptime, siri, mate, dude, well, yeah, yo, oi, actually, btw, by the way,
		before i forget, -, —`))
	// requests ask for a reminder, wherever they stand.
	requests = slices.Concat(
		pairs("remind, nudge, ping, alert, notify, warn, bug, nag, poke, prod, pester, holler at, shout at, yell at", "me again, me, us"),
		pairs("give me a, give us a, drop me a, drop us a, shoot me a", "shout, buzz, bell, poke, prod, kick, holler, yell, line"),
		list("hit me up, keep reminding me, keep nagging me, keep bugging me, reminding me, be reminded, get reminded, jog my memory"),
		pairs("don't, dont, do not", "let me forget"))
	// leadingRequests do so only before the text.
	leadingRequests = list(`tell me, let me know, message me, text me, dm me, buzz me, prompt me, help me remember, don't forget, dont forget, do not forget, remember,
		make sure that i, make sure i, make sure, note to self, i need, i have, i've got, i want, i must, i should, i gotta, gotta, need`)
	reminderVerbs = list(`set up, set me, set, create, add, make, schedule, put in, pop in, give me, give us, send me, shoot me, drop me, i need, i want, i'd like,
		i would like, can i get, need`)
	reminderNouns = list("reminder, alarm, alert, nudge, ping, timer, heads up, heads-up, notification")
	// chatter is dropped if it leads up to a request or a time: "would you be so kind as to remind me".
	chatter = strings.Fields("right there would could can may will you u be so kind good enough as to mind do me " +
		"a favour favor and i i'd want wanna need like love get have possibly maybe is it possible before forget quick one thing more - — just please")
	// connectors start the text.
	connectors = list("to, about, that, of, re")
	// thanks add no meaning at the end.
	thanks = list(`please, pls, plz, thanks, thank you, thx, ok, okay, will you, would you, can you, cheers, if you can, if you could, if you would, if possible,
		if you don't mind, don't forget, set a reminder`)
	// commands are the subcommands for the verbs that people use on a reminder that exists.
	commands = map[string]string{
		"cancel": "cancel", "delete": "cancel", "remove": "cancel", "stop": "cancel", "clear": "cancel", "drop": "cancel", "forget": "cancel", "disable": "cancel",
		"turn": "cancel", "don't": "cancel", "dont": "cancel", "do": "cancel", "never": "cancel", "no": "cancel", "dismiss": "cancel", "skip": "cancel", "scrap": "cancel",
		"snooze": "snooze", "postpone": "snooze", "push": "snooze", "delay": "snooze", "pause": "snooze", "move": "edit", "change": "edit", "reschedule": "edit",
		"edit": "edit", "update": "edit", "list": "list", "show": "list", "what": "list", "what's": "list", "which": "list", "did": "list", "is": "list", "are": "list",
	}
)

// pairs joins each of some phrases to each of some others.
func pairs(starts, ends string) []string {
	var joined []string
	for _, start := range list(starts) {
		for _, end := range list(ends) {
			joined = append(joined, start+" "+end)
		}
	}
	return joined
}
