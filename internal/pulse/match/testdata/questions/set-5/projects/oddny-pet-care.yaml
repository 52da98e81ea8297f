project: Oddny Pet Care
status: paused
risk_level: medium
summary: influencer programme on TikTok for a dog food subscription. paused until their new budget is approved
last_verified: 2027-01-04
tags:
- social
- influencers
watch_queries:
- Oddny
- dog food subscription
stakeholders:
- name: Rafferty Osei
  role: growth lead
  org: Oddny Pet Care
commitments:
- what: Q4 results report
  who: You
  to: Rafferty Osei
  due: 2027-01-05
  due_confidence: explicit
  status: open
- what: hand the unpaid invoices to collections
  who: You
  to: Accounts
  due: 2027-01-31
  due_confidence: inferred
  status: open
  tags:
  - legal
timeline:
- date: 2026-11-24
  event: puppy unboxing video hit 2m views
- date: 2026-12-14
  event: Rafferty mentioned he's back on antidepressants, go gently
