project: Thessaly Dental podcast
status: completed
risk_level: low
summary: eight-part recruitment podcast for Thessaly Dental. all episodes out, second series under discussion
last_verified: 2026-12-30
tags:
- audio
- recruitment
watch_queries:
- Thessaly Dental
- Open Wide podcast
stakeholders:
- name: Lucan Ferreira
  role: talent lead
  org: Thessaly Dental
- name: Odile Marsh
  role: sound engineer
  org: Cellar Door Audio
commitments:
- what: series two proposal
  who: You
  to: Lucan Ferreira
  due: 2027-02-03
  due_confidence: inferred
  status: open
timeline:
- date: 2026-12-12
  event: passed 40,000 downloads
- date: 2026-12-18
  event: shortlisted for a Golden Earbud award
- date: 2026-12-22
  event: agreed Kit's raise to 47k from March
