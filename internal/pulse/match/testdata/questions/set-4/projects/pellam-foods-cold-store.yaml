project: Pellam Foods Cold Store
status: completed
risk_level: low
summary: Automated cold store with rooftop solar panels for Pellam Foods. Handed over in December.
last_verified: 2026-12-21
tags:
- industrial
- solar
watch_queries:
- Pellam Foods
- cold store
stakeholders:
- name: Oriel Banerjee
  role: Plant director
  org: Pellam Foods
commitments:
- what: Hand over the as-built drawings
  who: You
  to: Oriel Banerjee
  due: 2026-12-18
  due_confidence: explicit
  status: done
- what: Carry out the defects inspection
  who: You
  to: Oriel Banerjee
  due: 2027-06-14
  due_confidence: inferred
  status: open
timeline:
- date: 2026-12-11
  event: Floor slab passed the flatness test
- date: 2026-12-19
  event: Tom gets an 8k bonus for the handover
- date: 2026-12-20
  event: Discussed the remarks Colin made at the topping out
  tags:
  - hr
