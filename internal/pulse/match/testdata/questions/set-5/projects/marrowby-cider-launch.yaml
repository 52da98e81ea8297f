project: Marrowby Cider launch
status: active
risk_level: high
summary: 'can design + festival sampling for an alcohol-free cider. tight: shelves by Easter'
last_verified: 2027-01-11
tags:
- packaging
- drinks
watch_queries:
- Marrowby Cider
- alcohol-free cider
stakeholders:
- name: Wilf Ankerson
  role: founder
  org: Marrowby Cider Co
- name: Ngozi Pratt
  role: print buyer
  org: Tinsmith Canning
commitments:
- what: can artwork to printer
  who: You
  to: Ngozi Pratt
  due: 2027-01-11
  due_confidence: explicit
  status: open
- what: festival shortlist
  who: You
  to: Wilf Ankerson
  due: 2027-01-29
  due_confidence: inferred
  status: open
timeline:
- date: 2026-12-15
  event: taste panel preferred the rhubarb flavour
- date: 2027-01-06
  event: our lawyer reckons the apple mark is too close to a rival's, says don't put that in writing
- date: 2027-01-12
  event: supermarket listing confirmed, 220 stores
