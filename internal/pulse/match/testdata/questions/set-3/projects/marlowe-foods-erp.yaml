project: "Marlowe Foods ERP Migration"
status: active
risk_level: high
summary: "Moving finance and purchasing from an AS/400 to S/4HANA; cutover planned for Easter weekend."
last_verified: 2027-01-11
tags: ["erp", "sap"]
watch_queries: ["Marlowe Foods", "S/4HANA cutover"]
stakeholders:
  - name: "Gwen Attridge"
    role: "CFO"
    org: "Marlowe Foods"
  - name: "Pavel Dusek"
    role: "Data migration lead"
    org: "Marlowe Foods"
commitments:
  - what: "Finish the supplier master data cleanse"
    who: "Pavel Dusek"
    to: "You"
    due: 2027-01-22
    due_confidence: explicit
    status: open
  - what: "Share the cutover runbook"
    who: "You"
    to: "Gwen Attridge"
    due: 2027-02-05
    due_confidence: explicit
    status: open
  - what: "Talk to Pavel about turning up drunk at the workshop"
    who: "You"
    to: "Gwen Attridge"
    due: 2027-01-15
    due_confidence: explicit
    status: open
timeline:
  - date: 2026-12-15
    event: "Second mock load reached 91 percent of records"
  - date: 2027-01-07
    event: "Steering committee approved the Easter cutover"
  - date: 2027-01-10
    event: "Our solicitor thinks we would lose if they claim over the missed milestone"
