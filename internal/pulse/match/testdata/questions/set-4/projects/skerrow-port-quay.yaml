project: Skerrow Port Quay
status: on_hold
risk_level: high
summary: Quay wall replacement at berth 6 for Skerrow Port. Paused until the dredging licence arrives.
last_verified: 2027-01-05
tags:
- marine
- dredging
watch_queries:
- Skerrow Port
- berth 6
stakeholders:
- name: Anouk Thistlewood
  role: Harbour master
  org: Skerrow Port Authority
- name: Dmitri Vale
  role: Diving contractor
  org: Greyseal Marine
commitments:
- what: Resubmit the sediment sampling results
  who: You
  to: Anouk Thistlewood
  due: 2027-01-06
  due_confidence: explicit
  status: open
timeline:
- date: 2026-11-30
  event: Divers found corroded sheet piles along 40 metres
- date: 2026-12-16
  event: Counsel advised that the delay damages clause is unenforceable
- date: 2026-12-20
  event: Between us, Anouk is about to be pushed out by her board
