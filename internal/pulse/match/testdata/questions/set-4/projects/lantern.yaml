project: Lantern
status: active
risk_level: low
summary: Roof strengthening and seismic retrofit of the listed Orsolo Theatre. Surveys are complete.
last_verified: 2027-01-07
tags:
- heritage
- conservation
watch_queries:
- Lantern
- Orsolo Theatre
stakeholders:
- name: Beatrix Halloran
  role: General manager
  org: Orsolo Theatre Trust
- name: Yusuf Denholm
  role: Conservation architect
  org: Denholm Reeve
commitments:
- what: Send the rigging load schedule
  who: You
  to: Beatrix Halloran
  due: 2027-01-25
  due_confidence: explicit
  status: open
- what: Prepare the goodwill write-off of stage two
  who: You
  to: Finance
  due: 2027-01-30
  due_confidence: explicit
  status: open
  confidential: true
timeline:
- date: 2026-11-26
  event: Dry rot found in two trusses
- date: 2027-01-06
  event: Beatrix told me she and her husband are starting IVF and she will miss some meetings
