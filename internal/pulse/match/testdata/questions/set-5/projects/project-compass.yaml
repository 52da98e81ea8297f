project: Project Compass
status: active
risk_level: high
summary: 'competitive pitch for Zorvane Motors: electric van launch across DACH. down to the last three agencies'
last_verified: 2027-01-12
tags:
- pitch
- automotive
watch_queries:
- Compass
- Zorvane Motors
stakeholders:
- name: Henrike Stolz
  role: marketing director
  org: Zorvane Motors
- name: Paul Achterberg
  role: pitch consultant
  org: Achterberg Partner
- name: Milo Renn
  role: slips us the other agencies' scores
  org: Zorvane Motors
  shared: false
commitments:
- what: final pitch deck
  who: You
  to: Henrike Stolz
  due: 2027-01-28
  due_confidence: explicit
  status: open
- what: media plan w/ costs
  who: You
  to: Paul Achterberg
  due: 2027-01-22
  due_confidence: explicit
  status: open
timeline:
- date: 2026-12-08
  event: chemistry meeting in Stuttgart went well
- date: 2027-01-10
  event: 'keep this to yourself: we''d do year one at a loss'
