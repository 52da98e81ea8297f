package match

import (
	"strings"
	"sync"

	"github.com/blevesearch/snowballstem/german"
)

// class is a set of things that are known about a word before any project is read.
type class uint32

const (
	stop       class = 1 << iota // says nothing, as "the"
	germanWord                   // shows that a text is German
	filler                       // is part of asking, and not of what is asked, as "wondering"
	trade                        // says what kind of work it is and not whose, as "migration"
	company                      // after a name, may make it another company's, as "Airlines"
	everyday                     // is a name only when written or used as one, as "harbor"
	modifier                     // is a name only with the word after it, as "north"
	calendar                     // has a capital without being a name, as "Friday"
	negation
	conjunction
	thanks
	opener     // starts a question
	request    // shows that something is asked for, even with no question mark
	experience // asks who has done a kind of work
	detail     // asks for one fact that nothing else can stand in for, as "budget"
	asksStatus
	asksPeople
	asksWho
	asksOpen
	asksWhen
	asksDone
	asksNews
	asksRisks
	asksLate // a part of asksOpen

	// cue says what kind of fact is asked for.
	cue      = asksStatus | asksPeople | asksWho | asksOpen | asksWhen | asksDone | asksNews | asksRisks
	anyClass = ^class(0)
)

const germanStopWords = `der die das den dem des ein eine einen einem einer und oder ist sind waren wird werden wurde hat haben hast habt hatte
	wie wer wen wem wann wo warum welche welcher welches welchen bei beim mit von vom zu zum zur fur auf aus im ins nach uber um bis ich du wir ihr sie es
	mir mich dir uns euch unser unsere unserem unseren unserer dein deine ihm ihnen sich nicht noch schon auch mal denn gibt kannst kann konnen konntest
	bitte etwas dazu da dort dass ob als aber sehr nur jemand steht lauft sieht geht danke soll sollen muss mussen dieser diese dieses kein keine`

