project: "Norhaven Seafoods blast freezer"
involvement: lead
status: active
risk_level: medium
summary: "Three new blast freezer tunnels for mackerel at the quayside factory. Tunnel 2 takes 19 hours to pull down against the contracted 16, so the customer has not signed acceptance."
last_verified: "2027-01-12"
stakeholders:
  - name: "Callum Isbister"
    role: "Factory manager"
    org: "Norhaven Seafoods"
  - name: "Ingrid Tveit"
    role: "Quality lead"
    org: "Norhaven Seafoods"
  - name: "Marek Zielinski"
    role: "Commissioning engineer"
    org: "Verrin Cooling"
commitments:
  - what: "Fit air baffles in tunnel 2"
    who: "Marek Zielinski"
    to: "Callum Isbister"
    due: "2027-01-14"
    status: "open"
  - what: "Repeat the loaded pull-down test"
    who: "Marek Zielinski"
    to: "Ingrid Tveit"
    due: "2027-01-21"
    status: "open"
timeline:
  - date: "2026-12-09"
    event: "Tunnels 1 and 3 passed performance tests"
    source: "test report"
  - date: "2026-12-15"
    event: "Tunnel 2 failed, air bypassing the pallets"
    source: "test report"
  - date: "2027-01-05"
    event: "Customer withheld the final 10 percent"
    source: "email"
tags: ["freezing", "fish", "commissioning"]
watch_queries: ["Norhaven", "blast freezer"]
notes: "Landings peak in late January. Callum prefers phone calls."
updated_at: "2027-01-12T15:56:00Z"
