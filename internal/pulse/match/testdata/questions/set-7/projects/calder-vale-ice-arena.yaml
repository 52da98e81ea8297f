project: "Calder Vale Ice Arena refurbishment bid"
involvement: lead
status: proposal
risk_level: medium
summary: "Public tender for a new rink slab, brine pipework and dehumidifier at the council-owned arena. We are one of three shortlisted bidders."
last_verified: "2027-01-06"
stakeholders:
  - name: "Martin Hale"
    role: "Procurement officer"
    org: "Calder Vale Council"
  - name: "Bev Sugden"
    role: "Arena manager"
    org: "Calder Vale Leisure"
  - name: "Nadia Petrova"
    role: "Estimator"
    org: "Verrin Cooling"
commitments:
  - what: "Submit priced tender"
    who: "Nadia Petrova"
    to: "Martin Hale"
    due: "2027-01-22"
    status: "open"
  - what: "Arrange performance bond"
    who: "Helen Marchetti"
    to: "Nadia Petrova"
    due: "2027-01-18"
    status: "open"
timeline:
  - date: "2026-12-08"
    event: "Shortlist announced"
    source: "portal"
  - date: "2026-12-17"
    event: "Site walk showed frost heave under the slab"
    source: "site visit"
  - date: "2027-01-06"
    event: "Deadline extended by a week"
    source: "portal"
tags: ["tender", "leisure", "public sector"]
watch_queries: ["Calder Vale", "CVIA"]
notes: "Work must fit between hockey seasons. Scored 60 percent on quality."
updated_at: "2027-01-06T14:15:00Z"
