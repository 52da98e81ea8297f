project: Tarnwick College Library
status: active
risk_level: low
summary: Three-storey timber extension to the Tarnwick College library. On site since November.
last_verified: 2027-01-08
tags:
- timber
- education
watch_queries:
- Tarnwick College
- library extension
stakeholders:
- name: Ruaridh Pell
  role: Estates director
  org: Tarnwick College
- name: Sunniva Oakes
  role: Site manager
  org: Haldane Crowe Builders
commitments:
- what: Deliver the acoustic study for the reading room
  who: You
  to: Ruaridh Pell
  due: 2027-02-05
  due_confidence: inferred
  status: open
- what: Submit the fire strategy
  who: You
  to: Ruaridh Pell
  due: 2026-12-15
  due_confidence: explicit
  status: done
timeline:
- date: 2026-12-18
  event: Piling finished four days early
- date: 2027-01-06
  event: Glulam beams delivered to site
- date: 2027-01-07
  event: Our graduate got a final written warning for falsified site logs
