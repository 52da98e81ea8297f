project: Vantry Museum Audio Guide
status: completed
summary: An audio guide in six languages for the maritime galleries.
stakeholders:
  - {name: Imogen Tull, role: curator, org: Vantry Museum}
commitments:
  - {what: Record the Welsh narration, who: Lotte, due: 2026-11-30, status: done}
  - {what: Hand over the source files, who: You, to: Imogen Tull, due: 2027-01-31, status: open}
timeline:
  - {date: 2026-12-12, event: The guide launched to visitors}
  - {date: 2026-12-20, event: Lotte is expecting twins in June}
  - {date: 2026-12-21, event: Imogen asked for a kickback, tags: [Legal]}
