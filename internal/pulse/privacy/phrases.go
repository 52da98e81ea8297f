package privacy

// subject is one kind of private matter. Its phrases are separated by commas: see phrase.
type subject struct {
	reason string
	// always are private wherever they stand.
	always string
	// unlessWork are also the stuff of ordinary projects, as "salary" is of a payroll system. They are private unless
	// a word of workWords is beside them, or the project is about them.
	unlessWork string
}

const callsItselfPrivate = "calls itself private"

var subjects = []subject{
	{
		reason: callsItselfPrivate,
		always: `confidentially|privately|confided|confides|unannounced|embargo*|mnpi|hush|secretly, in confidence, in strict* confidence, in private,
			internal|internally only, internal use, internal note, only internal*, eyes only, for me only, note to self, off the record|books, off record,
			between us|ourselves, between you and me, under nda, under wraps, need to know basis, strictly internal|personal|between,
			not|never|dont ~ disclos*|divulge*|leak*, don t share|tell|mention|forward|repeat|pass|quote|discuss|say|circulate|reveal|disclose|let|raise|bring,
			do not share|tell|mention|forward|repeat|pass|quote|discuss|say|circulate|reveal|distribute|let|raise|bring,
			dont|never share|tell|mention|forward|reveal, not to ~ share*|tell|told|mention*|repeat*|forward*|circulate*|discuss*|reveal*,
			must|should|cannot not ~ know|hear|learn|find|told|see|shared, mustn|shouldn t ~ know|hear|learn|find|told|see,
			not for ~ sharing|distribution|circulation|customer|client|team|wider|external|publication|forwarding,
			not ~ public|announced, not been told, not|t told his|her|their|anyone, hasn|haven t been told, not|t know yet, not yet told|aware|know*, nobody|noone ~ knows|know, no one ~ knows|know,
			keep|kept ~ quiet|secret|yourself|myself|ourselves|internal|confidential|private, keep this|it|that ~ from|between|off|close, stays ~ room|internal|between,
			tell no one, tell nobody, vertraulich*|geheim|geheimhalt*|verschlusssache|stillschweigen|inoffiziell*, nur intern*, nur fur ~ intern*|mich|uns, unter uns,
			im vertrauen, unter vier augen, unter der hand, nicht|niemandem|keinem ~ weitergeben|weitersagen|weiterleiten|teilen|erzahlen|verraten|erwahnen|sagen,
			nicht ~ offentlich|offiziell|kommuniziert, nicht fur ~ kunden, weiss ~ noch nicht*, darf|soll ~ nicht ~ wissen|erfahren, fur dich behalten`,
		unlessWork: `confidential|private|sensitive|secret|privat`,
	},
	{
		reason: "speaks of pay",
		always: `pay rise|raise|cut|increase|bump|review|band|grade|gap|package|dispute, payrise|underpaid|overpaid|severance|rsu|rsus|ote, a|his|her|my|their raise,
			his|her|my ~ salary|pay|bonus|comp|compensation|wage|wages|promotion|commission, stock options, equity grant, retention bonus|package|offer|award,
			comp review|package|adjustment, total comp, earns|earning, is|gets paid ~ less|more|year|month, passed over, up for promotion, promotion case|denied,
			day|daily|hourly rate, s|his|her ~ pay|rate|package|raise|commission, paid ~ less|more than, earn|earned|makes|making ~ year|month|less, more money, base pay, on ~ k a year,
			tagessatz*|stundensatz*|gehaltserhoh*|gehaltsverhandl*|gehaltsgesprach*|gehaltskurz*|gehaltsford*|jahresgehalt|lohnerhoh*|abfindung*|verdient|beforderung`,
		unlessWork: `salary|salaries|bonus|bonuses|compensation|wage|wages|remuneration|gehalt|gehalter|vergutung|pramie`,
	},
	{
		reason: "speaks of health or private life",
		always: `sick|medical|maternity|paternity|parental|compassionate|bereavement|stress|unpaid|personal|family|extended|carer* leave, on leave, leave of absence,
			off|out|is|was|been|called|fell|seriously|term ~ sick|ill|unwell, signed off ~ stress|sick|doctor|gp, signed off work|until, off with ~ stress|flu|covid|back|anxiety|depression|injury, sick note, diagnosed with,
			burnout|miscarriage|ivf|chemo|chemotherapy|pregnant|hospitalised|hospitalized|rehab|alcoholi*|suicid*|bipolar|adhd|autism|autistic|depressed|relapse*|migraine*,
			burned|burnt|burning out, panic attack*, heart attack|condition, nervous breakdown, a stroke, is|was|been|still|s in hospital|therapy|recovery|treatment|counselling, into|to hospital for|with|after|on,
			his|her|my ~ health|illness|surgery|operation|diagnosis|treatment|therapy|medication|doctor|condition|recovery|injury|disability|anxiety|depression|cancer|drinking,
			his|her|my|s wife|husband|mother|father|mum|mom|dad|son|daughter|baby|child|kids|marriage, health reasons|issue|issues|problem|problems|scare|condition,
			medical reasons|appointment|condition|issue|issues|procedure|treatment, personal|family reasons|issues|emergency|matter|problems|situation, drinking problem,
			recovering from, having|had|has|undergo*|needs|after|for ~ surgery, expecting ~ baby|child|twins, broke|broken ~ leg|arm|hip|ankle|wrist, long covid, has|had|with covid|flu|cancer,
			hip|knee|back|heart|eye|shoulder|spinal|brain|bypass|hernia|major|minor|emergency op|operation|surgery|transplant, hip|knee replacement, having|had|needs an operation,
			physio|physiotherapy|radiotherapy|leukaemia|leukemia|pneumonia|concussion|ptsd|insomnia|shingles|appendicitis|fertility|stillbirth|overdose|sober|antidepressant*,
			has|had|with|his|her|s ~ diabetes|epilepsy|dementia|parkinson*|alzheimer*|dyslexia|asthma|sclerosis|breakdown, doctor|doctors|gp|hospital|dentist|clinic ~ appointment,
			slipped disc, car|bike|cycling|skiing accident, intensive care after|since, terminally ill, ill health, phased return, occupational health, fit note, off work, not coping,
			out|off|away for ~ weeks|fortnight|months, operation on his|her, caring for, baby ~ due, gave birth, splitting up, separated|separating from ~ wife|husband|partner, in debt, gambling problem|debts, arrested|convicted, criminal record,
			divorc*|funeral|bereave*|custody, passed away, visa ~ expir*|denied|refused|issue*|problem*, immigration status,
			krank|krankgeschrieben|krankschreib*|krankgemeldet|krankmeld*|erkrank*|krankheit*|arbeitsunfahig*|schwanger*|elternzeit|mutterschutz|reha|fehlgeburt|scheidung,
			bandscheib*|herzinfarkt|schlaganfall|trauerfall|beerdigung|operiert|psychisch*|gesundheitlich*|wiedereingliederung, liegt|ist im krankenhaus, in therapie|behandlung`,
		unlessWork: `cancer|tumour|tumor|depression|anxiety|illness|pregnancy|surgery|diagnosis|therapy|therapist|medication|disability|addiction|biopsy|dialysis|sickness|krebs|diagnose|therapie, mental health`,
	},
	{
		reason: "speaks of discipline or of someone's job",
		always: `disciplinary|disciplined|misconduct|harass*|bullying|bullied|underperformer|insubordinat*|whistleblow*|reprimand*|sacked|demot*|layoff*|redundancies|resign*|quitting|headhunt*|poach*,
			performance improvement plan, a|his|her pip, on pip, performance plan|concerns|warning, his|her ~ performance|conduct|behaviour|behavior|attitude|appraisal|exit|departure,
			suspended pending|from|over|after|following|without, performance|capability ~ dismissal|hearing|procedure, poor performance review|rating, complained about him|her,
			stepping|step|steps|stood down, last day, notice period, will leave, leaves|leaving ~ company|firm|business, replace|replacing|remove|removing him|her, get rid of him|her,
			taken|take|pulled|moved ~ off ~ account|project, roles|jobs|posts ~ cut|go|removed|axed, cut|remove|axe ~ jobs|staff|posts, inappropriate|racist|sexist|discrimination,
			written|final|verbal|formal warning, hr complaint|case|investigation|matter|issue|process|involved|hearing, to|with|involved hr about|over|for|regarding, reported ~ hr, complaint against,
			under investigation, is|was|be|been|being|got|getting fired|dismissed, let go, let him|her go, laid|lay|laying off, made redundant, redundancy round|consultation|list|package,
			job|headcount|staff cuts|cut|reduction*, managed|pushed|forced|eased out, manage|push him|her out, garden* leave, handed|gave|given|hand|handing ~ notice, exit package|interview|conversation,
			is|be|s leaving, to quit, plans|planning|wants|about|going|intends to leave, thinking ~ leaving, job hunting|offer|search*, offer from ~ competitor*|rival*, interviewing at|with|elsewhere, looking for ~ job,
			flight risk, losing|lose ~ job, on probation, probation ~ extended|period, not up to the job, out of his|her depth, incompetent|useless|idiot*|clueless|drunk|affair, is|are ~ nightmare|liar|lazy|hopeless,
			accused|allegation*|embezzl*|bribe*|kickback*|falsif*, expense|expenses fraud,
			abmahn*|abgemahnt|disziplinar*|gekundigt|kundigen|kundigt|entlass*|freigestellt|freistellung|aufhebungsvertrag*|stellenabbau|mobbing|belastigung|fehlverhalten|probezeit|personalgesprach*,
			verlasst ~ unternehmen|firma`,
		unlessWork: `grievance|dismissal|underperform*|kundigung|reorg|restructuring, performance review`,
	},
	{
		reason: "speaks of legal advice or a dispute",
		always: `legal advice|opinion|action|exposure|dispute|threat|hold|proceedings|claim|strategy|position|privilege, legally privileged, privileged and, attorney client, without prejudice,
			legal|counsel|lawyer*|solicitor*|attorney*|barrister ~ advis*|advice|says|said|thinks|believes|warn*|recommend*|told|reckons|view|opinion|expects|assess*,
			advice from|of ~ legal|counsel|lawyer*|solicitor*|attorney*, outside|external counsel, our lawyer*|solicitor*|attorney*, lawsuit*|sued|suing|subpoena*|tribunal,
			may|might|could|will sue, threat*|plan*|intend*|going|wants ~ sue, sue us|them, in breach, breach of contract, we ~ liable, admit* ~ liability|fault, settlement offer|agreement|talks|figure, settle for|at|out, cease and desist, letter before action,
			anwalt*|rechtsanwalt*|rechtsberatung|rechtsrat|rechtsstreit*|rechtsgutachten|klage|verklag*|schadensersatz*|schadenersatz*|vertragsbruch, rechtliche* schritte|einschatzung,
			rechtsabteilung ~ rat|empfiehlt|meint|sagt|warnt`,
		unlessWork: `privileged|litigation|arbitration`,
	},
	{
		reason: "gives away a negotiating position",
		always: `walk away, markup ~ hidden, hidden ~ markup|margin, percent|pct margin|markup, rival|competitor* ~ bid|quote|offer, cash for ~ months|weeks, out of cash|money, won|not t ~ below, no lower than, write off,
			walkaway|batna|lowball|bluff*, floor price|rate, price floor, our ~ floor|margin|margins|markup|leverage|fallback|minimum|ceiling, floor is|of|at, bottom line is|price, reserve|reservation price,
			lowest ~ accept|go|price|offer, go|going as low|high, can|could|would|will go ~ down|lower|below, go below, can|could go to|up ~ discount|off|percent, we|d would|could|d accept,
			willing|prepared|authorised|authorized|ready to ~ concede|drop|discount|accept|settle, room to ~ discount|negotiate|move, negotiat* position|strategy|room|mandate|limit|tactic*,
			fallback position|price|offer, max|maximum discount, discount ~ up to, up to ~ discount, in reserve, back pocket, if pushed|pressed, if ~ push|pushes|balk|balks|haggle*, throw in, don t offer|volunteer|admit, do not offer|volunteer|admit, opening bid|position, bargaining chip, gross|profit|deal margin, margin is|of|on|at,
			internal cost|rate|price|estimate, cost price, padded, takeover bid|talks|offer, acquisition|merger talks|target|offer, being acquired, insolven*|bankrupt*,
			schmerzgrenze|preisuntergrenze|untergrenze|mindestpreis|verhandlungsspielraum|verhandlungsposition|marge|deckungsbeitrag, rabatt bis, bis ~ rabatt|nachlass|runtergehen`,
	},
	{
		reason: "may hold a password or a key",
		always: `password|passwort|passcode|pin|token is|ist|lautet, api key is, iban, home address`,
	},
}

// workWords, beside a doubtful word, show that it is the subject of the work: "salary module", "private endpoint".
const workWords = productWords + `module modules data dataset engine calculation calculations run runs file files feed import export report reports reporting
	table tables field fields record records workflow workflows process processing service services model models api integration interface dashboard
	ward wards unit department clinic centre center hospital research registry screening scheduling codes coding imaging pathway patients provider trust charity
	access identity account accounts key keys store manager scanning vault repo repository subnet dns connectivity healthcare health insurance practice
	faq policy claims scheme rules support tool testing test migration sacrifice benchmarking points `
