name: Project Kingfisher
status: active
summary: Demand forecasting for a regional bakery chain, to cut unsold bread. The pilot covers 35 shops.
stakeholders:
  - {name: Annika Voskuijlen, role: Supply Chain Director, org: Tolliver Bakeries}
  - {name: Ravi Dhanoa, role: Data Lead, org: Tolliver Bakeries}
  - {name: "Crispin Aldous", role: Our back channel on the board, org: Tolliver Bakeries, share: false}
commitments:
  - {what: Present the pilot results, who: You, to: Annika Voskuijlen, due: 2027-01-26, status: open}
  - {what: Add the weather feed to the model, who: Ravi Dhanoa, to: You, due: 2027-02-05, due_confidence: inferred, status: open}
timeline:
  - {date: 2026-11-16, event: Kickoff at the central bakery}
  - {date: 2026-12-14, event: "Ravi was given a final written warning over the pilot data leak"}
  - {date: 2027-01-08, event: Waste down 18 percent in the pilot shops}
watch_queries: [Kingfisher, Tolliver]
tags: [forecasting, retail, machine-learning]
