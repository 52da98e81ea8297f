name: Harrowgate Bank Core Migration
status: active
summary: Moving Harrowgate Bank's savings ledger off the mainframe. Second dress rehearsal is next; cutover is planned for the Easter weekend.
stakeholders:
  - {name: Philippa Okonedo, role: CIO, org: Harrowgate Bank}
  - {name: Tobias Renshaw, role: Head of Testing, org: Harrowgate Bank}
  - {name: Gil Marchetti, role: "Lead DBA, off with depression since November", org: Harrowgate Bank}
commitments:
  - {what: Send the rollback runbook, who: You, to: Philippa Okonedo, due: 2027-01-08, status: open}
  - {what: Provide masked test data for the rehearsal, who: Tobias Renshaw, to: You, due: 2027-01-22, status: open}
  - {what: Deliver the reconciliation report, who: You, to: Tobias Renshaw, due: 2026-12-11, status: done}
  - {what: "Renewal pricing, internal only: we can go down to 412k", who: You, due: 2027-02-01, status: open}
timeline:
  - {date: 2026-12-05, event: First dress rehearsal overran by six hours}
  - {date: 2026-12-17, event: "Our counsel advises that the delay penalty is probably enforceable"}
  - {date: 2027-01-07, event: Steering committee fixed the cutover for 27 March}
watch_queries: [Harrowgate Bank, savings ledger, mainframe exit]
tags: [banking, mainframe, migration]
