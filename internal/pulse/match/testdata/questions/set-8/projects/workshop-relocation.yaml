project: "Workshop relocation"
involvement: observer
status: active
risk_level: medium
summary: "Moving our fabrication workshop from Tanner Street to Unit 7, Foundry Park before the lease ends. The CNC router and spray booth need a three-phase supply that is not yet connected."
last_verified: "2027-01-07"
stakeholders:
  - name: "Maureen Platt"
    role: "Operations manager"
    org: "Studio Ferrule"
  - name: "Marco Bellini"
    role: "Production manager"
    org: "Studio Ferrule"
  - name: "Ian Cheswick"
    role: "Letting agent"
    org: "Foundry Park Estates"
commitments:
  - what: "Confirm three-phase connection date"
    who: "Ian Cheswick"
    to: "Maureen Platt"
    due: "2027-01-13"
    status: "open"
  - what: "Book machinery movers"
    who: "Marco Bellini"
    to: "Maureen Platt"
    due: "2027-01-20"
    status: "open"
  - what: "Agree dilapidations at Tanner Street"
    who: "Maureen Platt"
    to: "Olivia Stern"
    due: "2027-01-29"
    status: "open"
timeline:
  - date: "2026-12-11"
    event: "New lease signed"
    source: "email"
  - date: "2027-01-04"
    event: "Keys collected"
    source: "chat"
tags: ["internal", "premises"]
watch_queries: ["Foundry Park", "workshop move"]
notes: "Expect eight working days without fabrication in February."
updated_at: "2027-01-07T12:01:00Z"
