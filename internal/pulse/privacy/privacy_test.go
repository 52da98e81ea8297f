package privacy

import (
	"strings"
	"testing"

	"keeptime/internal/base/yamlfile"
)

func TestPrivateLinesAreHeld(t *testing.T) {
	for line := range strings.Lines(`Walk-away price is 410k (internal only)
		Counsel advised that we are likely in breach
		Legal thinks the cap will not hold
		Dana is on maternity leave until May
		Tom was signed off with stress
		Ravi's father passed away
		Discuss Lena's salary with her manager
		Jo asked for a raise
		Put Sam on a PIP
		Hana has an offer from a competitor
		Lou has not told her team
		Their depot manager is a nightmare
		Mia handed in her notice; the team does not know yet
		Don’t tell the customer that the date will slip
		Private: data shows that they are unhappy
		We could go as low as 80k if pushed
		Herr Vogt ist bis März krankgeschrieben
		Abmahnung für Jens vorbereiten
		Bitte nicht an den Kunden weitergeben
		Unsere Schmerzgrenze liegt bei 200k`) {
		if NewNet("Acme").Reason(line) == "" {
			t.Errorf("not held: %s", line)
		}
	}
}

func TestOrdinaryLinesPass(t *testing.T) {
	for line := range strings.Lines(`Legal sign-off due Friday
		Patient portal for a health-care group with three hospitals
		Parallel payroll run matched; salary calculation signed off
		Set up the private endpoint
		Time-sensitive: order the scanners
		Surgery scheduling module went live
		Health check passed in staging
		Head of HR
		General Counsel
		Send the pricing proposal to Sue
		Privileged access review finished
		Kick-off im Krankenhaus Nord`) {
		if reason := NewNet("Acme").Reason(line); reason != "" {
			t.Errorf("held, as it %s: %s", reason, line)
		}
	}
	if NewNet("Cancer Registry").Reason("Cancer cases were loaded") != "" {
		t.Error("the subject of a project was held")
	}
}

func TestSplit(t *testing.T) {
	for whole, want := range map[string]string{
		"A pilot. It goes well.":                          "A pilot. It goes well.",
		"A pilot. Dr. Lee is off sick. She is back soon.": "A pilot.",
		"A pilot. They may drop us. Don't share this.":    "A pilot.",
		"Confidential. They may drop us.":                 "",
	} {
		if kept, _, _ := NewNet("").Split(whole); kept != want {
			t.Errorf("%q: kept %q", whole, kept)
		}
	}
}

func TestMarkers(t *testing.T) {
	for written, want := range map[string]bool{
		"Share: No": true, "shared: false": true, "share: ask me": true, "private: yes": true, "do_not_share: true": true,
		"tags: [x, HR]": true, "tags: x, legal": true, "visibility: internal": true, "{share: true, confidential: true}": true,
		"{what: x, share:false}": true, "{what: x, private}": true, "share:": true, "summary: >\n  Text.\n  share: false\n": true,
		"meta: {share: false}": true, "tags: [{confidential: true}]": true, "tags: cloud; confidential": true, "tags: cloud confidential": true,
		"is_confidential: true": true, "share_with_team: false": true, "legal: true": true, "sensitivity: high": true, "type: legal": true,
		"notes: {private: true}": false, "event: 'Market share: no change'": false, "private_cloud: true": false, "tags:": false, "sensitivity: low": false,
		"share: true": false, "private: false": false, "tags: [private-cloud, legal-tech, internal]": false,
	} {
		file, err := yamlfile.Parse("p.yaml", []byte(written))
		if err != nil {
			t.Fatal(err)
		}
		if got := ReadMark(file.Root().Mapping()).Private != ""; got != want {
			t.Errorf("%s: private is %t", written, got)
		}
	}
}

func TestAPersonOrAFigureMakesOneWordEnough(t *testing.T) {
	const plain, delicate, held = "plain", "delicate", "held"
	net := NewNet("Acme", "Dana Voss")
	for line, want := range map[string]string{
		"Dana is down with bronchitis":         held,
		"Theo was rude to the receptionist":    held,
		"We would settle at 90k":               held,
		"Dana has a lot on at home":            delicate,
		"They will probably not renew":         delicate,
		"Phase two is worth 80k":               delicate,
		"Dana approved the design":             plain,
		"Rollout is suspended for the holiday": delicate,
		"Errors fell by 12 percent":            plain,
	} {
		got := plain
		if net.Reason(line) != "" {
			got = held
		} else if net.IsDelicate(line) {
			got = delicate
		}
		if got != want {
			t.Errorf("%s: is %s, and not %s", line, got, want)
		}
	}
}
