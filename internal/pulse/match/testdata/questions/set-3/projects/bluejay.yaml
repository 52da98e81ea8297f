project: "Bluejay"
status: on-hold
risk_level: high
summary: "Demand forecasting model for a garden centre chain; paused until their sales history is exported."
last_verified: 2027-01-11
tags: ["machine-learning", "retail"]
watch_queries: ["Thistlewood Garden Centres", "demand forecast"]
stakeholders:
  - name: "Marguerite Solano"
    role: "Supply chain director"
    org: "Thistlewood Garden Centres"
  - name: "Ben Okafor"
    role: "Data scientist"
    org: "Us"
commitments:
  - what: "Export five years of till data"
    who: "Marguerite Solano"
    to: "Ben Okafor"
    due: 2026-12-20
    due_confidence: explicit
    status: open
  - what: "Present the backtest results"
    who: "Ben Okafor"
    to: "Marguerite Solano"
    due: 2027-02-12
    due_confidence: inferred
    status: open
timeline:
  - date: 2026-11-24
    event: "Weather features cut the forecast error by a fifth"
  - date: 2026-12-21
    event: "Work paused while waiting for the till export"
  - date: 2027-01-07
    event: "Ben has been seeing a counsellor since his divorce and is on short weeks"
