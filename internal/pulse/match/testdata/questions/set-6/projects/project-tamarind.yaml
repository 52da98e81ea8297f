project: Project Tamarind
status: active
summary: Forecasting demand for fresh bread across 140 shops.
watch_queries: [Hollins Bakeries, demand forecast]
stakeholders:
  - {name: Gwen Pritchard, role: supply director, org: Hollins Bakeries}
  - {name: Rafael Soto, role: data engineer, org: Hollins Bakeries}
commitments:
  - {what: Share the waste dashboard, who: You, to: Gwen Pritchard, due: 2027-01-29, status: open}
  - {what: Retrain the model with weather data, who: Rafael Soto, due: 2027-02-20, status: open}
timeline:
  - {date: 2027-01-06, event: Waste fell by a ninth in the trial shops}
  - {date: 2027-01-09, event: We would sign at 210k but are opening at 260k}
