project: "Aldermoor Museum wayfinding"
involvement: contributor
status: active
risk_level: low
summary: "New signage throughout the building, with tactile maps and braille. Prototypes were tested with the access panel; listed building consent is pending for fixings in the main staircase."
last_verified: "2027-01-06"
stakeholders:
  - name: "Judith Carmody"
    role: "Director"
    org: "Aldermoor Museum"
  - name: "Neil Sandhu"
    role: "Head of visitor services"
    org: "Aldermoor Museum"
  - name: "Bronwen Rees"
    role: "Graphic designer"
    org: "Studio Ferrule"
commitments:
  - what: "Deliver final sign schedule"
    who: "Bronwen Rees"
    to: "Neil Sandhu"
    due: "2027-01-22"
    status: "open"
  - what: "Chase listed building consent"
    who: "Neil Sandhu"
    to: "Bronwen Rees"
    due: "2027-01-15"
    status: "open"
timeline:
  - date: "2026-12-09"
    event: "Access panel asked for higher contrast pictograms"
    source: "workshop"
  - date: "2027-01-05"
    event: "Second tactile map sample approved"
    source: "email"
tags: ["signage", "accessibility", "museum"]
watch_queries: ["Aldermoor signage", "wayfinding"]
notes: "Paid from the operations budget and invoiced apart from the gallery."
updated_at: "2027-01-06T13:03:00Z"
