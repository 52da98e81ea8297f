package privacy

import (
	"slices"
	"strings"

	"keeptime/internal/base/text"
	"keeptime/internal/pulse/match"
)

// No list of phrases has every way to say that someone is ill or underpaid. But such a line nearly always has a person
// or a sum of money in it, and beside those a single word is enough.

var (
	pronouns   = anyWord(`he she him his her hers himself herself er ihm ihn seine* herr frau`)
	ourSide    = anyWord(`we our us`)
	money      = text.Pattern(`(?i)[$€£] ?\d|\d ?(€|(k|m|bn|mio|million|grand|euros?|eur|usd|gbp|chf|pounds|dollars)\b)|\b(eur|usd|gbp|chf) ?\d|\d (a|an|per) (day|hour|year|month)\b`)
	percentage = anyWord(`percent pct per_cent prozent`)
	// likeAName finds a person who is no stakeholder, by the start of the sentence: "Theo has…", "Theo's…".
	likeAName = text.Pattern(`^\p{Lu}\p{Ll}+( \p{Lu}\p{Ll}+)?(['’]s| is| has| had| was| will| wants| needs| ist| hat) `)

	// personalWords are private in a line about a person, or two at a time. One alone makes a line delicate.
	personalWords = anyWord(`*itis *ectomy *oscopy *plasty *aemia *iatrist *ologist diagnos* symptom* ill illness unwell sick* injur* surgeon operated
		an_operation in_hospital to_hospital from_hospital a_scan mri tumo* lump cardiac stroke seizure* fractur* collapsed gallbladder kidney* liver lung* appendix
		disorder syndrome chronic infection disease medicat* meds pills painkillers sleeping anxi* stress stressed exhaust* tears crying grief grieving struggling
		counsell* therap* psych* wellbeing hospice recuperat* convalesc* menopaus* maternity paternity adopting childcare sabbatical absence* absent reduced_hours
		wife husband spouse girlfriend boyfriend fiance* mother father parents daughter son baby marriage separation died dying debts mortgage eviction
		drinking drinks alcohol drug drugs hungover gambling police prison
		salar* wage* pay_is paid_less paid_more underpa* earn* bonus* increment uplift promotion promoted payslip a_rise
		warned a_warning complaint* complained conduct behavio* rude shout* swore swearing bully bullied lied lying dishonest* stole* theft cheat* fiddl* faked forged
		suspen* being_investigated lateness timekeeping appraisal probation underperform* improvement_plan poor_performance hr people_team
		dismiss* fired firing redundan* ousted sidelined be_replaced being_replaced retir* quit* leaving other_offer another_offer recruiter* not_be_renewed
		krank* klinik kur arzt* operation op therapie sucht alkohol* trennung gehalt* lohn* beschwerde* verwarn* ermahn* kundig* versetz*`)
	// payPeriods make a sum of money beside a person look like their pay.
	payPeriods = anyWord(`a|an|per_year|annum|month|day|hour im_jahr|monat pro_jahr|monat|tag|stunde brutto`)
	// bargainingWords are private in a line with a sum of money or a percentage.
	bargainingWords = anyWord(`floor ceiling lowest minimum margin* markup discount* conced* concession* settl* live_with open_at opening come_down go_to go_down drop_to
		stretch as_low as_high would_take would_accept can_accept could_accept if_needed if_necessary at_most walk headroom wiggle leeway undercut* rival* competitor*
		raise rise earn* salar* bonus* a_year_more more_a_year payout payoff exposure liab* damages write_off rabatt* nachlass* notfalls hochstens minimal spielraum`)

	// stanceWords show an opinion, a rumour or a tactic, where a plain record says what happened.
	stanceWords = anyWord(`i my we_can|will|may|are|don|won|cannot we_have_no we_need_to would could might should may_be|not|have|lose|pull|leave
		if unless probably likely unlikely apparently reportedly rumo* suspect* think* believ* reckon* fear* worr* doubt* feel* hint* admit* told tells heard overheard
		quiet* informal* unofficial* really actually honestly frankly truth blame* fault don_t do_not never nobody
		counsel lawyer* solicitor* barrister* attorney* advice advis* court claim_against enforceable liab* breach* negligen* dispute* negotiat* leverage margin* discount* hr
		ich wir unser* wurde_ich konnte* falls wohl vermutlich angeblich`)
	// recordWords, in a line about a person, show that it is about their work.
	recordWords = anyWord(`approv* signed signs confirm* agreed accepted sent send* deliver* present* review* request* asked_for chose picked selected met meeting workshop call
		kickoff kick_off demo* visit* joined introduc* shared share submitted completed finished provided hosted ran led took_over named appointed walkthrough
		bestatigt freigegeben abgenommen geschickt termin`)
)

// namesPerson reports whether a text has one of the project's people, or a word such as "she".
func (n Net) namesPerson(words []string) bool {
	return n.isAboutPerson || pronouns().isIn(words) || slices.ContainsFunc(words, func(word string) bool { return slices.Contains(n.people, word) })
}

// reasonByContext says why a text is private by one word beside a person or a figure, or returns "".
func (n Net) reasonByContext(s string, words []string) string {
	if n.countPrivate(s, words, bargainingWords()) > 0 && (money().MatchString(s) || strings.Contains(s, "%") || percentage().isIn(words)) {
		return "puts a figure on pay or on a negotiating position"
	}
	personal := n.countPrivate(s, words, personalWords())
	isPay := payPeriods().isIn(words) && money().MatchString(s)
	hasPerson := n.namesPerson(words) || likeAName().MatchString(s) && match.MayBeName(words[0])
	if personal > 1 || hasPerson && (personal > 0 || isPay) {
		return "speaks of someone's health, pay, conduct or private life"
	}
	return ""
}

// countPrivate counts the phrases of a list that a text has, and that are not the subject of the work.
func (n Net) countPrivate(s string, words []string, list phraseIndex) (count int) {
	for start, end, found := list.find(words, 0); found; start, end, found = list.find(words, end) {
		if !n.isWork(s, words, start, end, "") {
			count++
		}
	}
	return count
}

// IsDelicate reports whether a text has the shape that private matter usually has, though no word gives it away: it
// has a sum of money, takes a stance, or says something of a person that is not plainly about their work.
func (n Net) IsDelicate(s string) bool {
	words := match.Words(s)
	return n.IsDelicateTask(s) || (n.namesPerson(words) || ourSide().isIn(words)) && !recordWords().isIn(words)
}

// IsDelicateTask is IsDelicate for a commitment. Those often name a person, so that counts only in a talk "about"
// something, or for something of theirs.
func (n Net) IsDelicateTask(s string) bool {
	words := match.Words(s)
	joined := strings.Join(words, " ")
	return money().MatchString(s) || stanceWords().isIn(words) || pronouns().isIn(words) || n.countPrivate(s, words, personalWords()) > 0 ||
		n.namesPerson(words) && (strings.Contains(joined, " about ") || strings.Contains(joined, " s ") && !recordWords().isIn(words))
}

// SplitDelicate cuts a text before the first delicate sentence after its opening one.
func (n Net) SplitDelicate(s string) (plain, delicate string) {
	starts := sentenceStarts(s)
	for i := 1; i < len(starts)-1; i++ {
		if n.IsDelicate(s[starts[i]:starts[i+1]]) {
			return strings.TrimSpace(s[:starts[i]]), s[starts[i]:]
		}
	}
	return s, ""
}
