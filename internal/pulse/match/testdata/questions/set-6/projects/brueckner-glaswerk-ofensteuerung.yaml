project: Brückner Glaswerk Ofensteuerung
status: active
summary: Neue Steuerung für die Schmelzöfen in Werk 2.
stakeholders:
  - {name: Jörg Eßer, role: Werksleiter, org: Brückner Glaswerk}
commitments:
  - {what: Pflichtenheft liefern, who: You, to: Jörg Eßer, due: 2027-02-05, status: open}
timeline:
  - {date: 2027-01-07, event: Sensoren eingebaut}
  - {date: 2027-01-08, event: Jörg ist wegen Burnout krankgeschrieben}
