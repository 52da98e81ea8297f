project: "Solvane Energy trade fair stand"
involvement: lead
status: active
risk_level: medium
summary: "A 180 square metre double-deck stand for the WindForum fair in Copenhagen, with a working turbine nacelle model. The organiser needs structural calculations for the upper deck."
last_verified: "2027-01-08"
stakeholders:
  - name: "Freja Lindqvist"
    role: "Events manager"
    org: "Solvane Energy"
  - name: "Paul Draycott"
    role: "Structural engineer"
    org: "Draycott Consulting"
  - name: "Marco Bellini"
    role: "Production manager"
    org: "Studio Ferrule"
commitments:
  - what: "Submit upper deck calculations"
    who: "Paul Draycott"
    to: "Marco Bellini"
    due: "2027-01-14"
    status: "open"
  - what: "Book trucks and ATA carnet"
    who: "Marco Bellini"
    to: "Freja Lindqvist"
    due: "2027-01-25"
    status: "open"
  - what: "Supply final brand artwork"
    who: "Freja Lindqvist"
    to: "Marco Bellini"
    due: "2026-12-18"
    status: "done"
timeline:
  - date: "2026-12-04"
    event: "Concept approved"
    source: "call"
  - date: "2027-01-06"
    event: "Client added a coffee bar, variation priced"
    source: "email"
tags: ["trade fair", "stand", "energy"]
watch_queries: ["Solvane", "WindForum"]
notes: "The stand must be reusable for three more shows."
updated_at: "2027-01-08T12:56:00Z"
