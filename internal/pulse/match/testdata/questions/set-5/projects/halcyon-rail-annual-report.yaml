project: Halcyon Rail annual report
status: active
risk_level: low
summary: writing + design of the annual report, with carbon infographics. first draft is with the client
last_verified: 2027-01-09
tags:
- editorial
- sustainability
watch_queries:
- Halcyon Rail
- annual report
stakeholders:
- name: Evadne Kroll
  role: investor relations
  org: Halcyon Rail
- name: Bram Sutcliffe
  role: photographer
  org: Sutcliffe Studio
commitments:
- what: printed proofs
  who: You
  to: Evadne Kroll
  due: 2027-02-19
  due_confidence: explicit
  status: open
- what: board portraits
  who: Bram Sutcliffe
  to: Evadne Kroll
  due: 2027-01-07
  due_confidence: explicit
  status: done
timeline:
- date: 2026-12-21
  event: switched to recycled paper stock
- date: 2027-01-06
  event: Jas put on a performance plan after missing three deadlines
