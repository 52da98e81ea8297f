name: Nightjar
share: false
status: active
summary: "Pitch to take the Halberd Gin account from its incumbent."
stakeholders:
  - {name: Cosima Drake, role: "brand lead running the review", org: Halberd Gin}
commitments:
  - {what: "chemistry meeting deck", who: You, to: Cosima Drake, due: 2027-01-26, status: open}
timeline:
  - {date: 2027-01-06, event: "down to the last three agencies"}
watch_queries: [Nightjar, Halberd]
tags: [pitch]
