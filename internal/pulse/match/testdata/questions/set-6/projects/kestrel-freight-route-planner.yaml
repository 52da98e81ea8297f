project: Kestrel Freight Route Planner
status: active
risk_level: medium
summary: A planning tool that cuts empty miles for Kestrel's lorries. Their depot manager is a nightmare, so go through Odile.
tags: [logistics, optimisation]
stakeholders:
  - {name: Odile Varga, role: head of operations, org: Kestrel Freight}
  - {name: Piet Brandsma, role: analyst (on a final warning), org: Kestrel Freight}
commitments:
  - {what: Deliver the tachograph import, who: You, to: Odile Varga, due: 2027-01-08, status: open}
  - {what: Run the dispatcher training, who: Sunil, due: 2027-02-10, due_confidence: inferred, status: open}
  - {what: Send the data protection form, who: You, status: done}
timeline:
  - {date: 2027-01-05, event: Pilot started at the Goole depot}
  - {date: 2027-01-07, event: Sunil starts chemo on Monday so training may move}
