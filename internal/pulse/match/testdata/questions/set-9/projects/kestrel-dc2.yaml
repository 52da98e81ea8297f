project: "Kestrel Data Centre Phase 2"
status: "on hold until the Norvane takeover is announced"
risk_level: high
last_verified: 2026-12-18
involvement: lead
tags: ["mission-critical"]
summary: "Liquid cooling and standby generators for a 12 MW hall in Slough."
stakeholders:
  - {"name": "Priya Nair", "role": "VP Construction", "org": "Kestrel Digital"}
  - {"name": "Mark Olsen", "role": "Grid connections engineer", "org": "SSEN"}
commitments:
  - {"what": "Finish the CFD model of the hot aisle", "who": "Yusuf", "to": "Priya Nair", "due": "2027-02-12", "status": "open"}
timeline:
  - {"date": "2026-11-05", "event": "Grid connection offer delayed to 2028"}
  - {"date": "2026-12-11", "event": "Priya let slip the anchor tenant is Halcyon AI"}
notes: "Invoices 90 days late."
