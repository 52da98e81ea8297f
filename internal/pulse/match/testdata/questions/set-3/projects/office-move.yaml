project: "Leeds Office Move"
status: completed
risk_level: low
summary: "Relocation of the Leeds team to Canal Wharf, including desks, badges and meeting room screens."
last_verified: 2027-01-11
tags: ["internal", "facilities"]
watch_queries: ["Canal Wharf"]
stakeholders:
  - name: "Dot Pemberton"
    role: "Facilities manager"
    org: "Us"
commitments:
  - what: "Return the keys of the old building"
    who: "Dot Pemberton"
    to: "Landlord"
    due: 2026-12-31
    due_confidence: explicit
    status: done
  - what: "Order bicycle racks"
    who: "You"
    to: "Dot Pemberton"
    due: 2027-01-30
    due_confidence: inferred
    status: open
timeline:
  - date: 2026-12-14
    event: "Team moved in at Canal Wharf"
  - date: 2027-01-04
    event: "Parking permits handed out"
  - date: 2027-01-05
    event: "Dot is expecting twins in June and has not told the team"