// wordLists are folded, as Words returns them.
func wordLists() map[class]string {
	return map[class]string{
		germanWord: germanStopWords,
		stop: germanStopWords + ` a an and any are about at be been being by can could did do does doing for from had has have how i if in into is it its me my
			of on or our s t d ll re ve m tell that the their there these they them this those to us was we were what whats when where which who whom whose why
			will with would should you your u ur he she him her his so as but not no up out off over also just still yet than then some all am isn hasn
			didn don doesn haven aren won hows whos wheres whens vs w`,
		filler: `hi hey hello hallo moin servus morning dear please pls plz thanks thank thx cheers quick quickly question wondering wonder curious know knows
			knew need needs want wanted like let give get got gets send share show remind ask asked asking say said hear heard see look looking looks find
			anything something everything anyone anybody someone somebody thing things stuff info information details detail context background idea chance sorry
			again now today tomorrow currently current moment right really actually exactly ever already else other more much many most very bit well good ok okay
			work works working worked project projects engagement account customer client folks guys team side end one ones new help regarding around re fyi btw
			week month soon far so go goes come coming make made take think mean sure able use used using there here before after between both each either
			compare compared versus ahead main key big brief short kind sort lot call meeting prep prepping planned supposed expected happen start asap urgent wise
			way line lines catch fill speed hand touch whether while because since though might may must shall involved experience relevant related prior
			left getting better worse best turning handled run running overlap check prospect welcome sharing hit arrive arriving land landed
			went ever never built build building ours yours mine aware bother picked picking starting started joining taking seeing hiya hope wondered
			came gave took saw seen told put set keep kept turn turned try tried deal dealt dealing across along through against since until during without
			anywhere somewhere nothing every own same such too quite rather maybe perhaps probably roughly finally eventually days weeks time long often
			important useful interesting particular specific general overall company customers clients firm expertise example examples reference references similar
			projekt kunde kunden kurz kurze frage weisst weiss wissen sagen geben eigentlich gerade aktuell aktuelle aktuellen aktueller heute woche gemacht arbeitest
			arbeitet gearbeitet thema sache infos informationen erfahrung erfahrungen liebe gruss grusse hi genau denn bereits findet statt zusammen kennt kennst`,
		trade: `account ag ai analytics api app assessment audit azure aws billing cloud co corp corporation crm customer data deal deployment engagement erp
			gmbh group implementation inc infrastructure integration internal launch llc ltd plc migration mobile modernization modernisation network onboarding phase pilot plan
			platform poc portal program programme project projekt q1 q2 q3 q4 redesign renewal review rollout security service services status support team upgrade web website
			qbr sow rfp uat mvp kickoff workshop steering demo roadmap proposal contract report it hr pm eta cto cio ceo cfo system tool training test testing design
			exec executive briefing sync notes agenda minutes deck slides standup retro wip debrief lessons learned learnt takeaways summary timeline weekly monthly quarterly annual checkin committee board
			sales engineering operations ops finance legal procurement product marketing delivery partner external vendor consulting`,
		company: `airlines airways air bank capital energy finance financial foods food health healthcare holdings industries insurance labs logistics media motors
			pharma pharmaceuticals retail robotics semiconductor systems technologies telecom university college school academy bakery brewery brewing dental clinic
			hospital hotel hotels resort resorts farms farm dairy steel mining shipping freight partners ventures studios studio games realty properties estates
			construction council museum library mutual credit water electric electronics power solar gas oil rail railway furniture textiles plastics chemicals
			biotech software solutions consulting associates foundation trust garden gardens golf club fitness cafe restaurant printing publishing aerospace automotive
			aviation transport travel tours cruises ferries pharmacy fashion apparel toys records films pictures brothers sons
			marine cement paper packaging wines winery veterinary street road avenue park stadtwerke versicherung backerei brauerei klinik logistik werke bau`,
		everyday: `harbor harbour summit atlas beacon bridge compass anchor apex horizon lighthouse phoenix falcon eagle kestrel heron osprey orchard meadow river
			lake forest spring summer winter autumn maple oak cedar pine willow birch aspen juniper apple orange lemon mango olive peach cherry coffee amber copper
			silver gold golden iron granite marble slate cobalt crystal pearl ruby jade sapphire mercury saturn jupiter orion apollo comet nova aurora eclipse polar
			lantern torch spark ember flame echo pulse signal vector matrix prism delta sigma omega pioneer frontier gateway keystone cornerstone landmark crown castle
			tower shield arrow hammer anvil forge mill mosaic canvas ledger quill sage swift bright clear prime unity liberty heritage legacy harvest tide wave storm
			thunder lightning rain snow glacier canyon ridge peak valley stone rock sand cliff bay coast island fox wolf bear lion tiger otter badger raven robin sparrow
			hawk owl salmon marlin target shell visa slack zoom square stripe ring nest hive sprint marathon relay rocket orbit voyager sunrise sunset daylight
			basket bucket ladder kite paddle sail pepper ginger basil mint clover thistle bramble ivy fern lotus tulip rose will mark bill may june april grant hope`,
		modifier: `american atlantic best big black blue central city east european first fourth general global green national new next nordic north northern one
			open pacific red royal second south southern third united west western white wide world great grand high old little st saint`,
		calendar:    `monday tuesday wednesday thursday friday january february march april may june july august september october november december`,
		negation:    `not except besides nicht ausser`,
		conjunction: `and or vs versus both compare compared plus also und oder sowie`,
		thanks:      `thanks thank thx ty ta cheers danke dank appreciated appreciate congrats congratulations kudos`,
		opener: `what whats when where who how hows why which is are was were do does did has have can could any anything anyone anybody
			wie wer wann wo welche gibt hast hat ist sind kannst weisst`,
		request:    `please pls plz bitte need send tell wondering could can when who where whats how wann wer wie`,
		experience: `ever built handled overlap work anyone anybody someone somebody experience expertise worked done examples example reference references similar jemand erfahrung erfahrungen`,
		detail: `budget price prices pricing cost costs revenue margin discount worth value rate rates fee fees invoice phone email address password sla headcount
			salary bonus pay paid licence licences license licenses seats competitor competitors nps penalty lawyer lawyers preis kosten umsatz rabatt gehalt telefonnummer`,
		asksStatus: `status state going doing track progress progressing overview summary summarise summarize scope stand stands standing health healthy happy
			background context catch rundown recap picture shape situation active lauft steht sieht lage uberblick sachstand worum fortschritt`,
		asksPeople: `stakeholder stakeholders contact contacts people involved ansprechpartner ansprechpartnerin kontakt kontakte beteiligt`,
		asksWho:    `who whos whom owns owner own leads lead leading runs running responsible charge talk speak decides handles handling wer wen wem zustandig verantwortlich`,
		asksOpen: `commitment commitments committed commit owe owes owed open outstanding promise promised promises pending deliverable deliverables todo todos
			action actions items steps next upcoming overdue late deadlines milestones waiting offen offene offenen zugesagt zusagen versprochen schritte
			nachste nachsten nachstes uberfallig schulden`,
		asksLate: `overdue late uberfallig`,
		asksWhen: `when whens due date dates deadline eta timeline schedule scheduled wann termin termine fallig frist zeitplan`,
		asksDone: `done finished finish completed complete delivered closed ready erledigt fertig abgeschlossen geliefert`,
		asksNews: `latest recent recently lately last news update updates happened happening history new changed neues neuigkeiten zuletzt letzte passiert`,
		asksRisks: `risk risks risky blocker blockers blocked blocking stuck issue issues problem problems concern concerns trouble wrong worried delay delays delayed
			risiko risiken probleme`,
	}
}

