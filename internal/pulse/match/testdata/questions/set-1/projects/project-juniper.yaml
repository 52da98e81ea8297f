name: Project Juniper
confidential: true
status: active
summary: "Due diligence for the takeover of Brackwater Optics."
stakeholders:
  - {name: Sunniva Thorne, role: "Deal partner on the buy side", org: Corvane Capital}
commitments:
  - {what: "Deliver the red flag report", who: You, to: Sunniva Thorne, due: 2027-01-21, status: open}
timeline:
  - {date: 2027-01-05, event: "Indicative offer of 54 million made"}
watch_queries: [Juniper, Brackwater, Corvane]
tags: [due-diligence]
share: false
