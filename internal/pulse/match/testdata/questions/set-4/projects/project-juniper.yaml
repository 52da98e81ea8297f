project: Project Juniper
status: active
risk_level: high
summary: Buying Morland Geotechnics outright before the summer.
last_verified: 2027-01-10
tags:
- acquisition
watch_queries:
- Juniper
- Morland Geotechnics
confidential: true
stakeholders:
- name: Hesper Morland
  role: Founder and seller
  org: Morland Geotechnics
commitments:
- what: Sign the heads of terms
  who: You
  to: Hesper Morland
  due: 2027-02-12
  due_confidence: explicit
  status: open
timeline:
- date: 2027-01-04
  event: Data room opened to our accountants
share: false
