project: "Project Juniper"
status: active
risk_level: high
summary: "Possible purchase of Halvorsen Analytics; due diligence under way."
last_verified: 2027-01-11
tags: ["strategy"]
watch_queries: ["Halvorsen Analytics"]
confidential: yes
stakeholders:
  - name: "Espen Halvorsen"
    role: "Founder"
    org: "Halvorsen Analytics"
commitments:
  - what: "Send the term sheet"
    who: "You"
    to: "Espen Halvorsen"
    due: 2027-01-21
    due_confidence: explicit
    status: open
timeline:
  - date: 2027-01-09
    event: "Data room opened"
share: false
