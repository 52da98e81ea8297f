project: Ivel Valley Tourism
status: active
risk_level: medium
summary: billboards + illustrated maps promoting cycling holidays. posters go up in March
last_verified: 2027-01-11
tags:
- outdoor
- travel
watch_queries:
- Ivel Valley
- cycling holidays
stakeholders:
- name: Perpetua Gill
  role: campaigns manager
  org: Ivel Valley Tourism Board
commitments:
- what: Dutch translations
  who: You
  to: Perpetua Gill
  due: 2027-01-25
  due_confidence: explicit
  status: open
timeline:
- date: 2026-12-16
  event: booked 60 billboard sites in Rotterdam
- date: 2027-01-08
  event: illustrator signed
- date: 2027-01-09
  event: per outside counsel, we're exposed on the unlicensed drone footage
