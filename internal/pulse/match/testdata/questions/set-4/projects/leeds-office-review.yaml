project: Leeds Office Review
status: active
risk_level: medium
summary: Closing the Leeds drawing team by April.
last_verified: 2027-01-06
tags:
- hr
- staffing
watch_queries:
- Leeds office
stakeholders:
- name: Winifred Achebe
  role: People partner for the closure
  org: Our firm
commitments:
- what: Draft the seven at-risk letters
  who: You
  to: Winifred Achebe
  due: 2027-01-28
  due_confidence: explicit
  status: open
timeline:
- date: 2027-01-05
  event: Selection criteria agreed in principle
share: false
