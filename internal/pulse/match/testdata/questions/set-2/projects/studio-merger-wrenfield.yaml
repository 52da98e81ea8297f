name: Studio merger with Wrenfield
status: active
summary: "Talks about folding our design studio into Wrenfield this summer."
stakeholders:
  - {name: Anselm Pryor, role: "managing partner on their side", org: Wrenfield Partners}
commitments:
  - {what: "three years of studio accounts", who: You, to: Anselm Pryor, due: 2027-01-29, status: open}
timeline:
  - {date: 2026-12-20, event: "heads of terms drafted"}
watch_queries: [Wrenfield]
tags: [Private, agency]
share: false
