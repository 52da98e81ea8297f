project: "Support Desk Restructure"
status: active
risk_level: high
summary: "Merging the two helpdesk shifts, with four roles at risk."
last_verified: 2027-01-11
tags: ["HR"]
watch_queries: ["helpdesk shifts"]
stakeholders:
  - name: "Lorna Whitlock"
    role: "People partner"
    org: "Us"
commitments:
  - what: "Draft consultation letters"
    who: "You"
    to: "Lorna Whitlock"
    due: 2027-01-19
    due_confidence: explicit
    status: open
timeline:
  - date: 2027-01-07
    event: "Selection criteria agreed"
share: false
