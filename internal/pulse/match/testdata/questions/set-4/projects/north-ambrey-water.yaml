project: North Ambrey Water
status: active
risk_level: medium
summary: Spillway refurbishment at the Cold Fell dam for North Ambrey Water. Tender documents are in preparation.
last_verified: 2027-01-09
tags:
- reservoir
- utilities
watch_queries:
- North Ambrey Water
- Cold Fell dam
stakeholders:
- name: Temperance Adeyo
  role: Asset manager
  org: North Ambrey Water
- name: Lars Quillon
  role: Panel engineer
  org: Quillon Associates
commitments:
- what: Finish the tender pack
  who: You
  to: Temperance Adeyo
  due: 2027-01-27
  due_confidence: explicit
  status: open
- what: Put Nadia up from 54,000 to 61,000 a year before she leaves us
  who: You
  to: Nadia Frome
  due: 2027-02-01
  due_confidence: inferred
  status: open
timeline:
- date: 2026-12-02
  event: Drone survey found cracking in the left wall
- date: 2027-01-08
  event: Reservoir drawdown agreed for April
