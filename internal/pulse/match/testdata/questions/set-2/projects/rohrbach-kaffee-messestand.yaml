name: Rohrbach Kaffee Messestand
status: active
summary: >-
  Trade fair stand for Rohrbach Kaffee in Hamburg, 120 sqm with a live roastery. Fair opens 12 March.
stakeholders:
  - name: Annegret Süßmilch
    role: Geschäftsführerin
    org: Rohrbach Kaffee KG
  - name: Piet Lammers
    role: stand builder
    org: Nordform Expo
commitments:
  - {what: 3D renders of the stand, who: You, to: Annegret Süßmilch, due: 2027-01-19, status: open}
  - {what: fire permit for the roaster, who: Piet Lammers, to: You, due: 2027-02-10, status: open}
timeline:
  - {date: 2026-12-07, event: corner plot confirmed in hall B4}
  - {date: 2027-01-05, event: "Vertraulich: Annegret will die Firma verkaufen"}
  - {date: 2027-01-12, event: "Piet is on sick leave, burnout according to his partner"}
watch_queries: [Rohrbach, Nordform]
tags: [events, trade-fair, coffee]
