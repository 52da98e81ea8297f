project: Tarnwick Council Footbridge
status: active
risk_level: medium
summary: Design of a cable-stayed footbridge over the River Sull for Tarnwick Council. Detailed design is 80% complete.
last_verified: 2027-01-11
tags:
- bridges
- steel
- public-sector
watch_queries:
- Tarnwick footbridge
- River Sull crossing
stakeholders:
- name: Maud Eversley
  role: Highways lead
  org: Tarnwick Council
- name: Kofi Brandreth
  role: Fabrication manager
  org: Ostrel Steelworks
commitments:
- what: Issue the wind tunnel report
  who: You
  to: Maud Eversley
  due: 2027-01-22
  due_confidence: explicit
  status: open
- what: Send revised bearing drawings
  who: You
  to: Kofi Brandreth
  due: 2027-01-08
  due_confidence: explicit
  status: open
- what: Keep our lowest acceptable fee of 212k out of the room, internal only
  who: You
  to: Board
  due: 2027-01-29
  due_confidence: inferred
  status: open
timeline:
- date: 2026-12-09
  event: Planning permission granted with two lighting conditions
- date: 2027-01-05
  event: Kofi is away for a second round of chemotherapy, so drawings may sit
- date: 2027-01-07
  event: Pedestrian vibration check passed with tuned dampers
