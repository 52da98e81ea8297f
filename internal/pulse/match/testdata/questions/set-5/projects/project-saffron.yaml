project: Project Saffron
status: active
risk_level: high
summary: holding statements for a rattle recall at Brindlecot Toys, not announced
last_verified: 2027-01-12
tags:
- pr
- crisis
watch_queries:
- Saffron
- Brindlecot Toys
share: false
stakeholders:
- name: Maxim Ostrander
  role: chief exec, sole contact
  org: Brindlecot Toys
commitments:
- what: press Q&A on the choking reports
  who: You
  to: Maxim Ostrander
  due: 2027-01-15
  due_confidence: explicit
  status: open
timeline:
- date: 2027-01-11
  event: batch 4471 pulled from warehouses
