project: Greater Ludlam Opera
status: active
risk_level: low
summary: ticketing website rebuild w/ seat maps and screen reader support. beta is live
last_verified: 2027-01-08
tags:
- web
- arts
- accessibility
watch_queries:
- Greater Ludlam Opera
- ticketing site
stakeholders:
- name: Cosima Verhey
  role: digital lead
  org: Greater Ludlam Opera
- name: Idris Mbeki-Lowe
  role: developer
  org: Pixelwright
commitments:
- what: accessibility audit
  who: You
  to: Cosima Verhey
  due: 2027-01-26
  due_confidence: explicit
  status: open
- what: migrate donor records
  who: Idris Mbeki-Lowe
  to: Cosima Verhey
  due: 2027-02-08
  due_confidence: inferred
  status: open
timeline:
- date: 2026-12-17
  event: beta opened to 500 members
- date: 2027-01-04
  event: load test held at 3,000 concurrent users
- date: 2027-01-07
  event: Fin suspended while we look into the complaint from the box office staff