// synonymGroups are separated by semicolons. They also carry the German that is understood.
const synonymGroups = `golive launch live livegang produktivstart inbetriebnahme; cutover switchover umstellung; signoff approve approval freigabe abnahme;
	sign signature unterschrieben unterzeichnet unterschrift; contract agreement vertrag; proposal offer quote angebot; renewal renew verlangerung;
	send sent deliver geschickt gesendet schicken liefern; meet met treffen; price pricing cost preis kosten; invoice billing rechnung abrechnung;
	risk blocker block stuck problem concern delay slip risiko risiken verzogerung; overdue late uberfallig; sponsor champion; report bericht;
	training schulung; test tests; pentest penetration; security sicherheit; audit prufung; migration move umzug; rollout deployment einfuhrung;
	truck lorry lorries fleet lkw lastwagen flotte fuhrpark; warehouse lager; robot robotics robotik roboter; hospital clinic krankenhaus klinik klinikum;
	insurance insurer versicherung versicherer; claim schaden; dairy milk molkerei milch; payroll lohnabrechnung gehaltsabrechnung; forecast prediction prognose;
	factory plant fabrik werk; maintenance wartung; rail railway bahn; ship vessel schiff; port harbor harbour hafen; shop store filiale; school schule;
	university universitat hochschule; energy energie; water wasser; meter zahler; data daten; platform plattform; architecture architektur; design entwurf konzept;
	result outcome finding ergebnis; decision decide entscheidung entschieden; documentation docs dokumentation; interface schnittstelle; supplier vendor lieferant;
	procurement purchasing einkauf; fraud betrug; outage downtime incident ausfall storung; licence license lizenz; estimate schatzung; demo vorfuhrung;
	kubernetes k8s; chatbot bot; logistics logistik; route routing tourenplanung; patient patienten; privacy gdpr datenschutz dsgvo; head lead leiter leiterin;
	january jan januar; february feb februar; march marz; june juni; july juli; october oct oktober; december dec dezember`

type dictionary struct {
	classes  map[string]class  // by word
	synonyms map[string]string // from a stem to the head of its group
}

// vocabulary is built on first use, so that a poll with no question does not pay for it.
var vocabulary = sync.OnceValue(func() dictionary {
	d := dictionary{classes: map[string]class{}, synonyms: map[string]string{}}
	for c, list := range wordLists() {
		for word := range strings.FieldsSeq(list) {
			d.classes[word] |= c
		}
	}
	for group := range strings.SplitSeq(synonymGroups, ";") {
		words := strings.Fields(group)
		for _, word := range words {
			d.synonyms[englishStem(word)] = "=" + words[0]
			if stem := stemWith(german.Stem, word); len(stem) > 5 { // a shorter one may be an English word
				d.synonyms[stem] = "=" + words[0]
			}
		}
	}
	return d
})

// is reports whether a folded word is in any of the classes.
func is(word string, classes class) bool { return vocabulary().classes[word]&classes != 0 }
