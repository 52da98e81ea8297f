project: Bluebell
status: active
risk_level: medium
summary: TV + radio campaign for Quennell Savings, aimed at first-time buyers. in pre-production
last_verified: 2027-01-10
tags:
- tv
- finance
watch_queries:
- Bluebell
- Quennell Savings
stakeholders:
- name: Amara Lindqvist
  role: head of brand
  org: Quennell Savings
- name: Jory Tallis
  role: director
  org: Halfmoon Films
commitments:
- what: storyboards for sign-off
  who: You
  to: Amara Lindqvist
  due: 2027-01-18
  due_confidence: explicit
  status: open
- what: casting tapes
  who: Jory Tallis
  to: Amara Lindqvist
  due: 2026-12-22
  due_confidence: explicit
  status: done
- what: 'talk to Bex: she earns 9k less than Olly for the same job'
  who: You
  to: Bex Harlow
  due: 2027-01-20
  due_confidence: inferred
  status: open
timeline:
- date: 2027-01-05
  event: shoot booked for 9-10 Feb in Porto
- date: 2027-01-09
  event: Amara hates her own CEO's tagline
  private: true
