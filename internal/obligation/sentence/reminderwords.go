package sentence

import (
	"slices"
	"sync"
)

// The words around the text of a reminder. In each list a phrase comes before any shorter one that it starts with.
var (
	// hesitations come from dictation, and are dropped wherever they stand.
	hesitations = []string{"um", "umm", "uh", "uhh", "uhm", "er", "erm", "hmm"}
	courtesies  = []string{
		"please", "pls", "plz", "hey there", "hey", "hi", "hiya", "hello", "ok", "okay", "alright", "so", "also", "oh", "and", "just", "kindly",
		"can you", "could you", "would you", "will you", "can u", "i want you to", "i need you to", "i'd like you to", "be sure to", "keeptime",
		"siri", "mate", "dude", "well", "yeah", "yo", "oi", "actually", "btw", "by the way", "before i forget", "-", "—",
		"is there any chance of", "is there any chance", "is there any way", "any chance of", "any chance", "i was wondering if", "do you think",
	}
	// leadingRequests ask for a reminder only before the text.
	leadingRequests = []string{
		"tell me", "let me know", "message me", "text me", "dm me", "buzz me", "prompt me", "help me remember", "don't forget", "dont forget",
		"do not forget", "remember", "make sure that i", "make sure i", "make sure", "note to self", "i need", "i have", "i've got", "i want",
		"i must", "i should", "i gotta", "gotta", "need",
	}
	reminderVerbs = []string{
		"set up", "set me", "set", "create", "add", "make", "schedule", "put in", "pop in", "give me", "give us", "send me", "shoot me",
		"drop me", "i need", "i want", "i'd like", "i would like", "can i get", "need",
	}
	reminderNouns = []string{"reminder", "alarm", "alert", "nudge", "ping", "timer", "heads up", "heads-up", "notification"}
	// chatter is dropped if it leads up to a request or a time: "would you be so kind as to remind me".
	chatter = []string{
		"right", "there", "would", "could", "can", "may", "will", "you", "u", "be", "so", "kind", "good", "enough", "as", "to", "mind", "do",
		"me", "a", "favour", "favor", "and", "i", "i'd", "want", "wanna", "need", "like", "love", "get", "have", "possibly", "maybe", "is", "it",
		"possible", "before", "forget", "quick", "one", "thing", "more", "-", "—", "just", "please",
	}
	// connectors start the text.
	connectors = []string{"to", "about", "that", "of", "re"}
	// thanks add no meaning at the end.
	thanks = []string{
		"please", "pls", "plz", "thanks", "thank you", "thx", "ok", "okay", "will you", "would you", "can you", "cheers", "if you can",
		"if you could", "if you would", "if possible", "if you don't mind", "don't forget", "set a reminder",
	}
)

// requests ask for a reminder, wherever they stand.
var requests = sync.OnceValue(func() []string {
	verbs := []string{
		"remind", "nudge", "ping", "alert", "notify", "warn", "bug", "nag", "poke", "prod", "pester", "holler at", "shout at", "yell at",
	}
	giving := []string{"give me a", "give us a", "drop me a", "drop us a", "shoot me a"}
	return slices.Concat(
		pairs(verbs, "me again", "me", "us"),
		pairs(giving, "shout", "buzz", "bell", "poke", "prod", "kick", "holler", "yell", "line"),
		pairs([]string{"don't", "dont", "do not"}, "let me forget"),
		[]string{
			"hit me up", "keep reminding me", "keep nagging me", "keep bugging me", "reminding me", "be reminded", "get reminded", "jog my memory",
		})
})

// pairs joins each of some phrases to each of some others.
func pairs(starts []string, ends ...string) []string {
	var joined []string
	for _, start := range starts {
		for _, end := range ends {
			joined = append(joined, start+" "+end)
		}
	}
	return joined
}

// commandFor returns the subcommand for a verb that people use on a reminder that exists, or "".
func commandFor(verb string) string {
	switch verb {
	case "cancel", "delete", "remove", "stop", "clear", "drop", "forget", "disable", "turn", "don't", "dont", "do", "never", "no", "dismiss", "skip", "scrap":
		return "cancel"
	case "snooze", "postpone", "push", "delay", "pause":
		return "snooze"
	case "move", "change", "reschedule", "edit", "update":
		return "edit"
	case "list", "show", "what", "what's", "which", "did", "is", "are":
		return "list"
	}
	return ""
}
