# A Pulse project file, with made-up facts.
project: Acme Cloud Migration
status: active
risk_level: medium
summary: Moving Acme's billing to the cloud in two waves.
stakeholders:
  - {name: Dana Reyes, role: CTO, org: Acme}
commitments:
  - {what: Send the cutover plan, who: Bob, to: Dana Reyes, due: 2030-02-01, status: open}
timeline:
  - {date: 2030-01-04, event: Wave one went live, source: meeting}
notes: This never leaves the machine.
