project: Project Kingfisher
status: active
risk_level: high
summary: Flood defences around the bonded warehouses of Velmoor Distillers. The pump station is behind schedule.
last_verified: 2027-01-12
tags:
- flood
- drainage
watch_queries:
- Kingfisher
- Velmoor Distillers
stakeholders:
- name: Isolde Marchetti
  role: Operations director
  org: Velmoor Distillers
- name: Piet Okonjo
  role: Hydrologist
  org: Brackley Hydro
- name: Gareth Stroud
  role: Back-channel to their chairman
  org: Velmoor Distillers
  share: false
commitments:
- what: Provide the updated hydraulic model
  who: You
  to: Isolde Marchetti
  due: 2027-01-19
  due_confidence: explicit
  status: open
- what: Order the demountable barriers
  who: Piet Okonjo
  to: Isolde Marchetti
  due: 2027-02-01
  due_confidence: inferred
  status: open
timeline:
- date: 2026-12-14
  event: Our solicitor thinks we would probably lose over the culvert survey and should settle
- date: 2027-01-04
  event: Pump supplier slipped delivery to March
- date: 2027-01-11
  event: Environmental permit received
