project: Marrowby Hotels rebrand
status: active
risk_level: medium
summary: new logo, signage + tone of voice for 14 boutique hotels. client loves route B, rollout from spring
last_verified: 2027-01-12
tags:
- branding
- hospitality
watch_queries:
- Marrowby Hotels
- hotel signage
stakeholders:
- name: Saskia Drummel
  role: CMO
  org: Marrowby Hotels
- name: Teo Ferrante
  role: type designer
  org: Foundry Ombra
commitments:
- what: brand guidelines v1
  who: You
  to: Saskia Drummel
  due: 2027-01-21
  due_confidence: explicit
  status: open
- what: custom typeface, final weights
  who: Teo Ferrante
  to: You
  due: 2027-02-15
  due_confidence: inferred
  status: open
timeline:
- date: 2026-12-10
  event: route B picked at the Lisbon workshop
- date: 2027-01-07
  event: trademark search came back clear
- date: 2027-01-08
  event: Saskia out next wk, having her gallbladder removed
- date: 2027-01-11
  event: internal only - could drop to 68k if they push
