project: "Northgate Royal Infirmary"
status: active
risk_level: medium
summary: "Patient appointment reminders by text message and a self check-in kiosk for outpatients."
last_verified: 2027-01-11
tags: ["healthcare", "kiosks"]
watch_queries: ["Northgate Infirmary", "outpatient check-in"]
stakeholders:
  - name: "Dr. Amara Nwosu"
    role: "Clinical lead"
    org: "Northgate Royal Infirmary"
  - name: "Colm Feeney"
    role: "Procurement manager"
    org: "Northgate Royal Infirmary"
commitments:
  - what: "Submit the accessibility audit of the kiosks"
    who: "You"
    to: "Amara Nwosu"
    due: 2027-01-20
    due_confidence: explicit
    status: open
  - what: "Issue the purchase order for phase two"
    who: "Colm Feeney"
    to: "You"
    due: 2027-01-04
    due_confidence: explicit
    status: open
timeline:
  - date: 2026-12-09
    event: "Missed appointments fell by 18 percent in the cardiology pilot"
  - date: 2027-01-08
    event: "Four kiosks installed in the main lobby"
  - date: 2027-01-11
    event: "Colm told me over coffee that a rival bid came in at 310k; not to be repeated"
  - date: 2027-01-12
    event: "Colm may be replaced in the spring reshuffle"
    private: true
