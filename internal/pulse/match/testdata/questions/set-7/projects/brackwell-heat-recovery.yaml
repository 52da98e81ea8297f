project: "Brackwell Dairies heat recovery study"
involvement: contributor
status: active
risk_level: low
summary: "Feasibility study for a high-temperature heat pump that uses waste heat to supply the pasteurisers and CIP hot water at the Oxcombe cheese factory. The result feeds a decarbonisation grant application."
last_verified: "2027-01-08"
stakeholders:
  - name: "Fiona Rathbone"
    role: "Engineering director"
    org: "Brackwell Dairies"
  - name: "Anjali Menon"
    role: "Sustainability manager"
    org: "Brackwell Dairies"
  - name: "Tom Ashdown"
    role: "Energy engineer"
    org: "Verrin Cooling"
commitments:
  - what: "Deliver payback model"
    who: "Tom Ashdown"
    to: "Anjali Menon"
    due: "2027-01-19"
    status: "open"
  - what: "Share twelve months of gas bills"
    who: "Anjali Menon"
    to: "Tom Ashdown"
    due: "2026-12-11"
    status: "done"
  - what: "Submit grant application"
    who: "Anjali Menon"
    to: "Fiona Rathbone"
    due: "2027-01-29"
    status: "open"
timeline:
  - date: "2026-12-07"
    event: "Clamp-on flow meters fitted at Oxcombe"
    source: "site visit"
  - date: "2027-01-07"
    event: "Logged data shows 1.1 MW recoverable"
    source: "email"
tags: ["heat pump", "feasibility", "dairy", "decarbonisation"]
watch_queries: ["Brackwell heat pump", "Oxcombe"]
notes: "Separate purchase order from the Tiverley work. One steam boiler would stay as backup."
updated_at: "2027-01-08T16:21:00Z"
