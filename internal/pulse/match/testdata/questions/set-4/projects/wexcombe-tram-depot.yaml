project: Wexcombe Tram Depot
status: active
risk_level: medium
summary: New tram depot on a former gasworks for Wexcombe Transit. Contaminated soil is being removed.
last_verified: 2027-01-12
tags:
- rail
- remediation
watch_queries:
- Wexcombe Transit
- tram depot
stakeholders:
- name: Caspian Rudd
  role: Programme manager
  org: Wexcombe Transit
- name: Filippa Nwosu
  role: Ecologist
  org: Marlpit Ecology
commitments:
- what: Present three track layout options
  who: You
  to: Caspian Rudd
  due: 2027-01-20
  due_confidence: explicit
  status: open
- what: Complete the bat survey
  who: Filippa Nwosu
  to: Caspian Rudd
  due: 2027-05-10
  due_confidence: inferred
  status: open
timeline:
- date: 2026-12-17
  event: Asbestos found under the old retort house
- date: 2027-01-08
  event: Caspian has been signed off with stress until February
- date: 2027-01-11
  event: 'Not for the client: we padded the track estimate by 18%'
